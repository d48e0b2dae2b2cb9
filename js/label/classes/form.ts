/** Which class is this row? */

import type { Layout, Row } from "../../transport/protocol";
import { afterPaint } from "../../transport/store";
import { button, h } from "../../ui/dom";
import type { Form, Host, Keys } from "../form";
import { Sheet } from "../sheet";
import { likeliestFirst } from "./choices";
import type { ClassProposal } from "./messages";
import { Picker } from "./picker";
import { SureRows } from "./sure";

export class ClassForm implements Form {
  readonly prompt = "Which class is this row?";
  readonly likely = "Rare class";
  readonly cells: HTMLElement;
  readonly foot: HTMLElement;
  readonly buttons: HTMLButtonElement[];
  private row?: Row;
  private readonly sheet: Sheet;
  private readonly sure: SureRows;
  private readonly picker = new Picker(
    (label) => this.choose(label),
    () => this.update(),
  );
  private readonly conflict = h("div", "conflicts");
  private readonly unsure = button("Unsure", () => this.send(null), "answering", "-");
  private readonly page = button("Sure rows", () => this.sure.toggle(), "answering", ".");

  constructor(
    private readonly host: Host,
    layout: Layout,
  ) {
    this.sheet = new Sheet(layout);
    this.sure = new SureRows(host);
    this.cells = h("div", "", {}, this.sheet.element, this.conflict);
    const box = h("div", "line", {}, this.picker.input);
    this.foot = h("div", "class-foot", {}, this.picker.element, box, this.sure.element);
    this.page.title = "Confirm a page of rows that the model is sure of";
    this.buttons = [this.page, this.unsure];
  }

  get takesLetters(): boolean {
    return this.picker.many;
  }

  get keys(): Keys {
    return [
      ["Digit", "That class"],
      ["Enter", "The marked class"],
      ["↑ ↓", "Mark another"],
      this.picker.many ? ["Letters", "Filter the classes; Esc clears"] : ["N", "Name a new class for this row"],
      ["+", "Name a new class, even if it is part of another's name"],
      ["Shift + digit", "Not that class"],
      ["-", "Unsure; saves the classes that it is not"],
      [".", "Confirm a page of rows that the model is sure of"],
    ];
  }

  show(row: Row): void {
    const proposal = row.asked as ClassProposal;
    const before = this.row?.asked as ClassProposal | undefined;
    const said = (asked?: ClassProposal) => `${asked?.earlier} ${asked?.excluded}`;
    const fresh = row.position !== this.row?.position || said(before) !== said(proposal);
    this.row = row;
    this.sheet.show(row.cells);
    this.conflict.textContent = proposal.conflict;
    this.page.disabled = !proposal.chances.length;
    this.picker.show(proposal, fresh);
    if (row.aside && this.sure.open) this.sure.toggle();
    this.sure.show(proposal.classes);
    afterPaint(() => {
      const { store } = this.host;
      const labels = likeliestFirst(proposal.classes, proposal.chances);
      if (this.row === row && !store.status.busy) void store.read("expect class", { position: row.position, labels });
    });
  }

  press(key: string, event: KeyboardEvent): boolean {
    const { picker } = this;
    if (this.sure.open) return this.sure.press(key);
    // Where digits need Shift, as on a French keyboard, the digit itself still chooses.
    const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1];
    const label = picker.labelFor(digit);
    if (key === "-") this.unsure.click();
    else if (key === ".") this.page.click();
    else if (key === "+" || (key === "n" && !picker.many)) picker.type("", true);
    else if (label !== undefined && event.shiftKey && key !== digit) picker.exclude(label);
    else if (label !== undefined) this.choose(label);
    else if (key === "Enter") picker.accept();
    else if (key === "ArrowUp" || key === "ArrowDown") {
      event.preventDefault();
      picker.move(key === "ArrowUp" ? -1 : 1);
    } else if (key.length === 1 && key !== " " && picker.many) picker.type(event.key, false);
    else return false;
    return true;
  }

  private choose(label: number | null): void {
    const name = this.picker.input.value;
    if (label !== null) this.send(label);
    else this.host.send((position) => this.host.store.act("classify as new", { position, name }));
  }

  private send(label: number | null): void {
    const excluded = [...this.picker.excluded];
    this.host.send((position) => this.host.store.act("classify", { rows: [{ position, label, excluded }] }));
  }

  private update(): void {
    const text = this.unsure.firstChild as Text;
    text.data = this.picker.excluded.size ? "Not these" : "Unsure";
  }
}
