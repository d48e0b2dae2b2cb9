/** The row to answer. Its controls are updated in place, because replacing one would lose the focus. */

import type { Answer, Layout, Row, Screen } from "../transport/protocol";
import { afterPaint, type Store } from "../transport/store";
import { button, h } from "../ui/dom";
import { shownCell } from "./cells";
import { answerMark, QuestionView } from "./question";

/** A press sooner than this after the last one was not a response to the new row. */
const REACTION = 180;
/** Past this many lines the questions take the whole width, and their answers are repeated beside the verdict. */
const CROWDED = 22;

export class Card {
  private layout: Layout | null = null;
  private row: Row | null = null;
  private questions: QuestionView[] = [];
  private touched = false;
  private lastSubmit = -REACTION;

  private readonly title = h("span", "title");
  private readonly name = h("span", "muted row-name");
  private readonly why = h("span", "why");
  private readonly extras = h("div", "extras");
  private readonly list = h("div", "questions");
  private readonly scroll = h("div", "scroll", {}, this.extras, this.list);
  private readonly recap = h("span", "recap", { ariaHidden: "true" });
  private readonly verdict = h("strong", "verdict", { role: "status" });
  private readonly hint = h("span", "muted");
  private readonly ending = h("div", "empty", { hidden: true });
  private readonly controls = {
    Enter: this.control("Submit", "Enter", () => this.submit(this.answers, this.keptLabel), "primary answering"),
    y: this.control("All yes", "Y", () => this.submit(this.answers.fill(true), null), "answering"),
    n: this.control("No", "N", () => this.submit(this.answers.fill(null), false), "answering"),
    s: this.control("Skip", "S", () => this.send((position) => this.store.act("skip", { position })), "answering"),
    u: this.control("Undo", "U", () => this.store.act("undo", {})),
    r: this.control("Redo", "R", () => this.store.act("redo", {})),
    d: this.control("Something different", "D", () => this.store.act("want", { want: "different" }), "quiet"),
    l: this.control("A likely match", "L", () => this.store.act("want", { want: "likely" }), "quiet"),
  };
  private readonly back = this.control("Back to the next row", "", () => this.leave(), "quiet");
  private readonly extend = this.control("Add 50 rows", "", () => this.store.act("extend", {}), "primary");
  private readonly body = h(
    "div",
    "",
    { hidden: true },
    h("div", "heading", { ariaLive: "polite" }, h("span", "grow", {}, this.title, this.name), this.why),
    this.scroll,
    h("div", "outcome", {}, this.verdict, this.recap, this.hint),
  );
  readonly element: HTMLElement;

  constructor(
    private readonly store: Store,
    private readonly focus: () => void,
  ) {
    const { d, l, ...main } = this.controls;
    const actions = h("div", "line", {}, this.extend, ...Object.values(main));
    this.element = h("div", "card", {}, this.body, this.ending, actions, h("div", "line", {}, this.back, d, l));
    this.extend.hidden = this.back.hidden = this.controls.r.hidden = true;
    store.onscreen.push((screen, layout) => this.show(screen, layout));
  }

  press(event: KeyboardEvent): void {
    const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1];
    const question = digit === undefined ? undefined : this.questions[(Number(digit) + 9) % 10];
    // Where digits need Shift, as on a French keyboard, the digit itself still flips.
    if (question && this.row) question.choose(event.shiftKey && event.key !== digit ? null : !question.answer);
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    this.controls[key as keyof typeof this.controls]?.click();
  }

  private get answers(): Answer[] {
    return this.questions.map((question) => question.answer);
  }

  /** Submitting an old label without a reason, unchanged, confirms it. */
  private get keptLabel(): Answer {
    return this.touched ? null : (this.row?.saidLabel ?? null);
  }

  private control(text: string, key: string, action: () => unknown, classes = ""): HTMLButtonElement {
    const element = button(text, action, classes, key);
    // After a click by mouse, Enter should submit rather than press this button again.
    element.addEventListener("click", (event) => event.detail && this.focus());
    return element;
  }

  private submit(answers: Answer[], label: Answer): void {
    this.send((position) => this.store.act("answer", { position, answers, label }));
  }

  private send(act: (position: number) => unknown): void {
    if (!this.row || performance.now() - this.lastSubmit < REACTION) return;
    this.lastSubmit = performance.now();
    act(this.row.position);
  }

  private leave(): void {
    this.focus();
    void (this.row?.reason === "audit"
      ? this.store.act("audit", { on: false })
      : this.store.act("open", { position: null }));
  }

  private show(screen: Screen, layout: Layout): void {
    const { row } = screen;
    const focused = this.element.querySelector(":focus");
    const same =
      layout === this.layout && row?.position === this.row?.position && `${row?.said}` === `${this.row?.said}`;
    if (layout !== this.layout) this.build(layout);
    this.row = row;
    this.body.hidden = !row;
    this.ending.hidden = Boolean(row);
    this.ending.textContent = screen.canExtend
      ? "Every row of the budget has been seen."
      : "No rows are left to ask about.";
    this.extend.hidden = Boolean(row) || !screen.canExtend;
    for (const control of Object.values(this.controls)) control.disabled = !row;
    this.controls.u.disabled = !screen.canUndo;
    this.controls.r.disabled = this.controls.r.hidden = !screen.canRedo;
    this.back.hidden = !row?.aside;
    this.back.textContent = row?.reason === "audit" ? "Pause the audit" : "Back to the next row";
    if (focused && !focused.matches(":enabled:not([hidden])")) this.focus();
    if (!row) return;

    const audit = row.reason === "audit" && screen.audit;
    this.why.textContent = row.why + (audit ? ` (${audit.size - audit.remaining + 1} of ${audit.size})` : "");
    this.why.dataset.reason = row.reason;
    if (!same) this.showRow(row);
    this.showVerdict();
  }

  private build(layout: Layout): void {
    this.layout = layout;
    const changed = () => {
      this.touched = true;
      this.showVerdict();
    };
    this.questions = layout.questions.map((question, number) => new QuestionView(question, number, changed));
    this.list.replaceChildren(...this.questions.map((question) => question.element));
    const lines = layout.questions.reduce((sum, question) => sum + 2 + question.columns.length, 0);
    this.element.classList.toggle("vsw-crowded", lines > CROWDED && layout.questions.length > 2);
    (this.controls.y.firstChild as Text).data = layout.questions.length > 1 ? "All yes" : "Yes";
  }

  private showRow(row: Row): void {
    this.touched = false;
    this.scroll.scrollTop = 0;
    this.element.dataset.position = String(row.position);
    this.title.textContent = row.title;
    this.name.textContent = row.name;
    const [opening, ...others] = row.conflicts;
    this.extras.replaceChildren(...row.shown.map(shownCell));
    if (row.html?.markup) this.extras.prepend(h("div", "custom", { innerHTML: row.html.markup }));
    if (row.html?.failure) this.extras.prepend(h("div", "alarm", {}, row.html.failure));
    if (opening)
      this.extras.prepend(h("div", "conflicts", {}, opening, ...others.map((line) => h("li", "", {}, line))));
    for (const [number, question] of this.questions.entries()) {
      const guess = row.guesses[number];
      question.show(row.cells[number] ?? []);
      if (row.said) question.set(row.said[number] ?? null, false);
      else question.set(guess === undefined ? null : guess >= 0.5, guess !== undefined);
    }
  }

  private showVerdict(): void {
    const { row, layout, answers } = this;
    if (!row || !layout) return;
    this.recap.textContent = answers.map((answer, number) => `${number + 1}${answerMark(answer)}`).join(" ");
    const guessing = this.list.querySelector(".vsw-guessed");
    this.hint.textContent = row.said
      ? "Your earlier answers"
      : guessing
        ? "Dashed answers are guesses: flip any that are wrong"
        : "";
    afterPaint(async () => {
      if (this.row !== row || this.store.status.busy) return;
      const verdict = await this.store.read("consider", { position: row.position, answers, guesses: row.guesses });
      if (!verdict) return;
      const label = verdict.label ?? this.keptLabel;
      this.verdict.textContent = label === null ? "Undecided" : label ? "✓ A match" : "✗ Not a match";
      this.verdict.dataset.label = String(label);
    });
  }
}
