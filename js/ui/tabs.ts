/** Only the open tab asks the kernel for anything. */

import { afterPaint, type Store } from "../transport/store";
import { h, uniqueId } from "./dom";

export interface Panel {
  element: HTMLElement;
  refresh(): void;
}

export class Tabs {
  current = "";
  readonly bar: HTMLElement;
  readonly panels: HTMLElement[];
  private readonly tabs = new Map<string, HTMLButtonElement>();

  constructor(
    private readonly store: Store,
    private readonly contents: Record<string, Panel>,
  ) {
    this.panels = Object.entries(contents).map(([name, { element }]) => {
      Object.assign(element, { id: uniqueId(), role: "tabpanel", ariaLabel: name });
      const tab = h("button", "tab", { type: "button", role: "tab", onclick: () => this.open(name) }, name);
      tab.setAttribute("aria-controls", element.id);
      this.tabs.set(name, tab);
      return element;
    });
    const list = h("div", "", { role: "tablist", onkeydown: (event) => this.move(event) }, ...this.tabs.values());
    this.bar = h("div", "tabs", {}, list);
    this.open(Object.keys(contents)[0] as string);
    store.onscreen.push(() => afterPaint(() => this.contents[this.current]?.refresh()));
  }

  open(name: string): void {
    if (name === this.current) return;
    this.current = name;
    for (const [other, tab] of this.tabs) {
      tab.ariaSelected = String(other === name);
      tab.tabIndex = other === name ? 0 : -1;
      (this.contents[other] as Panel).element.hidden = other !== name;
    }
    if (this.store.screen) this.contents[name]?.refresh();
  }

  private move(event: KeyboardEvent): void {
    const names = [...this.tabs.keys()];
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const name = step && names.at((names.indexOf(this.current) + step) % names.length);
    if (!name) return;
    this.open(name);
    this.tabs.get(name)?.focus();
  }
}
