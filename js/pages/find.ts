/** Searching the table by text, category or range. */

import type { Store } from "../transport/store";
import { debounced, h, select, setOptions, textInput } from "../ui/dom";
import { Listing, type OpenRow } from "./listing";

const chosen = (element: HTMLSelectElement) => (element.value ? Number(element.value) : null);

export class Find {
  private readonly reload = () => this.listing.load(0);
  private readonly text = textInput("Search the text columns", debounced(this.reload), "grow");
  private readonly column = select("Column to filter", () => this.reset(), [["", "Filter a column…"]]);
  private readonly value = select("Category", this.reload);
  private readonly low = textInput("from", debounced(this.reload, 400), "bound");
  private readonly high = textInput("to", debounced(this.reload, 400), "bound");
  private readonly listing: Listing;
  readonly element: HTMLElement;

  constructor(
    private readonly store: Store,
    open: OpenRow,
  ) {
    const { text, column, value, low, high } = this;
    const filter = () => ({
      text: text.value,
      column: chosen(column),
      value: chosen(value),
      low: low.value,
      high: high.value,
    });
    this.listing = new Listing(store, "find", filter, open);
    this.listing.onpage = ({ choices }) => {
      setOptions(value, [
        ["", "Any value"],
        ...(choices ?? []).map(([code, name]): [string, string] => [`${code}`, name]),
      ]);
      value.hidden = !choices;
      low.hidden = high.hidden = Boolean(choices) || !column.value;
    };
    value.hidden = low.hidden = high.hidden = true;
    this.element = h("div", "page", {}, h("div", "line", {}, text, column, value, low, high), this.listing.element);
  }

  async refresh(): Promise<void> {
    void this.listing.load();
    if (this.column.length > 1) return;
    const names = (await this.store.read("columns", {})) ?? [];
    this.column.append(...names.map((name, number) => h("option", "", { value: String(number) }, name)));
  }

  private reset(): void {
    this.value.value = this.low.value = this.high.value = "";
    void this.reload();
  }
}
