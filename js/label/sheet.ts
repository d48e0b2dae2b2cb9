/** A row's cells side by side. Given `point`, each cell that the model reads is a button with a key of its own. */

import type { Cell, Layout } from "../transport/protocol";
import { count, h } from "../ui/dom";
import { CellView } from "./cells";
import { assignLetters } from "./letters";

export class Sheet {
  readonly element: HTMLElement;
  private readonly cells: CellView[];
  private readonly letters: string[];
  private readonly buttons: HTMLElement[] = [];

  constructor(
    { columns, hidden }: Layout,
    private readonly point?: (column: number, joined: boolean) => void,
  ) {
    this.cells = columns.map((column) => new CellView(column));
    this.letters = assignLetters(columns.map(({ name, modelled }) => (point && modelled ? name : null)));
    const more = hidden > 0 && h("div", "muted whole", {}, `and ${count(hidden, "more column")}`);
    this.element = h("div", "sheet", {}, ...this.cells.map((cell) => cell.element), more);
    for (const [number, { element }] of this.cells.entries()) {
      if (point && columns[number]?.modelled) this.enable(element, number);
    }
  }

  show(cells: Cell[]): void {
    for (const [number, cell] of cells.entries()) this.cells[number]?.show(cell);
  }

  mark(pointed: number[]): void {
    for (const [number, { element }] of this.cells.entries()) {
      if (element.role) element.ariaPressed = String(pointed.includes(number));
    }
  }

  press(key: string, event: KeyboardEvent): void {
    const focused = this.cells.findIndex(({ element }) => element === event.target);
    const column = key === " " ? focused : this.letters.indexOf(key);
    if (column >= 0) {
      this.point?.(column, event.shiftKey);
      this.cells[column]?.element.scrollIntoView({ block: "nearest" });
    }
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step || !this.buttons.length) return;
    const from = this.buttons.indexOf(event.target as HTMLElement);
    this.buttons.at(from < 0 ? Math.min(step, 0) : (from + step) % this.buttons.length)?.focus();
    event.preventDefault();
  }

  /** Not a `button`, whose text could not be selected and which would keep Enter to itself. */
  private enable(element: HTMLElement, number: number): void {
    const letter = this.letters[number];
    if (letter) element.prepend(h("kbd", "", { ariaHidden: "true" }, letter.toUpperCase()));
    Object.assign(element, { role: "button", tabIndex: this.buttons.length ? -1 : 0 });
    element.onmousedown = (event) => event.shiftKey && event.preventDefault(); // or it would select text
    element.onclick = (event) => {
      const selection = getSelection();
      const selecting = selection?.isCollapsed === false && element.contains(selection.anchorNode);
      if (event.shiftKey || !selecting) this.point?.(number, event.shiftKey);
    };
    this.buttons.push(element);
  }
}
