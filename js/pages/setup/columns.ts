/** How each column is read, and whether the card shows it. Listing them reads them all, so it waits to be opened. */

import type { Store } from "../../transport/store";
import { checkbox, debounced, h, textInput } from "../../ui/dom";
import { chosen } from "./fields";
import type { ColumnKind, Draft } from "./messages";

export function columnKinds(store: Store, draft: Draft, names: string[], onchange: () => void): HTMLElement {
  const list = h("div", "kinds", {}, "Working…");
  const line = ({ column, kind, choices, note }: ColumnKind) => {
    const name = names[column] ?? "";
    const options = [...new Set([kind, ...choices])].map((choice): [string, string] => [choice, choice]);
    const picker = chosen(`Kind of ${name}`, options, draft.kinds[column] ?? kind, (value) => {
      if (value === kind) delete draft.kinds[column];
      else draft.kinds[column] = value;
      onchange();
    });
    picker.disabled = options.length < 2;
    const shown = checkbox("only show", draft.show.includes(column), (checked) => {
      draft.show = checked ? [...draft.show, column] : draft.show.filter((other) => other !== column);
      onchange();
    });
    shown.title = "Show it at the top of the card. The model learns from it only in a question that names it.";
    const remark = note !== "" && h("span", "muted", {}, note);
    return h(
      "div",
      "",
      { role: "group", ariaLabel: name },
      h("span", "", { title: name }, name),
      picker,
      shown,
      remark,
    );
  };
  const load = async () => {
    const found = await store.read("kinds", { text: search.value });
    if (!found) return;
    const more = found.more ? `and ${found.more.toLocaleString("en")} more: search for them` : "";
    search.hidden &&= !found.more;
    list.replaceChildren(...found.columns.map(line), h("span", "muted", {}, more));
  };
  const search = Object.assign(textInput("Search the columns", debounced(load)), { hidden: true });
  const summary = h(
    "summary",
    "",
    {},
    h("strong", "", {}, "Columns"),
    " ",
    h("span", "muted", {}, "How each is read."),
  );
  const element = h("details", "", { ontoggle: () => element.open && load() }, summary, search, list);
  return element;
}
