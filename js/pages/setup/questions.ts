/** The questions: their wordings and columns, and how they combine. Each remembers those whose answers it takes. */

import { button, checkbox, h } from "../../ui/dom";
import { chosen, columnPicker, menu, section, typed } from "./fields";
import type { Draft, DraftQuestion } from "./messages";

const STYLES: [string, string][] = [
  ["pointing", "I say yes or no to a row, and may point at reasons"],
  ["toggles", "I answer each question on every row"],
];
const LOGIC: [string, string][] = [
  ["all", "A match passes all of them"],
  ["any", "A match passes any of them"],
  ["custom", "Combined as set in Python"],
];
const NONE_YET = "None yet, and none are needed: each cell that you point at as a reason becomes a question.";

const union = <Item>(first: Item[], second: Item[]) => [...new Set([...first, ...second])];

export class QuestionEditor {
  private readonly list = h("div", "section");
  private readonly inputs = new Map<DraftQuestion, HTMLInputElement>();
  private readonly revisits: HTMLButtonElement[] = [];
  private readonly combine: HTMLSelectElement;
  readonly element: HTMLElement;

  constructor(
    private readonly draft: Draft,
    private readonly names: string[],
    private readonly onchange: () => void,
    private readonly revisit: (wording: string) => void,
  ) {
    const style = chosen("How to answer", STYLES, draft.pointing ? "pointing" : "toggles", (value) => {
      draft.pointing = value === "pointing";
      this.change(draft.questions);
    });
    this.combine = chosen(
      "How the questions combine",
      LOGIC.slice(0, draft.combine === "custom" ? 3 : 2),
      draft.combine,
      (value) => {
        draft.combine = value;
        onchange();
      },
    );
    const add = button("Add a question", () => {
      const question = { wording: "", automatic: true, continues: [], keeps: true, columns: [], mustFail: false };
      this.change([...draft.questions, question], question);
    });
    const line = h("div", "line", {}, add, style, this.combine);
    this.element = section("Questions", "Your answers still count after any edit.", this.list, line);
    this.draw();
  }

  /** The kernel names the questions that the user has not worded. */
  show(wordings: string[], changed: boolean): void {
    for (const [number, question] of this.draft.questions.entries()) {
      const input = this.inputs.get(question);
      if (!input || !question.automatic) continue;
      question.wording = wordings[number] ?? question.wording;
      if (!input.matches(":focus")) input.value = question.wording;
    }
    for (const element of this.revisits) element.disabled = changed;
  }

  private change(questions: DraftQuestion[], focused?: DraftQuestion): void {
    const inside = this.list.matches(":focus-within");
    this.draft.questions = questions;
    this.draw();
    if (focused) this.inputs.get(focused)?.focus();
    else if (inside) this.combine.parentElement?.querySelector("button")?.focus();
    this.onchange();
  }

  private draw(): void {
    const { questions, pointing } = this.draft;
    this.inputs.clear();
    this.revisits.length = 0;
    this.list.replaceChildren(...questions.map((question) => this.view(question)));
    if (!questions.length && pointing) this.list.append(h("div", "muted", {}, NONE_YET));
    this.combine.hidden = pointing || (questions.length < 2 && this.draft.combine !== "custom");
  }

  private view(question: DraftQuestion): HTMLElement {
    const { draft, names } = this;
    const keep = checkbox("The same question in new words: keep its answers", question.keeps, (checked) => {
      question.keeps = checked;
      this.onchange();
    });
    const offerToKeep = () => {
      keep.hidden = question.automatic || !question.continues.length || question.continues.includes(question.wording);
      question.keeps = keep.hidden || keep.matches(":has(:checked)");
    };
    offerToKeep();
    const wording = typed("Word a yes/no question, such as “Cheap enough?”", question.wording, (value) => {
      Object.assign(question, { wording: value.trim(), automatic: !value.trim() });
      offerToKeep();
      this.onchange();
    });
    wording.classList.add("vsw-worded");
    wording.onblur = this.onchange;
    this.inputs.set(question, wording);
    const others = draft.questions.filter((other) => other !== question);
    const merge = menu(
      "Merge with…",
      others.map((other, number) => [number, other.wording || "the new question"]),
      (number) => this.merge(question, others[number] as DraftQuestion),
    );
    const splitter = () =>
      menu(
        "Split off…",
        question.columns.length < 2 ? [] : question.columns.map((column) => [column, names[column] ?? ""]),
        (column) => this.split(question, column),
      );
    let split = splitter();
    const picker = columnPicker(names, question.columns, (columns) => {
      question.columns = columns;
      const stale = split;
      split = splitter();
      stale.replaceWith(split);
      this.onchange();
    });
    const mustFail = checkbox("I want a no", question.mustFail, (checked) => {
      question.mustFail = checked;
      this.onchange();
    });
    mustFail.title = "A match is a row that gets a no to this question";
    mustFail.hidden = draft.pointing;
    const again = button("Ask again", () => this.revisit(question.continues[0] ?? ""), "quiet");
    again.title = "Changed your mind? Go over this question's old answers, the most telling first.";
    again.hidden = question.continues.length !== 1;
    this.revisits.push(again);
    const remove = button("Remove", () => this.change(others), "quiet");
    const lines = [h("div", "line", {}, wording, split, merge, again, remove), h("div", "line", {}, picker, mustFail)];
    return h("div", "box drafted", { role: "group", ariaLabel: question.wording || "New question" }, ...lines, keep);
  }

  private merge(kept: DraftQuestion, other: DraftQuestion): void {
    kept.columns = union(kept.columns, other.columns);
    kept.continues = union(kept.continues, other.continues);
    this.change(this.draft.questions.filter((question) => question !== other));
  }

  private split(question: DraftQuestion, column: number): void {
    const part = { ...question, wording: "", automatic: true, columns: [column] };
    question.columns = question.columns.filter((other) => other !== column);
    this.change(this.draft.questions.flatMap((other) => (other === question ? [question, part] : [other])));
  }
}
