/** Why a row is, or is not, a match: a drawer over the side of the page. */

import type { Store } from "../transport/store";
import { button, h } from "../ui/dom";

export class Why {
  private opener: Element | null = null;
  private readonly title = h("strong", "grow");
  private readonly body = h("div", "stack");
  private readonly close = button("Close", () => this.hide(), "small", "Esc");
  readonly element = h(
    "div",
    "drawer",
    { hidden: true, role: "dialog", ariaLabel: "Why this row?", onkeydown: (event) => this.press(event) },
    h("div", "line top", {}, this.title, this.close),
    this.body,
  );

  constructor(
    private readonly store: Store,
    private readonly threshold = (): number | null => null,
  ) {
    store.onscreen.push(() => this.hide()); // it describes the model as it was
  }

  button({ position, name }: { position: number; name: string }): HTMLElement {
    const element = button("Why?", () => this.show(position, element), "small");
    return Object.assign(element, { ariaLabel: `Why? ${name}` });
  }

  async show(position: number, opener: Element | null = null): Promise<void> {
    this.opener = opener;
    this.title.textContent = "Working…";
    this.body.replaceChildren();
    this.element.hidden = false;
    this.close.focus({ preventScroll: true });
    const fail = (error: string) => this.title.replaceChildren(h("span", "alarm", {}, error));
    const found = await this.store.read("why", { position, threshold: this.threshold() }, fail);
    if (!found) return;
    const sections = found.sections.map(([title, lines]) =>
      h("div", "", {}, h("div", "heading", {}, title), h("ul", "", {}, ...lines.map((line) => h("li", "", {}, line)))),
    );
    this.title.textContent = found.headline;
    this.body.replaceChildren(...sections);
  }

  private hide(): void {
    if (this.element.matches(":focus-within")) (this.opener as HTMLElement | null)?.focus({ preventScroll: true });
    this.element.hidden = true;
  }

  private press(event: KeyboardEvent): void {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    this.hide();
  }
}
