/** A range, some values or a text that one column must have. Find and the limits in Set-up share it. */

import type { Store } from "../transport/store";
import { button, checkbox, debounced, h, select, setOptions, textInput } from "../ui/dom";
import type { Filter, Offer } from "./messages";

type Source = "values" | "values to limit";

export class Filters {
  items: Filter[] = [];
  private names: string[] = [];
  private readonly drawn = new Map<Filter, HTMLElement>();
  readonly adder: HTMLSelectElement;
  readonly element = h("div", "filters");

  constructor(
    private readonly store: Store,
    private readonly source: Source,
    private readonly invitation: string,
    private readonly onchange: () => void,
  ) {
    this.adder = select(invitation, async () => {
      const column = Number(this.adder.value);
      this.adder.value = "";
      if (!this.items.some((filter) => filter.column === column)) {
        await this.add({ column, low: "", high: "", values: [], text: "", missing: false });
      }
      const filter = this.items.find((filter) => filter.column === column);
      if (filter) this.drawn.get(filter)?.querySelector("input")?.focus();
    });
    this.adder.classList.add("vsw-adder");
  }

  reset(names: string[], filters: Filter[] = []): void {
    this.names = names;
    this.items = [];
    this.drawn.clear();
    this.element.replaceChildren();
    const options = names.map((name, column): [string, string] => [String(column), name]);
    setOptions(this.adder, [["", this.invitation], ...options], "");
    for (const filter of filters) void this.add(filter);
  }

  private async add(filter: Filter): Promise<void> {
    const name = this.names[filter.column] ?? "";
    const controls = h("div", "line grow");
    const remove = button("Remove", () => {
      this.items = this.items.filter((other) => other !== filter);
      this.adder.focus();
      line.remove();
      this.onchange();
    });
    remove.classList.add("vsw-quiet");
    const line = h("div", "filter", { role: "group", ariaLabel: name }, h("strong", "", {}, name), controls, remove);
    this.items.push(filter);
    this.drawn.set(filter, this.element.appendChild(line));
    if (filter.fixed) return controls.append(h("code", "", {}, filter.fixed));
    const offer = await this.offer(filter, "");
    if (!offer) return;
    const missing = checkbox(`missing (${offer.missing.toLocaleString("en")})`, filter.missing, (checked) => {
      filter.missing = checked;
      this.onchange();
    });
    const [first, ...rest] = this.controls(filter, offer);
    controls.append(first ?? "", ...(offer.control === "range" ? [...rest, missing] : [missing, ...rest]));
    missing.hidden = !offer.missing && !filter.missing;
    this.onchange();
  }

  private controls(filter: Filter, offer: Offer): HTMLElement[] {
    const changed = debounced(this.onchange, 400);
    const typed = (part: "low" | "high" | "text", label: string, hint = label) => {
      const input = textInput(label, () => {
        filter[part] = input.value;
        changed();
      });
      return Object.assign(input, { value: filter[part], placeholder: hint });
    };
    const unlimitable = h("span", "muted", {}, "Only numbers, dates and categories can be limited.");
    if (offer.control === "text") return [this.source === "values" ? typed("text", "contains") : unlimitable];
    if (offer.control === "range") {
      return [typed("low", "from", offer.ends[0]), h("span", "muted", {}, "to"), typed("high", "to", offer.ends[1])];
    }
    const chips = h("div", "chips values");
    const show = ({ values, more }: Offer) => {
      const boxes = values.map(({ code, name, rows }) => {
        const box = checkbox(name, filter.values.includes(code), (checked) => {
          filter.values = checked ? [...filter.values, code] : filter.values.filter((other) => other !== code);
          this.onchange();
        });
        box.append(h("span", "muted", { ariaHidden: "true" }, rows.toLocaleString("en")));
        return box;
      });
      const note = more
        ? `and ${more.toLocaleString("en")} more: search for them`
        : values.length
          ? ""
          : "No such value";
      chips.replaceChildren(...boxes, h("span", "muted", {}, note));
    };
    const search = textInput(
      "Search the values",
      debounced(async () => {
        const text = search.value;
        const narrowed = await this.offer(filter, text);
        if (narrowed && text === search.value) show(narrowed);
      }),
    );
    search.hidden = offer.values.length < 12;
    show(offer);
    return [search, chips];
  }

  /** Not `store.read`, in which a second filter's request would overtake the first's. */
  private async offer({ column, values }: Filter, text: string): Promise<Offer | undefined> {
    const reply = await this.store.kernel.request(this.source, { column, text, chosen: values });
    if (reply.error) this.store.report({ error: reply.error });
    return reply.result as Offer | undefined;
  }
}
