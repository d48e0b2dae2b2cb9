/** One value, against its column's distribution. */

import type { Cell, ColumnLayout, ShownCell } from "../transport/protocol";
import { h } from "../ui/dom";

/** In letters: the width of a histogram, and the most that a column's name may claim. */
const SPARK = 7;
const NAME = 24;

const percent = (share: number) => (share < 0.01 ? "under 1%" : `${Math.round(100 * share)}%`);

export class CellView {
  readonly name: HTMLElement;
  readonly element: HTMLElement;
  private readonly value = h("span", "value");
  private readonly mark = h("i", "mark");
  private readonly context: HTMLElement;

  constructor(private readonly column: ColumnLayout) {
    this.context = h("span", column.histogram ? "spark" : "share", column.histogram ? { role: "img" } : {});
    for (const height of column.histogram ?? []) {
      this.context.appendChild(h("b")).style.height = `${height}%`;
    }
    if (column.histogram) this.context.append(this.mark);
    this.name = h("span", "name", { title: column.name }, column.name);
    this.element = h("div", column.letters === null ? "cell whole" : "cell", {}, this.name, this.value, this.context);
    this.element.style.setProperty("--letters", String((column.letters ?? 0) + (column.histogram ? SPARK : 0)));
    this.element.style.setProperty("--name", String(Math.min(column.name.length, NAME)));
  }

  show(cell: Cell): void {
    const { at, share } = cell;
    this.value.replaceChildren(...content(cell, this.column.name));
    if (!this.column.histogram) {
      this.context.textContent = share === undefined ? "" : `${percent(share)} of rows`;
      return;
    }
    this.mark.hidden = at === undefined;
    this.mark.style.left = `${100 * (at ?? 0)}%`;
    this.context.title = this.context.ariaLabel = share === undefined ? "no value" : `above ${percent(share)} of rows`;
  }
}

export function shownCell(cell: ShownCell): HTMLElement {
  const name = h("span", "name", { title: cell.name }, cell.name);
  return h("div", "shown", {}, name, h("span", "", {}, ...content(cell, cell.name)));
}

function content({ text, link, picture, pieces }: Cell, name: string): (Node | string)[] {
  if (picture) return [h("img", "picture", { referrerPolicy: "no-referrer", src: picture, alt: name })];
  if (pieces) return pieces.map(([piece, weight]) => (weight ? weighted(piece, weight) : piece));
  if (text === null) return [h("span", "missing", {}, "missing")];
  return [link ? h("a", "", { href: text, target: "_blank", rel: "noreferrer" }, text) : text];
}

function weighted(piece: string, weight: number): HTMLElement {
  const side = weight > 0 ? "yes" : "no";
  const mark = h("mark", `word ${side}`, { title: `Speaks for ${side}` }, piece);
  mark.style.setProperty("--weight", String(Math.abs(weight)));
  return mark;
}
