/** Every option of the job. Edits gather in a draft, and take effect together. */

import type { Store } from "../../transport/store";
import { button, copyButton, debounced, h } from "../../ui/dom";
import { Filters } from "../filter";
import { ClassEditor } from "./classes";
import { columnKinds } from "./columns";
import { section } from "./fields";
import type { Description, Draft } from "./messages";
import { optionsView } from "./options";
import { QuestionEditor } from "./questions";

export class Setup {
  private edition = -1;
  private draft: Draft | undefined;
  private questions: QuestionEditor | undefined;
  private classes: ClassEditor | undefined;
  private readonly look = debounced(() => this.showOutlook());
  private readonly limits: Filters;
  private readonly inside = h("span", "muted", { role: "status" });
  private readonly main = h("div", "stack");
  private readonly options = h("div", "box");
  private readonly python = h("code", "code python", { tabIndex: 0 });
  private readonly note = h("span", "grow", { role: "status" });
  private readonly discard = button("Discard changes", () => this.load().then(() => this.apply.focus()));
  private readonly apply: HTMLButtonElement;
  readonly element: HTMLElement;

  constructor(
    private readonly store: Store,
    private readonly toLabel: () => void,
  ) {
    this.limits = new Filters(store, "values to limit", "Add a limit…", () => this.changed());
    this.apply = button(
      "Apply and label",
      async () => this.draft && (await store.act("set up", { draft: this.draft })) && toLabel(),
      "primary",
    );
    const title = h("div", "line", {}, h("strong", "grow", {}, "The same in Python"), copyButton(this.python));
    const side = h("div", "side", {}, this.options, h("div", "box", {}, title, this.python));
    const footer = h("div", "line applying", {}, this.note, this.discard, this.apply);
    this.element = h("div", "setup", {}, h("div", "page split", {}, this.main, side), footer);
  }

  refresh(): void {
    if (this.edition !== this.store.screen?.edition) void this.load();
  }

  private async load(): Promise<void> {
    const edition = this.store.screen?.edition ?? -1;
    const description = await this.store.read("setup", {});
    if (!description) return;
    this.edition = edition;
    this.draw(description);
    this.changed();
  }

  private draw({ draft, columns, rich }: Description): void {
    const changed = () => this.changed();
    const revisit = async (question: string) => (await this.store.act("revisit", { question })) && this.toLabel();
    this.draft = draft;
    this.questions = new QuestionEditor(draft, columns, changed, revisit);
    this.classes = new ClassEditor(draft, columns, changed);
    this.limits.reset(columns, draft.limits);
    const adder = h("div", "line", {}, this.limits.adder, this.inside);
    this.main.replaceChildren(
      this.questions.element,
      this.classes.element,
      section(
        "Limits",
        "A row outside them is never asked, never matches and has no class.",
        this.limits.element,
        adder,
      ),
      columnKinds(this.store, draft, columns, changed),
    );
    this.options.replaceChildren(optionsView(draft, rich, changed));
  }

  private changed(): void {
    if (!this.draft || !this.questions || !this.classes) return;
    this.draft.limits = this.limits.items;
    this.classes.element.hidden = this.draft.goal !== "classes";
    this.questions.element.hidden = this.draft.goal === "classes";
    this.look();
  }

  private async showOutlook(): Promise<void> {
    const outlook = this.draft && (await this.store.read("outlook", { draft: this.draft }));
    if (!outlook) return;
    const { python, wordings, rows, changed, note, problem } = outlook;
    this.questions?.show(wordings, changed);
    this.python.textContent = python || this.python.textContent;
    this.python.ariaBusy = String(!python);
    this.inside.textContent = rows;
    this.discard.disabled = !changed;
    this.note.className = `vsw-grow ${problem ? "vsw-alarm" : "vsw-muted"}`;
    this.note.textContent = problem || note;
  }
}
