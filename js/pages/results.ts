/** What was found, with the ways to check it and take it away. */

import type { Store } from "../transport/store";
import { h } from "../ui/dom";
import { AuditBox } from "./audit";
import { ClassResults } from "./classes";
import { fileBox } from "./export";
import type { OpenRow } from "./listing";
import { Matches } from "./matches";
import { RuleBox } from "./rule";

export class Results {
  private readonly matches: Matches;
  private readonly classes: ClassResults;
  private readonly rule: RuleBox;
  private readonly audit: AuditBox;
  readonly element: HTMLElement;

  constructor(
    private readonly store: Store,
    open: OpenRow,
    toLabel: () => void,
  ) {
    this.matches = new Matches(store, open);
    this.classes = new ClassResults(store, open);
    this.rule = new RuleBox(store);
    this.audit = new AuditBox(store, toLabel);
    const threshold = () => (this.sorts ? null : this.matches.threshold.value);
    const files = h("div", "box", {}, fileBox(store, "table", threshold), fileBox(store, "model", threshold));
    const side = h("div", "side", {}, this.rule.element, files, this.audit.element);
    this.element = h("div", "page split results", {}, this.matches.element, this.classes.element, side);
  }

  refresh(): void {
    this.matches.element.hidden = this.sorts;
    this.classes.element.hidden = !this.sorts;
    void (this.sorts ? this.classes : this.matches).refresh();
    void this.audit.refresh();
    void this.rule.refresh();
  }

  private get sorts(): boolean {
    return this.store.layout?.form === "classes";
  }
}
