/** The classes, and the columns that tell them apart. Each class remembers those whose rows it takes. */

import { button, h } from "../../ui/dom";
import { columnPicker, menu, section, typed } from "./fields";
import type { Draft, DraftClass } from "./messages";

export class ClassEditor {
  private readonly list = h("div", "classlist");
  private readonly add: HTMLButtonElement;
  readonly element: HTMLElement;

  constructor(
    private readonly draft: Draft,
    names: string[],
    private readonly onchange: () => void,
  ) {
    this.add = button("Add a class", () => {
      this.change([...draft.classes, { name: "", continues: [] }]);
      this.list.lastElementChild?.querySelector("input")?.focus();
    });
    const picker = columnPicker(names, draft.columns, (columns) => {
      draft.columns = columns;
      onchange();
    });
    this.element = h(
      "div",
      "stack",
      {},
      section("Classes", "You can also name them as they turn up.", this.list, h("div", "line", {}, this.add)),
      section("Columns to learn from", "With none chosen, all are used.", picker),
    );
    this.draw();
  }

  private change(classes: DraftClass[]): void {
    this.draft.classes = classes;
    this.add.focus();
    this.draw();
    this.onchange();
  }

  private draw(): void {
    this.list.replaceChildren(...this.draft.classes.map((item) => this.view(item)));
  }

  /** A saved class may have rows, so it can be merged but not removed. */
  private view(item: DraftClass): HTMLElement {
    const rename = (value: string) => {
      item.name = value.trim();
      this.onchange();
    };
    const others = this.draft.classes.filter((other) => other !== item);
    const choices = others.map((other, number): [number, string] => [number, other.name || "the new class"]);
    const merge = menu("Merge into…", choices, (number) => {
      others[number]?.continues.push(...item.continues);
      this.change(others);
    });
    const remove = button("Remove", () => this.change(others), "quiet");
    const name = typed("Name of the class", item.name, rename, "grow");
    return h("div", "line", { role: "group", ariaLabel: item.name }, name, item.continues.length ? merge : remove);
  }
}
