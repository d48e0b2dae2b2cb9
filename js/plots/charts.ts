/** The two live plots and their controls. */

import type { Layout } from "../transport/protocol";
import type { Store } from "../transport/store";
import { checkbox, count, h, pause, select, setOptions } from "../ui/dom";
import type { Plots } from "./messages";
import { type Click, Plot } from "./plot";
import { loadPlotly, type Plotly } from "./plotly";

export class Charts {
  private layout: Layout | null = null;
  private plots: Plots | undefined;
  private plotly: Promise<Plotly | undefined> | undefined;
  private view = { x: null as string | null, y: null as string | null, whole: false, steps: null as number | null };

  private readonly question = select("Question to plot", () => this.change({ x: null, y: null }));
  private readonly x = select("Horizontal axis", () => this.change({ x: this.x.value, y: null }));
  private readonly y = select("Vertical axis", () => this.change({ x: this.x.value, y: this.y.value }));
  private readonly whole = checkbox("Whole table", false, (whole) => this.change({ whole }));
  private readonly caption = h("div", "muted caption");
  private readonly moment = h("span", "muted moment", {}, "now");
  private readonly slider = h("input", "grow", {
    type: "range",
    min: "0",
    max: "0",
    ariaLabel: "Show the hypotheses at an earlier answer",
    oninput: () => this.change({ steps: this.slider.valueAsNumber }),
  });
  private readonly hypotheses: Plot;
  private readonly shrinkage: Plot;
  private readonly blind = h("div", "empty", { hidden: true }, "The plots are hidden during the audit.");
  private readonly boxes: HTMLElement;
  readonly element: HTMLElement;

  constructor(
    private readonly store: Store,
    signal: AbortSignal,
  ) {
    this.hypotheses = new Plot("hypotheses", signal, (click) => this.openNearest(click));
    this.shrinkage = new Plot("shrinkage", signal, ({ id }) => this.change({ steps: id ?? null }));
    const line = (title: string, ...rest: HTMLElement[]) => h("div", "line", {}, h("strong", "", {}, title), ...rest);
    this.boxes = h(
      "div",
      "stack",
      {},
      h(
        "div",
        "box",
        {},
        line("Hypotheses", this.question, this.x, this.y, this.whole),
        this.hypotheses.element,
        this.caption,
      ),
      h("div", "box", {}, line("Version space", this.slider, this.moment), this.shrinkage.element),
    );
    this.element = h("div", "charts", {}, this.boxes, this.blind);
    store.onscreen.push((screen, layout) => {
      this.view.steps = null;
      this.boxes.hidden = screen.row?.reason === "audit";
      this.blind.hidden = !this.boxes.hidden;
      if (layout === this.layout) return;
      this.layout = layout;
      this.view.x = this.view.y = null;
      setOptions(
        this.question,
        layout.plotted.map(({ wording }, number) => [String(number), wording]),
      );
      this.question.hidden = layout.plotted.length < 2;
    });
  }

  async refresh(): Promise<void> {
    if (this.boxes.hidden) return;
    const screen = this.store.screen;
    const parameters = { position: screen?.row?.position ?? null, question: Number(this.question.value), ...this.view };
    const plots = await this.store.read("plots", parameters, (error) => this.caption.replaceChildren(error));
    if (!plots) return;
    this.plots = plots;
    this.plotly ??= loadPlotly(this.store.kernel);
    const plotly = await this.plotly;
    const current = () => this.plots === plots && this.store.screen === screen && !this.store.status.busy;
    if (!plotly) this.plotly = undefined;
    if (!plotly || !current()) return;
    this.showControls(plots);
    await this.hypotheses.draw(
      plotly,
      plots.hypotheses,
      `Hypotheses over ${plots.axes.join(" and ")}. ${plots.caption}`,
    );
    await pause(0); // lets a key press in
    if (current()) await this.shrinkage.draw(plotly, plots.shrinkage, "The volume left, answer by answer");
  }

  redraw(): void {
    void this.hypotheses.redraw();
    void this.shrinkage.redraw();
  }

  private change(view: Partial<typeof this.view>): void {
    Object.assign(this.view, view);
    void this.refresh();
  }

  private showControls({ axes, caption, ranges, steps, answers }: Plots): void {
    const columns = this.layout?.plotted[Number(this.question.value)]?.columns ?? [];
    const upright = columns.filter(({ name, numeric }) => numeric && name !== axes[0]);
    const options = (prefix: string, group: typeof columns) =>
      group.map(({ name }): [string, string] => [name, `${prefix}: ${name}`]);
    setOptions(this.x, options("x", columns), axes[0]);
    setOptions(this.y, options("y", upright), axes[1]);
    this.x.hidden = columns.length === axes.length;
    this.y.hidden = axes.length < 2 || upright.length < 2;
    this.whole.hidden = !ranges.length;
    this.caption.textContent = caption;
    const shown = this.view.steps ?? steps;
    this.slider.max = String(steps);
    this.slider.valueAsNumber = shown;
    this.moment.textContent = this.slider.ariaValueText = shown < steps ? `after ${count(answers, "answer")}` : "now";
  }

  private openNearest({ shares, id }: Click): void {
    const point = (this.plots?.ranges ?? []).map(([low, high], axis) => ({
      name: this.plots?.axes[axis],
      value: low + (shares[axis] ?? 0) * (high - low),
      width: high - low,
    }));
    if (id !== undefined) void this.store.act("open", { position: id });
    else if (point.length) void this.store.act("open nearest", { point });
  }
}
