/** The counts above, and the advice below. */

import { afterPaint, type Store } from "../transport/store";
import { count, h } from "./dom";

export class Summary {
  private readonly answers = h("strong", "answers", {}, "Connecting…");
  private readonly outlook = h("span", "outlook");
  private readonly advice = h("span");
  readonly header = h("div", "counts", {}, this.answers, this.outlook);
  readonly footer = h("div", "advice", { role: "status" }, this.advice);

  constructor(private readonly store: Store) {
    store.onscreen.push((screen) => {
      this.answers.textContent = count(screen.answers, "answer");
      afterPaint(() => this.refresh());
    });
  }

  private async refresh(): Promise<void> {
    const progress = await this.store.read("progress", {});
    if (!progress) return;
    const [low, high] = progress.matches_range.map((number) => number.toLocaleString("en"));
    const matches = `${count(progress.matches, "match", "matches")}${low === high ? "" : ` (${low} to ${high})`}`;
    const started = progress.matches > 0;
    this.outlook.textContent = started ? ` · ${matches} · ${count(progress.in_doubt, "row")} in doubt` : "";
    this.header.title = this.header.textContent ?? "";
    this.advice.textContent = this.advice.title = progress.advice;
    this.footer.classList.toggle("vsw-done", progress.done);
  }
}
