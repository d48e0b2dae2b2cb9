/** One question: its toggle and, if it is given them, its cells. */

import type { Answer, Cell, ColumnLayout, QuestionLayout } from "../transport/protocol";
import { count, h, uniqueId } from "../ui/dom";
import { CellView } from "./cells";

const CHOICES: [Answer, string, string][] = [
  [true, "Yes", "yes"],
  [false, "No", "no"],
  [null, "?", "unsure"],
];

export class QuestionView {
  readonly element: HTMLElement;
  /** What the user must have had in view for the toggle to be their answer. */
  readonly parts: HTMLElement[];
  private readonly radios: HTMLInputElement[];
  private readonly cells: [number, CellView][];

  constructor(
    { wording, columns, hidden }: QuestionLayout,
    number: number,
    layouts: ColumnLayout[] | null,
    choose: (answer: Answer) => void,
  ) {
    const name = uniqueId();
    this.radios = CHOICES.map(([answer, , ariaLabel]) =>
      h("input", "", { type: "radio", name, ariaLabel, onclick: () => choose(answer) }),
    );
    const options = CHOICES.map(([, text, title], i) => h("label", title, { title }, this.radios[i] ?? null, text));
    const toggle = h("div", "toggle", { role: "radiogroup", ariaLabel: wording }, ...options);
    const key = h("kbd", "", { ariaHidden: "true", hidden: number > 9 }, String((number + 1) % 10));
    this.cells = layouts ? columns.map((column) => [column, new CellView(layouts[column] as ColumnLayout)]) : [];
    this.parts = [toggle, ...this.cells.map(([, cell]) => cell.name)];
    this.element = h(
      "div",
      "question",
      {},
      h("div", "asking", {}, key, h("span", "wording", { title: wording }, wording), toggle),
      ...this.cells.map(([, cell]) => cell.element),
      layouts && hidden > 0 && h("div", "muted", {}, `and ${count(hidden, "more column")}`),
    );
  }

  show(cells: Cell[]): void {
    for (const [column, cell] of this.cells) cell.show(cells[column] as Cell);
  }

  set(answer: Answer, guessed: boolean): void {
    for (const [number, radio] of this.radios.entries()) radio.checked = CHOICES[number]?.[0] === answer;
    this.element.classList.toggle("vsw-guessed", guessed);
  }
}
