/** One value, against its column's distribution. */

import type { Cell, ColumnLayout, ShownCell } from "../transport/protocol";
import { h } from "../ui/dom";

const percent = (share: number) => (share < 0.01 ? "under 1%" : `${Math.round(100 * share)}%`);

export class CellView {
  private readonly value = h("span", "value");
  private readonly mark = h("i", "mark");
  private readonly context: HTMLElement;
  readonly element: HTMLElement;

  constructor(private readonly column: ColumnLayout) {
    this.context = h("span", column.histogram ? "spark" : "share", column.histogram ? { role: "img" } : {});
    for (const height of column.histogram ?? []) {
      this.context.appendChild(h("b")).style.height = `${height}%`;
    }
    if (column.histogram) this.context.append(this.mark);
    const name = h("span", "name", { title: column.name }, column.name);
    this.element = h("div", "cell", {}, name, this.value, this.context);
  }

  show({ text, at, share }: Cell): void {
    this.value.textContent = text ?? "missing";
    this.value.classList.toggle("vsw-missing", text === null);
    if (!this.column.histogram) {
      this.context.textContent = `${percent(share ?? 0)} of rows`;
      return;
    }
    this.mark.hidden = at === undefined;
    this.mark.style.left = `${100 * (at ?? 0)}%`;
    this.context.title = this.context.ariaLabel = share === undefined ? "no value" : `above ${percent(share)} of rows`;
  }
}

export function shownCell({ name, text, kind }: ShownCell): HTMLElement {
  let value: HTMLElement = h("span", text === null ? "missing" : "", {}, text ?? "missing");
  if (text && kind === "link") value = h("a", "", { href: text, target: "_blank", rel: "noreferrer" }, text);
  if (text && kind === "image") value = h("img", "", { referrerPolicy: "no-referrer", src: text, alt: name });
  return h("div", "shown", {}, h("span", "name", { title: name }, name), value);
}
