/** Errors, a silent kernel, and what the journal has to say. */

import type { Store } from "../transport/store";
import { button, count, h } from "./dom";

const SILENT =
  "The kernel is not responding: it is busy or has stopped. No answers are taken until it does. " +
  "If it has restarted, run the cell again to carry on.";

export class Banners {
  private readonly alarm = h("div", "banner error", { role: "alert", hidden: true });
  private readonly text = h("div", "grow");
  private readonly restart = button("Start over", () => this.leave("start over"));
  private readonly dismiss = button("Dismiss", () => this.leave("dismiss"), "quiet");
  private readonly notice = h("div", "banner", { role: "status", hidden: true }, this.text, this.restart, this.dismiss);
  readonly element = h("div", "", {}, this.alarm, this.notice);

  constructor(private readonly store: Store) {
    store.onstatus.push(({ silent, error }) => {
      const text = silent ? SILENT : error;
      if (this.alarm.textContent !== text) this.alarm.textContent = text;
      this.alarm.hidden = !text;
    });
    store.onscreen.push(({ resumed, notices, warnings }) => {
      const lines = [...(resumed ? [`Resumed with ${count(resumed, "saved answer")}.`] : []), ...notices];
      this.text.replaceChildren(...[...lines, ...warnings].map((line) => h("div", "", {}, line)));
      this.notice.hidden = !lines.length && !warnings.length;
      this.dismiss.hidden = !lines.length;
      this.restart.hidden = !resumed;
    });
  }

  private leave(action: "start over" | "dismiss"): void {
    this.element.parentElement?.focus({ preventScroll: true });
    void this.store.act(action, {});
  }
}
