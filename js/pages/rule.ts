/** The rule, to read or to copy. */

import type { Store } from "../transport/store";
import { copyButton, h, select } from "../ui/dom";
import type { Rule } from "./messages";

export class RuleBox {
  private rule: Rule | undefined;
  private readonly text = h("code", "code rule", {}, "Working…");
  private readonly agreement = h("span", "muted grow");
  private readonly form = select("Form of the rule", () => this.show(), [
    ["text", "Readable"],
    ["pandas", "pandas"],
    ["SQL", "SQL"],
  ]);
  readonly element = h(
    "div",
    "box",
    {},
    h("div", "line", {}, h("strong", "", {}, "Rule"), this.agreement, this.form, copyButton(this.text)),
    this.text,
  );

  constructor(private readonly store: Store) {}

  async refresh(): Promise<void> {
    this.text.ariaBusy = "true";
    this.rule = (await this.store.read("rule", {}, (error) => this.text.replaceChildren(error))) ?? this.rule;
    this.show();
  }

  private show(): void {
    if (!this.rule) return;
    const { forms, agreement, faithful } = this.rule;
    this.text.ariaBusy = "false";
    this.text.textContent = forms[this.form.value] ?? "";
    this.agreement.textContent = `${faithful ? "agrees" : "only roughly agrees"} with the model (F = ${agreement.toFixed(2)})`;
  }
}
