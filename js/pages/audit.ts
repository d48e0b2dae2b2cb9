/** Starting an audit, and its report. */

import type { Store } from "../transport/store";
import { button, count, h } from "../ui/dom";

const INVITATION = "Label 40 random rows without hints, to measure precision and recall whatever the model believes.";

export class AuditBox {
  private readonly report = h("div", "muted audit", {}, INVITATION);
  private readonly start: HTMLButtonElement;
  readonly element: HTMLElement;

  constructor(
    private readonly store: Store,
    toLabel: () => void,
  ) {
    this.start = button("Start an audit", async () => (await store.act("audit", { on: true })) && toLabel());
    this.element = h("div", "box", {}, h("div", "line", {}, h("strong", "grow", {}, "Audit"), this.start), this.report);
  }

  async refresh(): Promise<void> {
    const remaining = this.store.screen?.audit?.remaining;
    this.start.textContent = remaining ? `Continue (${count(remaining, "row")} left)` : "Start an audit";
    this.report.textContent = (await this.store.read("audit report", {})) || INVITATION;
  }
}
