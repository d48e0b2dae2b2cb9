/** What was found, with the ways to check it and take it away. */

import type { Store } from "../transport/store";
import { h } from "../ui/dom";
import { AuditBox } from "./audit";
import { fileBox } from "./export";
import type { OpenRow } from "./listing";
import { Matches } from "./matches";
import { RuleBox } from "./rule";

export class Results {
  private readonly matches: Matches;
  private readonly rule: RuleBox;
  private readonly audit: AuditBox;
  readonly element: HTMLElement;

  constructor(store: Store, open: OpenRow, toLabel: () => void) {
    this.matches = new Matches(store, open);
    this.rule = new RuleBox(store);
    this.audit = new AuditBox(store, toLabel);
    const threshold = () => this.matches.threshold.value;
    const files = h("div", "box", {}, fileBox(store, "table", threshold), fileBox(store, "model", threshold));
    const side = h("div", "side", {}, this.rule.element, files, this.audit.element);
    this.element = h("div", "page split", {}, this.matches.element, side);
  }

  refresh(): void {
    this.matches.refresh();
    void this.audit.refresh();
    void this.rule.refresh();
  }
}
