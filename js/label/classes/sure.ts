/** A page of rows that the model is sure of, to confirm at once. Only those that have been in view are saved. */

import { listedCell } from "../../pages/listing";
import type { ListedRow } from "../../pages/messages";
import { button, count, h, select, setOptions } from "../../ui/dom";
import type { Host } from "../form";
import { Seen } from "../seen";
import type { ClassLabel, RowClass } from "./messages";

const NOT = "not";
const LEAVE = "leave";

interface Line {
  position: number;
  head: HTMLElement;
  verdict: HTMLSelectElement;
}

export class SureRows {
  private classes: ClassLabel[] = [];
  private label = 0;
  private lines: Line[] = [];
  private readonly seen = new Seen(() => this.update());
  private readonly which = select("Class to confirm", () => this.load(Number(this.which.value)));
  private readonly table = h("table");
  private readonly scroller = h("div", "rows", {}, this.table);
  private readonly note = h("span", "muted grow", { role: "status" });
  private readonly confirm = button("", () => this.save(), "answering primary");
  private readonly undo = button("Undo", () => this.host.store.act("undo", {}), "quiet");
  readonly element = h(
    "div",
    "sure",
    { hidden: true, role: "group", ariaLabel: "Sure rows" },
    h("div", "line", {}, h("span", "title", {}, "Are all of these"), this.which, h("span", "title", {}, "?")),
    this.scroller,
    h(
      "div",
      "line",
      {},
      this.confirm,
      button("Next class", () => this.load(this.label + 1), "answering", "→"),
      button("One at a time", () => this.toggle(), "answering", "."),
      this.note,
      this.undo,
    ),
  );

  constructor(private readonly host: Host) {}

  get open(): boolean {
    return !this.element.hidden;
  }

  toggle(): void {
    this.element.hidden = this.open;
    this.element.closest<HTMLElement>(".vsw-root")?.focus({ preventScroll: true });
    if (this.open) void this.load(this.label);
  }

  show(classes: ClassLabel[]): void {
    this.classes = classes;
    this.undo.disabled = !this.host.store.screen?.canUndo;
    if (this.open) void this.load(this.label);
  }

  /** Undo and redo are left to the card. */
  press(key: string): boolean {
    const verdict = /^\d$/.test(key) ? this.lines[(Number(key) + 9) % 10]?.verdict : undefined;
    if (verdict) {
      verdict.value = verdict.value === String(this.label) ? NOT : String(this.label);
      this.update();
    }
    if (key === "Enter") this.confirm.click();
    if (key === "ArrowRight") void this.load(this.label + 1);
    if (key === ".") this.toggle();
    return !["u", "r", "ArrowLeft"].includes(key);
  }

  private async load(start: number): Promise<void> {
    this.lines = [];
    this.element.ariaBusy = "true";
    this.update();
    const found = await this.host.store.read("sure rows", { start });
    if (!found) return;
    this.label = found.label ?? 0;
    const offered = found.offered.map((label): [string, string] => [String(label), this.classes[label]?.name ?? ""]);
    setOptions(this.which, offered, String(this.label));
    const { columns, rows } = found.page;
    const heads = ["Row", "Class", ...columns].map((name) => h("th", "", { scope: "col" }, name));
    const body = h("tbody", "", {}, ...rows.map((row, number) => this.line(row, number)));
    const none = h("caption", "empty", {}, "The model is not yet sure of any row that you have not seen.");
    this.table.replaceChildren(...(rows.length ? [h("thead", "", {}, h("tr", "", {}, ...heads)), body] : [none]));
    this.table.classList.toggle("vsw-tiles", columns.length === 1 && rows.some(({ cells }) => cells[0]?.picture));
    this.scroller.scrollTop = 0;
    this.element.ariaBusy = "false";
    this.seen.watch(this.lines.map(({ head }) => head));
    this.update();
  }

  private line({ position, name, cells }: ListedRow, number: number): HTMLElement {
    const names = this.classes.map(({ name }, label): [string, string] => [String(label), name]);
    const verdict = select(`Class of ${name}`, () => this.update());
    const others: [string, string][] = [
      [NOT, `Not ${this.classes[this.label]?.name}`],
      [LEAVE, "Leave out"],
    ];
    setOptions(verdict, [...others, ...names], String(this.label));
    const key = number < 10 && h("kbd", "", { ariaHidden: "true" }, String((number + 1) % 10));
    const head = h("th", "", { scope: "row" }, key, " ", name);
    this.lines.push({ position, head, verdict });
    return h("tr", "", {}, head, h("td", "", {}, verdict), ...cells.map(listedCell));
  }

  private get answers(): RowClass[] {
    return this.lines
      .filter(({ head, verdict }) => this.seen.has(head) && verdict.value !== LEAVE)
      .map(({ position, verdict: { value } }) =>
        value === NOT
          ? { position, label: null, excluded: [this.label] }
          : { position, label: Number(value), excluded: [] },
      );
  }

  private update(): void {
    const unseen = this.lines.filter(({ head }) => !this.seen.has(head)).length;
    for (const { head, verdict } of this.lines) {
      head.parentElement?.classList.toggle("vsw-exception", verdict.value !== String(this.label));
    }
    this.confirm.replaceChildren(
      `Save ${count(this.answers.length, "row")}`,
      h("kbd", "", { ariaHidden: "true" }, "↵"),
    );
    this.confirm.disabled = !this.answers.length;
    const hint = this.lines.length ? "A row's digit marks it as an exception." : "";
    this.note.textContent = unseen ? `${count(unseen, "row")} not yet in view will not be saved.` : hint;
  }

  private save(): void {
    const rows = this.answers;
    this.host.send(() => {
      this.label += 1; // the next screen then brings the next class
      this.lines = [];
      this.update();
      return this.host.store.act("classify", { rows });
    });
  }
}
