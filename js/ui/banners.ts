/** One line for an error, a silent kernel or the first of the notices. The rest open over the page. */

import type { Notice } from "../transport/protocol";
import type { Store } from "../transport/store";
import { button, h } from "./dom";
import type { Offers } from "./offers";
import { Popover } from "./popover";

const SILENT =
  "The kernel is not responding: it is busy or has stopped. No answers are taken until it does. " +
  "If it has restarted, run the cell again to carry on.";

export class Banners {
  private readonly alarm = h("div", "banner error", { role: "alert", hidden: true });
  private readonly notice = h("div", "banner", { role: "status", hidden: true });
  private readonly all: Popover;
  private shown = "";
  readonly element = h("div", "banners", {}, this.notice, this.alarm);

  constructor(
    private readonly store: Store,
    private readonly offers: Offers,
  ) {
    this.all = new Popover(store, "", "", () => {
      this.all.panel.replaceChildren(...(store.screen?.notices ?? []).map((notice) => this.line(notice)));
    });
    store.onstatus.push(({ silent, error }) => {
      const text = silent ? SILENT : error;
      if (this.alarm.textContent !== text) this.alarm.textContent = text;
      this.alarm.hidden = !text;
    });
    store.onscreen.push(({ notices }) => this.show(notices));
  }

  private show(notices: Notice[]): void {
    if (JSON.stringify(notices) === this.shown) return;
    this.shown = JSON.stringify(notices);
    const [first, ...others] = notices;
    this.notice.hidden = !first;
    this.notice.replaceChildren(...(first ? [this.line(first), this.all.element] : []));
    this.all.button.textContent = others.length ? `${others.length} more` : "Read all";
    const text = this.notice.querySelector(".vsw-text");
    this.all.element.hidden = false;
    this.all.element.hidden = !others.length && text?.scrollWidth === text?.clientWidth;
  }

  private line(notice: Notice): HTMLElement {
    const dismiss = button("Dismiss", () => this.store.act("dismiss", { text: notice.text }), "quiet small answering");
    return this.offers.line(notice, dismiss);
  }
}
