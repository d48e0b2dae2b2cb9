/** The counts above, and the advice below. */

import { afterPaint, type Store } from "../transport/store";
import { count, h } from "./dom";
import type { Offers } from "./offers";

export class Summary {
  private readonly answers = h("strong", "answers", {}, "Connecting…");
  private readonly outlook = h("span", "outlook");
  private readonly state = h("strong", "state");
  private readonly advice = h("span", "next");
  private readonly offered = h("span", "line");
  private shown = "";
  readonly header = h("div", "counts", {}, this.answers, this.outlook);
  readonly footer = h("div", "advice", { role: "status" }, this.state, this.advice, this.offered);

  constructor(
    private readonly store: Store,
    private readonly offers: Offers,
  ) {
    store.onscreen.push((screen) => {
      this.answers.textContent = count(screen.answers, "answer");
      afterPaint(() => this.refresh());
    });
  }

  private async refresh(): Promise<void> {
    const summary = await this.store.read("summary", {});
    if (!summary) return;
    const { outlook, ...rest } = summary;
    this.outlook.textContent = outlook && ` · ${outlook}`;
    this.header.title = this.header.textContent ?? "";
    if (JSON.stringify(rest) === this.shown) return; // a screen reader would say it again
    this.shown = JSON.stringify(rest);
    this.footer.dataset.state = summary.state;
    this.state.textContent = summary.caption;
    this.advice.textContent = this.advice.title = summary.advice;
    this.offered.replaceChildren(...summary.offers.map((offer) => this.offers.view(offer, "small")));
  }
}
