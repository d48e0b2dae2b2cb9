/** A column that the answers point to, offered as a question. */

import { h } from "../ui/dom";
import type { Host } from "./form";

export class Suggestion {
  private shown = "[]";
  readonly element = h("div", "suggestion", { role: "status" });

  constructor(private readonly host: Host) {}

  async refresh(): Promise<void> {
    const found = await this.host.store.read("suggestions", {});
    if (!found || JSON.stringify(found) === this.shown) return;
    this.shown = JSON.stringify(found);
    this.element.replaceChildren(...found.map((notice) => this.host.offers.line(notice)));
  }
}
