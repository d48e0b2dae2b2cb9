/** The counts and the journal above, and the advice below. */

import { afterPaint, type Store } from "../transport/store";
import { count, h } from "./dom";

export class Summary {
  private readonly answers = h("strong", "answers", {}, "Connecting…");
  private readonly outlook = h("span", "outlook");
  private readonly saved = h("span", "saved");
  readonly header = h("div", "header", {}, h("span", "", {}, this.answers, this.outlook), this.saved);
  readonly footer = h("div", "advice", { role: "status" }, "\u00a0");

  constructor(private readonly store: Store) {
    store.onscreen.push((screen) => {
      this.answers.textContent = count(screen.answers, "answer");
      this.showSaved();
      afterPaint(() => this.refresh());
    });
    store.onstatus.push(() => this.showSaved());
  }

  private showSaved(): void {
    const { layout, screen, status } = this.store;
    if (!layout || !screen) return;
    const failed = status.unsaved || (status.silent && status.busy);
    const verb = screen.answers ? "saved" : "saves";
    const place = layout.path ? `${verb} to ${layout.path}` : "in memory only: nothing is saved";
    this.saved.textContent = this.saved.title = failed ? "last answer not saved" : place;
    this.saved.classList.toggle("vsw-alarm", failed);
  }

  private async refresh(): Promise<void> {
    const progress = await this.store.read("progress", {});
    if (!progress) return;
    const [low, high] = progress.matches_range.map((number) => number.toLocaleString("en"));
    const matches = `${count(progress.matches, "match", "matches")}${low === high ? "" : ` (${low} to ${high})`}`;
    const started = progress.matches > 0;
    this.outlook.textContent = started ? ` · ${matches} · ${count(progress.in_doubt, "row")} in doubt` : "";
    this.footer.textContent = this.store.screen?.needsSetup ? "Set up your questions to begin." : progress.advice;
    this.footer.classList.toggle("vsw-done", progress.done);
  }
}
