/** The trade between precision and recall. */

import type { Store } from "../transport/store";
import { button, count, debounced, h } from "../ui/dom";
import type { Cut, Tradeoff } from "./messages";

const OPINION = "These are the model's estimates. What you can claim is in the advice below.";
const REACH = "The list and the files follow it. The rule and the audit keep the automatic one.";

/** An estimate never rounds to certainty. */
export const percent = (share: number) => `${share === 1 ? 100 : Math.min(Math.round(100 * share), 99)}%`;

export class Threshold {
  /** Null leaves the choice to the model. */
  value: number | null = null;
  private tradeoff: Tradeoff | undefined;
  private readonly matches = h("strong", "", {}, "Working…");
  private readonly read = h("span", "muted grow");
  private readonly precision = h("span", "", {
    title: "The share of these matches that the model expects to be right",
  });
  private readonly recall = h("span", "", { title: "The share of all true matches that it expects to be among them" });
  private readonly setting = h("span", "muted setting");
  private readonly slider = h("input", "grow", { type: "range", min: "1", max: "99", ariaLabel: "Threshold" });
  private readonly reset = button("Reset", () => this.set(null), "small");
  private readonly reach = h("div", "muted", { hidden: true });
  private readonly settled: () => void;
  readonly element = h(
    "div",
    "threshold",
    {},
    h("div", "line", { role: "status" }, this.matches, this.read, this.precision, this.recall),
    h("div", "line muted", {}, "Miss fewer", this.slider, "Be surer", this.setting, this.reset),
    this.reach,
  );

  constructor(
    private readonly store: Store,
    onchange: () => void,
  ) {
    this.settled = debounced(onchange);
    this.slider.oninput = () => this.set(this.slider.valueAsNumber / 100);
    this.reset.title = "Let the model choose the threshold with the best balance";
    this.reset.disabled = true;
  }

  async refresh(): Promise<Tradeoff | undefined> {
    this.element.ariaBusy = "true";
    const tradeoff = await this.store.read("tradeoff", {});
    if (!tradeoff) return;
    this.tradeoff = tradeoff;
    this.element.ariaBusy = "false";
    this.show();
    return tradeoff;
  }

  private set(value: number | null): void {
    this.value = value;
    if (value === null) this.slider.focus();
    this.show();
    this.settled();
  }

  private show(): void {
    if (!this.tradeoff) return;
    const { automatic, cuts, read, searching } = this.tradeoff;
    const cut = this.value === null ? automatic : (cuts[Math.round(100 * this.value) - 1] as Cut);
    const estimate = (name: string, share: number) => [`${name} ≈ `, h("strong", "", {}, read ? percent(share) : "?")];
    this.matches.textContent = count(cut.matches, "match", "matches");
    this.read.textContent = `${read.toLocaleString("en")} read, ${(cut.matches - read).toLocaleString("en")} predicted`;
    this.precision.replaceChildren(...estimate("precision", cut.precision));
    this.recall.replaceChildren(...estimate("recall", cut.recall));
    this.slider.valueAsNumber = 100 * cut.threshold;
    this.slider.ariaValueText = cut.threshold.toFixed(2);
    this.setting.textContent = `threshold ${cut.threshold.toFixed(2)}${this.value === null ? " (auto)" : ""}`;
    this.reset.disabled = this.value === null;
    this.reach.textContent = this.value !== null ? REACH : searching ? OPINION : "";
    this.reach.hidden = !this.reach.textContent;
  }
}
