/** Every answer and skip. */

import type { Store } from "../transport/store";
import { debounced, h, select, textInput } from "../ui/dom";
import { Listing, type OpenRow } from "./listing";

const GROUPS = ["all", "matches", "non-matches", "unsure", "skipped", "suspects"];

export class History {
  private readonly listing: Listing;
  readonly element: HTMLElement;

  constructor(store: Store, open: OpenRow) {
    const reload = () => this.listing.load(0);
    const groups = GROUPS.map((group): [string, string] => [group, `Show ${group}`]);
    const show = select("Which rows to show", reload, groups);
    const text = textInput("Search these rows", debounced(reload), "grow");
    this.listing = new Listing(
      (page, fail) => store.read("history", { show: show.value, text: text.value, page }, fail),
      open,
    );
    this.element = h("div", "page", {}, h("div", "line", {}, show, text), this.listing.element);
  }

  refresh(): void {
    void this.listing.load();
  }
}
