/** The classes as buttons, with a box that filters them or names a new one. */

import { button, h, textInput } from "../../ui/dom";
import { type Choice, choices, isMany } from "./choices";
import type { ClassLabel, ClassProposal } from "./messages";

export function swatch({ colour }: ClassLabel): HTMLElement | null {
  const element = colour ? h("i", "swatch") : null;
  element?.style.setProperty("--fill", colour);
  return element;
}

export class Picker {
  readonly input = textInput("New class", () => this.filter(), "grow");
  readonly element = h("div", "classes", { role: "group", ariaLabel: "Classes" });
  excluded = new Set<number>();
  private proposal: ClassProposal = { classes: [], chances: [], earlier: null, excluded: [], conflict: "" };
  private offered: Choice[] = [];
  /** The place in `offered` that Enter takes, or -1. */
  private marked = -1;
  /** The box was opened to name a class, so Enter does not settle for a longer name that is there. */
  private naming = false;

  constructor(
    private readonly choose: (label: number | null) => void,
    private readonly onchange: () => void,
  ) {
    Object.assign(this.input, { autocomplete: "off", spellcheck: false });
    this.input.onkeydown = (event) => {
      if (event.isComposing || !["Enter", "Escape", "ArrowUp", "ArrowDown"].includes(event.key)) return;
      event.preventDefault();
      event.stopPropagation();
      if (event.key === "Escape") this.clear();
      else if (event.key === "Enter") this.accept();
      else this.move(event.key === "ArrowUp" ? -1 : 1);
    };
  }

  get many(): boolean {
    return isMany(this.names);
  }

  show(proposal: ClassProposal, fresh: boolean): void {
    this.proposal = proposal;
    const longest = Math.max(8, ...this.names.map((name) => name.length));
    this.element.style.setProperty("--letters", String(longest));
    this.element.classList.toggle("vsw-many", this.many);
    this.input.placeholder = this.input.ariaLabel = this.many ? "Type to filter, or to add" : "New class (N)";
    if (fresh) {
      this.excluded = new Set(proposal.excluded);
      this.clear();
    } else this.filter();
  }

  /** The key that led here is typed as the first letter. */
  type(letter: string, naming: boolean): void {
    this.naming = naming;
    this.input.focus({ preventScroll: true });
    this.input.value += letter;
    this.filter();
  }

  labelFor(key: string | undefined): number | undefined {
    return this.offered.find((choice) => choice.key === key)?.label ?? undefined;
  }

  exclude(label: number): void {
    if (!this.excluded.delete(label)) this.excluded.add(label);
    this.filter();
  }

  move(step: number): void {
    this.marked = Math.min(Math.max(this.marked + step, 0), this.offered.length - 1);
    this.draw();
    this.element.children[this.marked]?.scrollIntoView({ block: "nearest" });
  }

  accept(): void {
    const choice = this.offered[this.marked];
    if (choice) this.choose(choice.label);
  }

  private get names(): string[] {
    return this.proposal.classes.map(({ name }) => name);
  }

  private clear(): void {
    this.input.value = "";
    this.naming = false;
    if (this.input.matches(":focus")) this.leave();
    this.filter();
  }

  private leave(): void {
    this.element.closest<HTMLElement>(".vsw-root")?.focus({ preventScroll: true });
  }

  private filter(): void {
    const { chances, earlier } = this.proposal;
    this.offered = choices(this.names, chances, this.input.value);
    const labels = this.offered.map(({ label }) => label);
    if (this.input.value.trim()) {
      this.marked = this.naming || !this.many ? Math.max(labels.indexOf(null), 0) : 0;
    } else {
      const open = chances.map((chance, label) => (this.excluded.has(label) ? -1 : chance));
      const guess = open.indexOf(Math.max(0, ...open));
      this.marked = labels.indexOf(earlier === null || this.excluded.has(earlier) ? guess : earlier);
    }
    this.element.scrollTop = 0;
    this.draw();
  }

  private draw(): void {
    if (this.element.querySelector(":focus")) this.leave();
    this.element.replaceChildren(...this.offered.map((choice, place) => this.chip(choice, place === this.marked)));
    if (!this.offered.length)
      this.element.append(h("span", "muted whole", {}, "No classes yet: name this row's class."));
    this.onchange();
  }

  private chip({ label, key }: Choice, marked: boolean): HTMLElement {
    const known = label === null ? undefined : this.proposal.classes[label];
    const name = known?.name ?? `Add “${this.input.value.trim()}”`;
    const chance = (label === null ? 0 : this.proposal.chances[label]) ?? 0;
    const pick = button("", () => this.choose(label), "answering class");
    const share = chance >= 0.02 ? `${Math.min(Math.round(100 * chance), 99)}%` : "";
    const parts = [
      key !== "" && h("kbd", "", { ariaHidden: "true" }, key),
      known && swatch(known),
      h("span", "class-name", {}, name),
      h("span", "chance", {}, label !== null && label === this.proposal.earlier ? "saved" : share),
      marked && h("kbd", "", { ariaHidden: "true" }, "↵"),
    ];
    pick.replaceChildren(...parts.filter((part) => part instanceof Node));
    Object.assign(pick, { title: name, ariaCurrent: String(marked), tabIndex: this.many && !marked ? -1 : 0 });
    if (label === null) return h("div", "choice", {}, pick);
    const not = button("×", () => this.exclude(label), "quiet not");
    const ariaPressed = String(this.excluded.has(label));
    Object.assign(not, { title: `Not ${name}`, ariaLabel: `Not ${name}`, ariaPressed, tabIndex: pick.tabIndex });
    return h("div", "choice", {}, pick, not);
  }
}
