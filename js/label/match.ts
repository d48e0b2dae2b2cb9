/** Yes or no: the toggles, and the cells that the user points at. */

import type { Answer, Layout, Proposal, Row } from "../transport/protocol";
import { afterPaint } from "../transport/store";
import { button, h } from "../ui/dom";
import { pressOffer } from "../ui/offers";
import { Draft } from "./draft";
import type { Form, Host, Keys } from "./form";
import { Outcome } from "./outcome";
import { QuestionView } from "./question";
import { Seen } from "./seen";
import { Sheet } from "./sheet";
import { Suggestion } from "./suggestion";

/** The lines that fit beside the plots. With more, the questions take the whole width. */
const CROWDED = 13;

const POINTING: Keys = [
  ["Y / N", "Yes / no, for the cells that you pointed at"],
  ["A cell's letter", "Point at it, or take that back"],
  ["← →, Space", "Move between cells, and point"],
  ["T", "The cells decide only together"],
  ["Shift + letter", "Together with the cell before"],
];
const PRESET: Keys = [
  ["← →", "Change the toggle that has the focus"],
  ["Y", "All yes, and submit"],
  ["N", "No, whatever the guesses, and submit"],
];
const TOGGLES: Keys = [
  ["1 – 9, 0", "Flip a question"],
  ["Shift + digit", "Unsure about a question"],
  ["Enter", "Submit the toggles as they stand"],
];

export class MatchForm implements Form {
  readonly prompt = "Is this row a match?";
  readonly cells: HTMLElement;
  readonly foot: HTMLElement;
  readonly buttons: HTMLButtonElement[];
  readonly keys: Keys;
  readonly crowded: boolean;
  /** Kept by row, so that a look at another row loses nothing. */
  private readonly drafts = new Map<string, Draft>();
  private draft = new Draft();
  private row!: Row;
  private label: Answer = null;
  private readonly questions: QuestionView[];
  private readonly sheet?: Sheet;
  private readonly suggestion?: Suggestion;
  private readonly seen = new Seen(() => this.showOutcome());
  private readonly outcome = new Outcome(() => this.join());
  private readonly conflicts = h("div", "conflicts");
  private readonly controls: Record<"y" | "n" | "Enter", HTMLButtonElement>;

  constructor(
    private readonly host: Host,
    private readonly layout: Layout,
  ) {
    const { pointing, columns, questions } = layout;
    this.questions = questions.map(
      (question, n) => new QuestionView(question, n, pointing ? null : columns, (answer) => this.choose(n, answer)),
    );
    const list = h("div", pointing ? "grown" : "questions", {}, ...this.questions.map(({ element }) => element));
    if (pointing) {
      this.sheet = new Sheet(layout, (column, joined) => this.point(column, joined));
      this.suggestion = new Suggestion(host);
    }
    this.cells = h("div", "", {}, this.conflicts, this.sheet?.element ?? list);
    this.foot = h("div", "foot", {}, this.suggestion?.element ?? null, pointing && list, this.outcome.element);
    const lines = questions.reduce((sum, question) => sum + 2 + question.columns.length, 0);
    this.crowded = !pointing && questions.length > 2 && lines > CROWDED;
    const plain = pointing || questions.length < 2;
    const y = button(plain ? "Yes" : "All yes", () => this.say(true), plain ? "answering yes" : "answering", "Y");
    const n = button("No", () => this.say(false), plain ? "answering no" : "answering", "N");
    const Enter = button("Submit", () => this.submit(), plain ? "answering" : "answering primary", "↵");
    Enter.hidden = !questions.length;
    this.keys = [...(pointing ? POINTING : PRESET), ...(questions.length ? TOGGLES : [])];
    this.controls = { y, n, Enter };
    this.buttons = plain ? [y, n, Enter] : [Enter, y, n];
  }

  show(row: Row): void {
    this.row = row;
    const { answers, guessed, label, because, conflicts } = this.proposal;
    const name = `${row.position} ${guessed || [answers, label, because]}`;
    this.draft = this.drafts.get(name) ?? new Draft(because);
    this.drafts.set(name, this.draft);
    this.label = label;
    this.conflicts.replaceChildren(...conflicts.map((line, n) => h(n ? "li" : "div", "", {}, line)));
    this.sheet?.show(row.cells);
    for (const question of this.questions) question.show(row.cells);
    this.seen.watch(guessed ? this.questions.flatMap((question) => question.parts) : []);
    this.update();
    afterPaint(() => this.suggestion?.refresh());
  }

  press(key: string, event: KeyboardEvent): boolean {
    if (this.suggestion && pressOffer(this.suggestion.element, key)) return true;
    const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1];
    const number = (Number(digit) + 9) % 10;
    // Where digits need Shift, as on a French keyboard, the digit itself still flips.
    if (this.questions[number]) this.choose(number, event.shiftKey && key !== digit ? null : !this.answers[number]);
    if (key === "t") this.join();
    this.sheet?.press(key, event);
    this.controls[key as "y"]?.click();
    return false;
  }

  private get proposal(): Proposal {
    return this.row.asked as Proposal;
  }

  private get answers(): Answer[] {
    return this.draft.over(this.proposal.answers);
  }

  /** Submitting an earlier label unchanged confirms it, even one that the toggles do not explain. */
  private get keptLabel(): Answer {
    return this.draft.own.size || this.proposal.guessed ? null : this.proposal.label;
  }

  private get blank(): boolean {
    return !this.draft.own.size && this.keptLabel === null && this.answers.every((answer) => answer === null);
  }

  private choose(number: number, answer: Answer): void {
    this.draft.own.set(number, answer);
    this.questions[number]?.element.scrollIntoView({ block: "nearest" });
    this.update();
  }

  private point(column: number, joined: boolean): void {
    this.draft.point(column, joined);
    this.update();
  }

  private join(): void {
    this.draft.together = !this.draft.together;
    this.update();
  }

  private say(label: boolean): void {
    const own = this.draft.over(this.questions.map(() => null));
    const overturned = !this.draft.repointed && label !== this.proposal.label; // its reasons go with it
    if (!label || this.layout.pointing) this.send(own, label, overturned ? [] : this.draft.because);
    else if (this.questions.length < 2 || !this.seen.reveal(this.host.scroller)) this.send(own.fill(true), null);
  }

  private submit(): void {
    if (!this.seen.reveal(this.host.scroller)) this.send(this.answers, this.keptLabel);
  }

  private send(answers: Answer[], label: Answer, because = this.draft.because): void {
    const { draft, host } = this;
    host.send(async (position) => {
      if (!(await host.store.act("answer", { position, answers, label, because }))) return;
      for (const [name, other] of this.drafts) if (other === draft && other !== this.draft) this.drafts.delete(name);
    });
  }

  private update(): void {
    const { answers, draft, proposal, row } = this;
    for (const [n, question] of this.questions.entries()) {
      question.set(answers[n] ?? null, proposal.guessed && !draft.own.has(n));
    }
    this.sheet?.mark(draft.pointed);
    this.foot.classList.toggle("vsw-pointed", draft.pointed.length > 0);
    this.controls.Enter.disabled = this.blank || draft.repointed;
    this.showOutcome();
    afterPaint(async () => {
      const { store } = this.host;
      if (this.row !== row || store.status.busy) return;
      const { guesses } = proposal;
      const verdict = await store.read("consider", {
        position: row.position,
        answers,
        guesses,
        because: draft.because,
      });
      if (!verdict || this.row !== row) return;
      this.label = verdict.label ?? this.keptLabel;
      this.showOutcome();
    });
  }

  private showOutcome(): void {
    const { draft, layout, proposal } = this;
    this.outcome.show({
      label: this.blank ? undefined : this.label,
      earlier: !proposal.guessed,
      guessing: proposal.guessed && proposal.answers.some((answer, n) => answer !== null && !draft.own.has(n)),
      unseen: this.questions.filter(({ parts }) => !parts.every((part) => this.seen.has(part))).length,
      pointing: layout.pointing,
      cells: layout.columns.length,
      repointed: draft.repointed,
      because: draft.because.map((group) => group.map((column) => layout.columns[column]?.name ?? "")),
    });
  }
}
