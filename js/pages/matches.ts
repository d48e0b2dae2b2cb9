/** The matches and the rows in doubt, under the threshold that divides them. */

import type { Store } from "../transport/store";
import { button, h, select } from "../ui/dom";
import { Listing, type OpenRow } from "./listing";
import type { ListedRow } from "./messages";
import { Threshold } from "./threshold";
import { Why } from "./why";

export class Matches {
  private searching = false;
  private readonly show = select("Which rows to show", () => this.listing.load(0), [
    ["predicted", "Predicted matches, surest first"],
    ["borderline", "Predicted matches, least sure first"],
    ["read", "Matches that were read"],
    ["doubt", "Rows in doubt"],
  ]);
  private readonly undo = button("Undo", () => this.store.act("undo", {}), "small answering");
  private readonly listing: Listing;
  readonly threshold: Threshold;
  readonly element: HTMLElement;

  constructor(
    private readonly store: Store,
    open: OpenRow,
  ) {
    const why = new Why(store, () => this.threshold.value);
    this.threshold = new Threshold(store, () => this.listing.load());
    this.listing = new Listing(
      (page, fail) => store.read("rows", { show: this.show.value, threshold: this.threshold.value, page }, fail),
      open,
      (row) => [why.button(row), ...this.corrections(row)],
    );
    this.undo.ariaLabel = this.undo.title = "Undo the last answer";
    this.listing.bar.prepend(this.show, this.undo);
    this.element = h("div", "stack", {}, this.threshold.element, this.listing.element, why.element);
  }

  async refresh(): Promise<void> {
    this.undo.disabled = !this.store.screen?.canUndo;
    void this.listing.load();
    const searching = (await this.threshold.refresh())?.searching ?? this.searching;
    if (searching === this.searching) return;
    // What a search has found is what was read.
    this.searching = searching;
    this.show.value = searching ? "read" : "predicted";
    void this.listing.load(0);
  }

  private corrections({ position, name }: ListedRow): HTMLElement[] {
    const mark = (text: string, label: boolean) => {
      const act = () => this.listing.loading || this.store.act("mark", { position, label });
      return Object.assign(button(text, act, "small answering"), { ariaLabel: `${text}: ${name}` });
    };
    if (this.show.value === "doubt") return [mark("Match", true), mark("No match", false)];
    return this.show.value === "read" ? [] : [mark("Mark wrong", false)];
  }
}
