/** The matches and the rows in doubt, with the ways to check them and take them away. */

import type { Store } from "../transport/store";
import { button, h, select } from "../ui/dom";
import { AuditBox } from "./audit";
import { fileBox } from "./export";
import { Listing, type OpenRow } from "./listing";
import type { ListedRow } from "./messages";
import { RuleBox } from "./rule";

export class Results {
  private readonly show = select("Which rows to show", () => this.listing.load(0), [
    ["matches", "Matches, surest first"],
    ["doubt", "Rows in doubt"],
  ]);
  private readonly undo = button("Undo the last answer", () => this.store.act("undo", {}), "answering");
  private readonly listing: Listing;
  private readonly rule: RuleBox;
  private readonly audit: AuditBox;
  readonly element: HTMLElement;

  constructor(
    private readonly store: Store,
    open: OpenRow,
    toLabel: () => void,
  ) {
    this.listing = new Listing(
      (page, fail) => store.read("rows", { show: this.show.value, page }, fail),
      open,
      (row) => this.corrections(row),
    );
    this.rule = new RuleBox(store);
    this.audit = new AuditBox(store, toLabel);
    const boxes = h(
      "div",
      "pair",
      {},
      this.audit.element,
      h(
        "div",
        "box",
        {},
        fileBox(store, "table", () => null),
      ),
    );
    this.element = h(
      "div",
      "page",
      {},
      this.rule.element,
      h("div", "line", {}, this.show, h("span", "grow"), this.undo),
      this.listing.element,
      boxes,
    );
  }

  refresh(): void {
    this.undo.disabled = !this.store.screen?.canUndo;
    void this.audit.refresh();
    void this.listing.load();
    void this.rule.refresh();
  }

  private corrections({ position, name, status }: ListedRow): HTMLElement[] {
    const mark = (text: string, label: boolean) => {
      const element = button(
        text,
        () => this.listing.loading || this.store.act("mark", { position, label }),
        "small answering",
      );
      element.ariaLabel = `${text}: ${name}`;
      return element;
    };
    if (this.show.value === "doubt") return [mark("Match", true), mark("No match", false)];
    return status === "match" ? [] : [mark("Mark wrong", false)];
  }
}
