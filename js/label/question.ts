/** One question: its toggle and its values. */

import type { Answer, Cell, QuestionLayout } from "../transport/protocol";
import { count, h, uniqueId } from "../ui/dom";
import { CellView } from "./cells";

const CHOICES: [Answer, string, string][] = [
  [true, "Yes", "yes"],
  [false, "No", "no"],
  [null, "?", "unsure"],
];

export class QuestionView {
  answer: Answer = null;
  readonly element: HTMLElement;
  private readonly radios: HTMLInputElement[];
  private readonly cells: CellView[];

  constructor(
    { wording, columns, hidden }: QuestionLayout,
    number: number,
    private readonly onchange: () => void,
  ) {
    const name = uniqueId();
    this.radios = CHOICES.map(([answer, , ariaLabel]) =>
      h("input", "", { type: "radio", name, ariaLabel, onclick: () => this.choose(answer) }),
    );
    const options = CHOICES.map(([, text, title], i) => h("label", title, { title }, this.radios[i] ?? null, text));
    const toggle = h("div", "toggle", { role: "radiogroup", ariaLabel: wording }, ...options);
    const key = h("kbd", "", { ariaHidden: "true", hidden: number > 9 }, String((number + 1) % 10));
    this.cells = columns.map((column) => new CellView(column));
    this.element = h(
      "div",
      "question",
      {},
      h("div", "asking", {}, key, h("span", "wording", {}, wording), toggle),
      ...this.cells.map((cell) => cell.element),
      hidden > 0 && h("div", "muted more", {}, `and ${count(hidden, "more column")}`),
    );
  }

  show(cells: Cell[]): void {
    for (const [number, cell] of cells.entries()) this.cells[number]?.show(cell);
  }

  set(answer: Answer, guessed: boolean): void {
    this.answer = answer;
    for (const [number, radio] of this.radios.entries()) radio.checked = CHOICES[number]?.[0] === answer;
    this.element.classList.toggle("vsw-guessed", guessed);
  }

  choose(answer: Answer): void {
    this.set(answer, false);
    this.element.scrollIntoView({ block: "nearest" });
    this.onchange();
  }
}

export const answerMark = (answer: Answer) => (answer === null ? "?" : answer ? "✓" : "✗");
