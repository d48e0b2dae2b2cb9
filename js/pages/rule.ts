/** The rule, to read or to copy. */

import type { Store } from "../transport/store";
import { copyButton, h, select, setOptions } from "../ui/dom";
import type { WrittenRule } from "./messages";

const WORKING = "Working…";
const PATIENCE = 400; // milliseconds for which the last rule stays, so that a quick one does not flicker

export class RuleBox {
  private expiry = 0;
  private rule: WrittenRule | undefined;
  private readonly text = h("code", "code rule", { tabIndex: 0 }, WORKING);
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
    // It stays so: shrinking on blur would move the button that is being clicked.
    this.text.onfocus = () => this.text.classList.add("vsw-tall");
  }

  async refresh(): Promise<void> {
    this.text.ariaBusy = "true";
    clearTimeout(this.expiry);
    this.expiry = window.setTimeout(() => this.forget(), PATIENCE);
    const rule = await this.store.read("rule", {}, (text) =>
      this.receive({ forms: { Readable: { text, failed: true } }, agreement: "", faithful: true }),
    );
    if (rule) this.receive(rule);
  }

  private receive(rule: WrittenRule): void {
    clearTimeout(this.expiry);
    this.rule = rule;
    const names = Object.keys(rule.forms).map((name): [string, string] => [name, name]);
    setOptions(this.form, names);
    this.text.ariaBusy = "false";
    this.show();
  }

  private forget(): void {
    this.rule = undefined;
    this.text.textContent = WORKING;
    this.agreement.textContent = "";
    this.copy.disabled = true;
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
