/** A button and the panel that it opens over the page, so that nothing moves. */

import type { Store } from "../transport/store";
import { button, h } from "./dom";

export class Popover {
  readonly button: HTMLButtonElement;
  readonly panel = h("div", "popover", { hidden: true });
  readonly element: HTMLElement;

  constructor(
    store: Store,
    text: string,
    key = "",
    private readonly onopen = () => {},
  ) {
    this.button = button(text, () => this.toggle(), "quiet small", key);
    this.button.ariaExpanded = "false";
    this.element = h("span", "opener", {}, this.button, this.panel);
    store.onstatus.push(({ busy }) => busy && this.toggle(false)); // it must not hide the next row
    const options = { capture: true, signal: store.signal };
    addEventListener("keydown", ({ key }) => key === "Escape" && this.toggle(false), options);
    addEventListener("click", (event) => event.composedPath().includes(this.element) || this.toggle(false), options);
  }

  toggle(open = this.panel.hidden === true): void {
    this.panel.hidden = !open;
    this.button.ariaExpanded = String(open);
    if (open) this.onopen();
  }
}
