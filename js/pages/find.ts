/** Searching the table by words, values or ranges. */

import type { Store } from "../transport/store";
import { debounced, h, textInput } from "../ui/dom";
import { Filters } from "./filter";
import { Listing, type OpenRow } from "./listing";
import { Why } from "./why";

export class Find {
  private edition = -1;
  private readonly filters: Filters;
  private readonly listing: Listing;
  readonly element: HTMLElement;

  constructor(
    private readonly store: Store,
    open: OpenRow,
  ) {
    const why = new Why(store);
    const reload = () => this.listing.load(0);
    const text = textInput("Search for words, numbers or dates", debounced(reload), "grow");
    this.filters = new Filters(store, "values", "Filter a column…", reload);
    this.listing = new Listing(
      (page, fail) => store.read("find", { text: text.value, filters: this.filters.items, page }, fail),
      open,
      (row) => [why.button(row)],
    );
    this.listing.bar.prepend(text, this.filters.adder);
    this.listing.bar.after(this.filters.element);
    this.element = h("div", "page", {}, this.listing.element, why.element);
  }

  /** A new edition may have other limits, and so other values. */
  async refresh(): Promise<void> {
    const edition = this.store.screen?.edition ?? -1;
    const names = edition === this.edition ? undefined : await this.store.read("columns", {});
    if (names) {
      this.edition = edition;
      this.filters.reset(names);
    }
    void this.listing.load();
  }
}
