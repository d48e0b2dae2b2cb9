/** Each class's rows, the pairs that are confused, and the least certain rows of either. */

import type { ClassLabel } from "../label/classes/messages";
import { swatch } from "../label/classes/picker";
import type { Store } from "../transport/store";
import { button, count, h, select } from "../ui/dom";
import { Listing, type OpenRow } from "./listing";
import type { ListedRow, Page } from "./messages";
import { Why } from "./why";

interface ClassCount extends ClassLabel {
  answers: number;
  rows: number;
  doubt: number;
}

interface ClassCounts {
  classes: ClassCount[];
  confused: [number, number, number][];
}

declare module "../transport/protocol" {
  interface Reads {
    "class counts": [Nothing, ClassCounts];
    "class rows": [{ labels: number[]; page: number }, Page];
  }
}

export class ClassResults {
  private counts: ClassCounts = { classes: [], confused: [] };
  private counted = Promise.resolve();
  private edition: number | undefined;
  /** None, one class, or a confused pair. */
  private chosen: number[] = [];
  private readonly classes = h("div", "class-list", { role: "group", ariaLabel: "Classes" });
  private readonly pairs = h("div", "class-list", { role: "group", ariaLabel: "Confused pairs" });
  private readonly title = h("strong", "class-name");
  private readonly undo = button("Undo", () => this.store.act("undo", {}), "small answering");
  private readonly listing: Listing;
  readonly element: HTMLElement;

  constructor(
    private readonly store: Store,
    open: OpenRow,
  ) {
    const why = new Why(store);
    this.listing = new Listing(
      (page, fail) => this.rows(page, fail),
      open,
      (row) => [why.button(row), this.correction(row)],
    );
    this.undo.ariaLabel = this.undo.title = "Undo the last answer";
    this.listing.bar.prepend(this.title, this.undo);
    const heading = (text: string, note: string) =>
      h("div", "line", {}, h("strong", "grow", {}, text), h("span", "muted", {}, note));
    const overview = h(
      "div",
      "class-overview",
      {},
      heading("Classes", "rows; pale in doubt"),
      heading("Confused", "rows"),
      this.classes,
      this.pairs,
    );
    this.element = h("div", "stack class-results", {}, overview, this.listing.element, why.element);
  }

  async refresh(): Promise<void> {
    const { screen } = this.store;
    this.undo.disabled = !screen?.canUndo;
    if (screen?.edition !== this.edition) this.chosen = [];
    this.edition = screen?.edition;
    this.counted = this.count();
    await this.listing.load();
  }

  private async count(): Promise<void> {
    const counts = await this.store.read("class counts", {});
    if (!counts) return;
    this.counts = counts;
    this.draw();
  }

  /** Both are asked for at once, or the rows would queue behind the rule. They need the classes' names. */
  private async rows(page: number, fail: (error: string) => void): Promise<Page | undefined> {
    const found = await this.store.read("class rows", { labels: this.chosen, page }, fail);
    await this.counted;
    return found;
  }

  private name(label: number): string {
    return this.counts.classes[label]?.name ?? "";
  }

  private nameTag(label: number): HTMLElement {
    return h("span", "class-name", {}, this.name(label));
  }

  private draw(): void {
    const { classes, confused } = this.counts;
    const largest = Math.max(1, ...classes.map(({ rows }) => rows));
    const lines = classes.map((found, label) => {
      const bar = h("span", "class-bar");
      bar.style.setProperty("--size", `${(100 * found.rows) / largest}%`);
      bar.style.setProperty("--sure", `${100 - (100 * found.doubt) / (found.rows || 1)}%`);
      bar.style.setProperty("--fill", found.colour ?? "var(--yes)");
      const title = `${found.name}: ${count(found.rows, "row")}, ${found.doubt} in doubt, ${count(found.answers, "answer")}`;
      return this.line([label], title, [swatch(found), this.nameTag(label), bar], found.rows);
    });
    const pairs = confused.map(([first, second, rows]) => {
      const names = `${this.name(first)} ↔ ${this.name(second)}`;
      return this.line(
        [first, second],
        `${names}: about ${count(rows, "row")}`,
        [this.nameTag(first), "↔", this.nameTag(second)],
        rows,
      );
    });
    this.classes.replaceChildren(...(lines.length ? lines : [h("span", "muted", {}, "No classes yet")]));
    this.pairs.replaceChildren(...(pairs.length ? pairs : [h("span", "muted", {}, "None")]));
    this.mark();
  }

  private line(labels: number[], title: string, start: (Node | string | null)[], rows: number) {
    const onclick = () => {
      this.chosen = String(this.chosen) === String(labels) ? [] : labels;
      this.mark();
      void this.listing.load(0);
    };
    const parts = [...start, h("span", "class-rows", {}, rows.toLocaleString("en"))];
    return h("button", "class-line", { type: "button", title, value: String(labels), onclick }, ...parts);
  }

  private mark(): void {
    for (const line of this.element.querySelectorAll<HTMLButtonElement>(".vsw-class-line")) {
      line.ariaPressed = String(line.value === String(this.chosen));
    }
    const names = this.chosen.map((label) => this.name(label));
    this.title.textContent =
      ["Least certain rows", `Least certain: ${names}`, `Between ${names.join(" and ")}`][names.length] ?? "";
  }

  private correction({ position, name }: ListedRow): HTMLElement {
    const names = this.counts.classes.map(({ name }, label): [string, string] => [String(label), name]);
    const act = () => {
      const rows = [{ position, label: Number(element.value), excluded: [] }];
      if (element.value && !this.listing.loading) void this.store.act("classify", { rows });
    };
    const element = select(`Class of ${name}`, act, [["", "It is…"], ...names]);
    return element;
  }
}
