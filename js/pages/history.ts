/** Every answer and skip of this job, the possible slips, and where colleagues disagree. */

import type { Store } from "../transport/store";
import { button, count, debounced, h, select, setOptions, textInput } from "../ui/dom";
import { Listing, type OpenRow } from "./listing";
import type { ListedRow, Page } from "./messages";
import { Why } from "./why";

const DISPUTED = "Disagreements";

export class History {
  private shown = "All";
  private readonly show = select("Which rows to show", () => this.listing.load(0), [["All", "All"]]);
  private readonly text = textInput(
    "Search these rows",
    debounced(() => this.listing.load(0)),
    "grow",
  );
  private readonly hint = h("div", "muted", { hidden: true });
  private readonly agreement = h("span", "grow");
  private readonly review = button("", () => this.showDisputes(), "small");
  private readonly undo = button("Undo", () => this.store.act("undo", {}), "small answering");
  private readonly team = h("div", "line team", { hidden: true }, this.agreement, this.review, this.undo);
  private readonly listing: Listing;
  readonly element: HTMLElement;

  constructor(
    private readonly store: Store,
    open: OpenRow,
  ) {
    const why = new Why(store);
    this.listing = new Listing(
      (page, fail) => this.fetch(page, fail),
      open,
      (row) => [why.button(row)],
      (row, person) => this.settler(row, person),
    );
    this.listing.bar.prepend(this.show, this.text);
    this.listing.bar.after(this.hint);
    this.element = h("div", "page", {}, this.team, this.listing.element, why.element);
  }

  refresh(): void {
    this.undo.disabled = !this.store.screen?.canUndo;
    void this.listing.load();
  }

  private async fetch(page: number, fail: (error: string) => void): Promise<Page | undefined> {
    const history = await this.store.read("history", { show: this.show.value, text: this.text.value, page }, fail);
    if (!history) return;
    const { groups, shown, hint, team } = history;
    const options = groups.map(({ name, rows }): [string, string] => [name, `${name} (${rows.toLocaleString("en")})`]);
    const disputed = groups.find(({ name }) => name === DISPUTED)?.rows ?? 0;
    setOptions(this.show, options, shown);
    this.shown = shown;
    Object.assign(this.hint, { textContent: hint, hidden: !hint });
    this.agreement.textContent = team;
    this.team.hidden = !team;
    this.review.textContent = `Settle ${count(disputed, "disagreement")}`;
    this.review.hidden = !disputed || shown === DISPUTED;
    this.undo.hidden = shown !== DISPUTED;
    return history.page;
  }

  private showDisputes(): void {
    this.show.value = DISPUTED;
    this.show.focus();
    void this.listing.load(0);
  }

  private settler({ position, name, notes }: ListedRow, person: number): HTMLElement[] {
    if (this.shown !== DISPUTED || !notes[person]) return [];
    const keep = () => this.listing.loading || this.store.act("settle", { position, person });
    return [Object.assign(button("Keep", keep, "small answering"), { ariaLabel: `Keep ${notes[person]} for ${name}` })];
  }
}
