/** The buttons that Python describes. */

import type { Notice, Offer } from "../transport/protocol";
import type { Store } from "../transport/store";
import { button, h } from "./dom";

/** Presses the button inside `element` that has this key. False if there is none. */
export function pressOffer(element: HTMLElement, key: string): boolean {
  const offer = [...element.querySelectorAll("button")].find((offer) => offer.dataset.key === key);
  offer?.click();
  return offer !== undefined;
}

export class Offers {
  constructor(
    private readonly store: Store,
    private readonly openTab: (name: string) => void,
  ) {}

  view(offer: Offer, classes = ""): HTMLElement {
    const { text, key = "", confirm } = offer;
    const first = button(text, () => (confirm ? ask(confirm) : this.accept(offer)), `${classes} answering`, key);
    first.dataset.key = key.toLowerCase();
    const element = h("span", "offer", {}, first);
    const ask = (question: string) => {
      const cancel = button("Cancel", () => swap(first), `${classes} answering`);
      const accept = button(text, () => this.accept(offer), `${classes} answering no`);
      swap(h("strong", "", { role: "alert" }, question), accept, cancel);
    };
    const swap = (...parts: HTMLElement[]) => {
      element.replaceChildren(...parts);
      parts.at(-1)?.focus();
    };
    return element;
  }

  line({ text, offers }: Notice, ...more: HTMLElement[]): HTMLElement {
    const buttons = offers.map((offer) => this.view(offer, "small"));
    return h("div", "notice", {}, h("span", "text", { title: text }, text), ...buttons, ...more);
  }

  private accept({ kind, arguments: parameters = {}, tab }: Offer): void {
    if (kind) void this.store.act(kind, parameters);
    if (tab) this.openTab(tab);
  }
}
