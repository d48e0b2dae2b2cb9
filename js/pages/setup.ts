/** The editor for questions. */

import type { Store } from "../transport/store";
import { button, copyButton, debounced, h, select, setOptions } from "../ui/dom";
import { draftView } from "./draft";
import type { Draft, DraftQuestion } from "./messages";

const LOGIC: [string, string][] = [
  ["all", "A match passes all the questions"],
  ["any", "A match passes any question"],
  ["custom", "Combined as set in Python"],
];
const INTRODUCTION = "Split your judgement into a few yes/no questions, and tick the columns that each depends on.";

export class Setup {
  private edition = -1;
  private columns: string[] = [];
  private questions: DraftQuestion[] = [];
  private readonly changed = debounced(() => this.showPython());
  private readonly list = h("div", "stack");
  private readonly combine = select("How the questions combine", this.changed);
  private readonly add = button("Add a question", () => this.append()?.querySelector("input")?.focus());
  private readonly python = h("code", "code grow python");
  readonly element: HTMLElement;

  constructor(
    private readonly store: Store,
    toLabel: () => void,
  ) {
    const apply = button(
      "Apply and label",
      async () => (await store.act("set up", this.draft)) && toLabel(),
      "primary",
    );
    this.element = h(
      "div",
      "page",
      {},
      h("div", "muted", {}, INTRODUCTION),
      this.list,
      h("div", "line", {}, this.add, this.combine, h("span", "grow"), apply),
      h("div", "line top", {}, this.python, copyButton(this.python)),
    );
  }

  async refresh(): Promise<void> {
    const edition = this.store.screen?.edition ?? -1;
    const description = edition === this.edition ? undefined : await this.store.read("setup", {});
    if (!description) return;
    this.edition = edition;
    this.columns = description.columns;
    this.questions = [];
    this.list.replaceChildren();
    setOptions(this.combine, LOGIC.slice(0, description.combine === "custom" ? 3 : 2), description.combine);
    for (const question of description.questions) this.append(question);
    if (!this.questions.length) this.append();
  }

  private get draft(): Draft {
    return { questions: this.questions, combine: this.combine.value };
  }

  private append(
    question: DraftQuestion = { wording: "", continues: null, columns: [], mustFail: false },
  ): HTMLElement {
    const view = draftView(question, this.columns, this.changed, () => {
      this.questions = this.questions.filter((other) => other !== question);
      this.add.focus();
      view.remove();
      this.changed();
    });
    this.questions.push(question);
    this.changed();
    return this.list.appendChild(view);
  }

  private async showPython(): Promise<void> {
    this.python.textContent = (await this.store.read("python", this.draft)) ?? this.python.textContent;
  }
}
