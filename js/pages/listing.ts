/** A table of rows, paged from the kernel. */

import { button, h } from "../ui/dom";
import type { ListedCell, ListedRow, Page } from "./messages";

export type OpenRow = (position: number) => void;
type Fetch = (page: number, fail: (error: string) => void) => Promise<Page | undefined>;

const PROSE = 60; // characters, past which a cell wraps

export class Listing {
  private page = 0;
  private readonly table = h("table");
  private readonly range = h("span", "muted", { role: "status" }, "Working…");
  private readonly previous = button("Previous", () => this.load(this.page - 1), "small");
  private readonly next = button("Next", () => this.load(this.page + 1), "small");
  private readonly frame = h("div", "rows", { tabIndex: -1 }, this.table);
  /** A page puts its own controls at the start of this. */
  readonly bar = h("div", "line toolbar", {}, h("span", "line pager", {}, this.range, this.previous, this.next));
  private readonly problem = h("div", "alarm", { role: "alert", hidden: true });
  readonly element = h("div", "listing", {}, this.bar, this.problem, this.frame);

  constructor(
    private readonly fetch: Fetch,
    private readonly open: OpenRow,
    private readonly actions: (row: ListedRow) => HTMLElement[] = () => [],
    private readonly noteActions: (row: ListedRow, note: number) => HTMLElement[] = () => [],
  ) {}

  get loading(): boolean {
    return this.frame.ariaBusy === "true";
  }

  async load(wanted = this.page): Promise<void> {
    this.frame.ariaBusy = "true";
    const page = await this.fetch(wanted, (textContent) => Object.assign(this.problem, { textContent, hidden: false }));
    if (!page) return;
    this.problem.hidden = true;
    const { notes, columns, rows, first, total } = page;
    const hadFocus = this.element.querySelector(":focus");
    const heads = ["Row", rows.some((row) => row.status) ? "Label" : "", ...notes, ...columns].map((name) =>
      h("th", "", { scope: "col" }, name),
    );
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
  }

  private line(row: ListedRow): HTMLElement {
    const name = button(row.name, () => this.open(row.position), "link");
    name.title = "Open this row to answer it";
    const status = row.status && h("span", "status", {}, row.status);
    if (status) status.dataset.status = row.status ?? "";
    const answers = h("span", "muted", { title: row.saidInFull, hidden: !row.said }, row.said);
    return h(
      "tr",
      "",
      {},
      h("th", "", { scope: "row" }, name),
      h("td", "", {}, h("div", "standing", {}, status, ...this.actions(row), answers)),
      ...row.notes.map((note, number) => h("td", "remark", {}, note, ...this.noteActions(row, number))),
      ...row.cells.map(listedCell),
    );
  }
}

export function listedCell({ text, picture }: ListedCell): HTMLElement {
  const title = text ?? "";
  if (picture !== null) return h("td", "", { title }, h("img", "", { src: picture, alt: title }));
  if (text === null) return h("td", "missing", {}, "missing");
  return text.length > PROSE ? h("td", "prose", { title }, h("div", "", {}, text)) : h("td", "", { title }, text);
}
