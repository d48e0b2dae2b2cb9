/** The row to answer. Its controls are updated in place, because replacing one would lose the focus. */

import type { Layout, Pause, Row, Screen } from "../transport/protocol";
import type { Store } from "../transport/store";
import { button, h } from "../ui/dom";
import { type Offers, pressOffer } from "../ui/offers";
import { shownCell } from "./cells";
import type { Form, FormMaker, Keys } from "./form";

/** Milliseconds. A press sooner than this after the last one was not a response to the new row. */
const REACTION = 180;

const BY_LETTER: Keys = [
  ["S", "Skip this row"],
  ["U / R", "Undo / redo"],
  ["D / L", "Show a different kind of row / a likely one"],
];
const BY_ARROW: Keys = [["→ / ←", "Skip this row / undo"]];
const ARROWS: Record<string, string> = { ArrowRight: "s", ArrowLeft: "u" };
const ARROW_HINTS: Record<string, string> = { s: "→", u: "←" };

export class Card {
  private layout: Layout | null = null;
  private form?: Form;
  private row: Row | null = null;
  private lastSent = -REACTION;

  private readonly controls = {
    s: button("Skip", () => this.send((position) => this.store.act("skip", { position })), "answering", "S"),
    u: button("Undo", () => this.store.act("undo", {}), "quiet", "U"),
    r: button("Redo", () => this.store.act("redo", {}), "quiet", "R"),
    d: button("Different", () => this.store.act("want", { want: "different" }), "quiet small", "D"),
    l: button("Likely match", () => this.store.act("want", { want: "likely" }), "quiet small", "L"),
  };
  private readonly back = button("", () => this.leave(), "small");
  private readonly title = h("span", "title");
  private readonly name = h("span", "muted row-name");
  private readonly why = h("span", "why");
  private readonly heading = h(
    "div",
    "card-heading",
    {},
    h("div", "", { ariaLive: "polite" }, this.title, this.name),
    h("div", "", {}, this.why, this.back, this.controls.d, this.controls.l),
  );
  private readonly extras = h("div", "extras");
  private readonly scroller = h("div", "scroll");
  private readonly foot = h("div");
  private readonly answering = h("span", "answering-buttons");
  private readonly pause = h("div", "pause", { role: "status" });
  readonly element = h("div", "card");

  constructor(
    private readonly store: Store,
    private readonly offers: Offers,
    private readonly forms: Record<string, FormMaker>,
  ) {
    const { u, r, d } = this.controls;
    d.title = "Show a row unlike those so far";
    const actions = h("div", "actions", {}, this.answering, h("span", "", {}, u, r));
    store.onscreen.push((screen, layout) => {
      if (!this.form) this.element.append(this.heading, this.scroller, this.foot, this.pause, actions);
      this.show(screen, layout);
    });
  }

  get keys(): Keys {
    const own = this.byArrow ? BY_ARROW : BY_LETTER;
    return [...(this.form?.keys ?? []), ...own, ["Tab", "Reach any question, tab or button"]];
  }

  press(key: string, event: KeyboardEvent): void {
    if (this.row && this.form?.press(key, event)) return;
    if (pressOffer(this.pause, key)) return;
    const name = this.byArrow ? ARROWS[key] : key;
    this.controls[name as keyof typeof this.controls]?.click();
  }

  private get byArrow(): boolean {
    return Boolean(this.row && this.form?.takesLetters);
  }

  private send(act: (position: number) => unknown): void {
    if (!this.row || performance.now() - this.lastSent < REACTION) return;
    this.lastSent = performance.now();
    act(this.row.position);
  }

  private leave(): void {
    if (this.row?.reason === "audit") void this.store.act("audit", { on: false });
    else void this.store.act("open", { position: null });
  }

  private show(screen: Screen, layout: Layout): void {
    const { row, pause } = screen;
    const { s, u, r, d, l } = this.controls;
    const moved = layout !== this.layout || row?.position !== this.row?.position;
    if (layout !== this.layout) this.build(layout);
    this.row = row;
    for (const part of [this.heading, this.scroller, this.foot, this.answering]) part.hidden = !row;
    for (const control of [s, d, l]) control.disabled = !row;
    u.disabled = !screen.canUndo;
    r.disabled = !screen.canRedo;
    this.showPause(pause);
    if (row) this.showAsked(row, moved);
    for (const [name, control] of Object.entries(this.controls)) {
      const hint = control.lastChild as HTMLElement;
      hint.textContent = this.byArrow ? (ARROW_HINTS[name] ?? "") : name.toUpperCase();
      hint.hidden = !hint.textContent;
    }
  }

  private showAsked(row: Row, moved: boolean): void {
    const { d, l } = this.controls;
    this.back.hidden = !row.aside;
    d.hidden = l.hidden = row.aside;
    this.back.textContent = row.reason === "audit" ? "Pause the audit" : "Back to the next row";
    this.why.textContent = this.why.title = row.why;
    this.why.dataset.reason = row.reason;
    if (moved) this.showRow(row);
    this.form?.show(row);
  }

  private build(layout: Layout): void {
    const host = { store: this.store, offers: this.offers, scroller: this.scroller, send: this.send.bind(this) };
    const form = (this.forms[layout.form] as FormMaker)(host, layout);
    Object.assign(this, { layout, form });
    this.scroller.replaceChildren(this.extras, form.cells);
    this.foot.replaceChildren(form.foot);
    this.answering.replaceChildren(...form.buttons, this.controls.s);
    (this.controls.l.firstChild as Text).data = form.likely ?? "Likely match";
    this.element.classList.toggle("vsw-crowded", form.crowded ?? false);
  }

  private showRow(row: Row): void {
    this.scroller.scrollTop = 0;
    this.element.dataset.position = String(row.position);
    this.title.textContent = this.title.title = row.title || (this.form?.prompt ?? "");
    this.name.textContent = row.name;
    this.extras.replaceChildren(...row.shown.map(shownCell));
    if (row.html?.markup) this.extras.prepend(h("div", "custom", { innerHTML: row.html.markup }));
    if (row.html?.failure) this.extras.prepend(h("div", "alarm", {}, row.html.failure));
  }

  private showPause(pause: Pause | null): void {
    this.pause.hidden = !pause;
    this.pause.replaceChildren();
    if (!pause) return;
    const offers = h("div", "line", {}, ...pause.offers.map((offer) => this.offers.view(offer)));
    this.pause.append(h("div", "title", {}, pause.title), h("div", "muted", {}, pause.text), offers);
  }
}
