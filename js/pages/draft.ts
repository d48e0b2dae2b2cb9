/** One question in the editor. */

import { button, checkbox, h, textInput } from "../ui/dom";
import type { DraftQuestion } from "./messages";

const MAX_OFFERED = 60;

export function draftView(
  draft: DraftQuestion,
  names: string[],
  onchange: () => void,
  remove: () => void,
): HTMLElement {
  const original = draft.continues;
  const keep = checkbox("The same question in new words: keep its answers", true, (checked) => {
    draft.continues = checked ? original : null;
    onchange();
  });
  keep.hidden = true;
  const wording = textInput(
    "Word a yes/no question, such as “Cheap enough?”",
    () => {
      draft.wording = wording.value.trim();
      keep.hidden = original === null || draft.wording === original;
      onchange();
    },
    "grow",
  );
  wording.value = draft.wording;
  const mustFail = checkbox("I want the rows that get a no", draft.mustFail, (checked) => {
    draft.mustFail = checked;
    onchange();
  });

  const chips = h("div", "chips", { role: "group", ariaLabel: "Columns of this question" });
  const chip = (column: number) =>
    checkbox(names[column] ?? "", draft.columns.includes(column), (checked) => {
      draft.columns = checked ? [...draft.columns, column] : draft.columns.filter((other) => other !== column);
      onchange();
    });
  const offer = () => {
    const wanted = [...names.keys()].filter((column) =>
      names[column]?.toLowerCase().includes(search.value.toLowerCase()),
    );
    const offered = new Set([...wanted.slice(0, MAX_OFFERED), ...draft.columns.slice(0, MAX_OFFERED)]);
    chips.replaceChildren(...[...offered].map(chip));
  };
  const search = textInput("Search the columns", offer);
  search.hidden = names.length < 25;
  offer();
  return h(
    "div",
    "box",
    {},
    h("div", "line", {}, wording, search, mustFail, button("Remove", remove, "quiet")),
    chips,
    keep,
  );
}
