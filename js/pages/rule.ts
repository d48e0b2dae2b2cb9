/** The rule, to read or to copy. */

import type { Store } from "../transport/store";
import { copyButton, h, select, setOptions } from "../ui/dom";
import type { WrittenRule } from "./messages";

export class RuleBox {
  private rule: WrittenRule | undefined;
  private readonly text = h("code", "code rule", { tabIndex: 0 }, "Working…");
  private readonly agreement = h("span", "muted");
  private readonly form = select("Form of the rule", () => this.show(), [["Readable", "Readable"]]);
  private readonly copy = copyButton(this.text);
  readonly element = h(
    "div",
    "box",
    {},
    h("div", "line", {}, h("strong", "", {}, "Rule"), this.form, this.copy),
    this.text,
    this.agreement,
  );

  constructor(private readonly store: Store) {
    this.form.classList.add("vsw-grow");
  }

  async refresh(): Promise<void> {
    this.text.ariaBusy = "true";
    const rule = await this.store.read("rule", {}, (text) =>
      this.receive({ forms: { Readable: { text, failed: true } }, agreement: "", faithful: true }),
    );
    if (rule) this.receive(rule);
  }

  private receive(rule: WrittenRule): void {
    this.rule = rule;
    const names = Object.keys(rule.forms).map((name): [string, string] => [name, name]);
    setOptions(this.form, names);
    this.text.ariaBusy = "false";
    this.show();
  }

  private show(): void {
    const form = this.rule?.forms[this.form.value];
    if (!this.rule || !form) return;
    const { agreement, faithful } = this.rule;
    this.text.textContent = form.text;
    this.text.classList.toggle("vsw-missing", form.failed);
    this.copy.disabled = form.failed;
    this.agreement.classList.toggle("vsw-alarm", !faithful);
    this.agreement.textContent = agreement;
  }
}
