/** Starting an audit, its report, and how many more rows would narrow it. */

import type { Store } from "../transport/store";
import { button, count, h } from "../ui/dom";
import type { Interval } from "./messages";
import { percent } from "./threshold";

const INVITATION = "Label 40 random rows without hints, to measure how good the labels really are.";

export class AuditBox {
  private readonly report = h("div", "section audit", {}, h("span", "muted", {}, INVITATION));
  private readonly start: HTMLButtonElement;
  readonly element: HTMLElement;

  constructor(
    private readonly store: Store,
    private readonly toLabel: () => void,
  ) {
    this.start = button("Start an audit", async () => (await store.act("audit", { on: true })) && toLabel());
    this.element = h("div", "box", {}, h("div", "line", {}, h("strong", "grow", {}, "Audit"), this.start), this.report);
  }

  async refresh(): Promise<void> {
    const audit = this.store.screen?.audit;
    const fresh = audit ? "Start a new one" : "Start an audit";
    this.start.textContent = audit?.remaining ? `Continue (${count(audit.remaining, "row")} left)` : fresh;
    const report = await this.store.read("audit report", {});
    if (!report) return;
    const offers = report.more.map(({ rows, width }) => {
      const extend = async () => (await this.store.act("extend audit", { rows })) && this.toLabel();
      return button(`Add ${count(rows, "row")} to narrow it to ${Math.round(100 * width)} points`, extend, "small");
    });
    const text = h("span", "muted report", {}, report.text || INVITATION);
    this.report.replaceChildren(...report.intervals.map(bar), text, ...offers);
  }
}

function bar({ name, value, low, high }: Interval): HTMLElement {
  const range = h("i");
  Object.assign(range.style, { left: `${Math.min(100 * low, 98)}%`, right: `${Math.min(100 - 100 * high, 98)}%` });
  const ends = h("span", "muted", {}, ` (${percent(low)} to ${percent(high)})`);
  const figures = h("span", "", {}, h("strong", "", {}, value === null ? "?" : percent(value)), ends);
  return h("div", "interval", {}, name, h("span", "track", {}, range), figures);
}
