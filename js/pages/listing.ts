/** A table of rows, paged from the kernel. */

import { answerMark } from "../label/question";
import type { Store } from "../transport/store";
import { button, h } from "../ui/dom";
import type { ListedRow, Page } from "./messages";

export type OpenRow = (position: number) => void;

export class Listing {
  private page = 0;
  private readonly table = h("table");
  private readonly range = h("span", "muted grow", { role: "status" }, "Working…");
  private readonly previous = button("Previous", () => this.load(this.page - 1));
  private readonly next = button("Next", () => this.load(this.page + 1));
  private readonly frame = h("div", "rows", { tabIndex: -1 }, this.table);
  readonly element = h("div", "", {}, this.frame, h("div", "line", {}, this.range, this.previous, this.next));
  onpage = (_page: Page) => {};

  constructor(
    private readonly store: Store,
    private readonly kind: "history" | "find" | "rows",
    private readonly filter: () => object,
    private readonly open: OpenRow,
    private readonly actions: (row: ListedRow) => HTMLElement[] = () => [],
  ) {}

  get loading(): boolean {
    return this.frame.ariaBusy === "true";
  }

  async load(wanted = this.page): Promise<void> {
    this.frame.ariaBusy = "true";
    const fail = (error: string) => this.range.replaceChildren(h("span", "alarm", {}, error));
    const page = await this.store.read(this.kind, { ...this.filter(), page: wanted }, fail);
    if (!page) return;
    const { columns, noteHeading, rows, first, total } = page;
    const hadFocus = this.element.querySelector(":focus");
    const heads = ["Row", "Your label", noteHeading, ...columns].map((name) => h("th", "", { scope: "col" }, name));
    this.table.replaceChildren(
      h("thead", "", {}, h("tr", "", {}, ...heads)),
      h("tbody", "", {}, ...rows.map((row) => this.line(row))),
    );
    this.page = page.page;
    this.frame.ariaBusy = "false";
    this.range.textContent = total ? `${first + 1}–${first + rows.length} of ${total.toLocaleString("en")}` : "No rows";
    this.previous.disabled = first === 0;
    this.next.disabled = first + rows.length >= total;
    if (hadFocus && (!hadFocus.isConnected || hadFocus.matches(":disabled"))) this.frame.focus({ preventScroll: true });
    this.onpage(page);
  }

  private line(row: ListedRow): HTMLElement {
    const name = button(row.name, () => this.open(row.position), "link");
    name.title = "Open this row to answer it";
    const status = row.status && h("span", "status", {}, row.status);
    if (status) status.dataset.status = row.status ?? "";
    const answers = row.said && row.said.length > 1 ? row.said : [];
    const marks = answers.map(answerMark).join(" ");
    const title = answers
      .map((said, n) => `${answerMark(said)} ${this.store.layout?.questions[n]?.wording}`)
      .join("\n");
    const note = h("span", row.note === "suspect" ? "suspect" : "muted", {}, row.note);
    const state = h("div", "state", {}, status, marks && h("span", "muted", { title }, marks), ...this.actions(row));
    const cells = row.cells.map((text) =>
      h("td", text === null ? "missing" : "", { title: text ?? "" }, text ?? "missing"),
    );
    return h(
      "tr",
      "",
      {},
      h("th", "", { scope: "row" }, name),
      h("td", "", {}, state),
      h("td", "", {}, note),
      ...cells,
    );
  }
}
