/** The two live plots. */

import type { Layout } from "../transport/protocol";
import type { Store } from "../transport/store";
import { h, pause } from "../ui/dom";
import { Controls } from "./controls";
import type { Plots } from "./messages";
import { type Click, Plot } from "./plot";
import { loadPlotly, type Plotly } from "./plotly";

const BLIND = "This plot is hidden, so that the model cannot sway your answer to this row.";

export class Charts {
  private layout: Layout | null = null;
  private plots: Plots | undefined;
  private plotly: Promise<Plotly | undefined> | undefined;
  private hovered: number | undefined;

  private readonly controls = new Controls(() => this.refresh());
  private readonly caption = h("div", "muted caption");
  private readonly preview = h("div", "preview", { hidden: true });
  private readonly blind = h("div", "empty", { hidden: true }, BLIND);
  private readonly hints: HTMLElement;
  private readonly upper: Plot;
  private readonly lower: Plot;
  readonly element: HTMLElement;

  constructor(
    private readonly store: Store,
    signal: AbortSignal,
  ) {
    const { controls } = this;
    this.upper = new Plot("hypotheses", signal, (click) => this.openNearest(click));
    this.lower = new Plot("shrinkage", signal, ({ id }) => controls.rewind(id ?? null));
    this.upper.onhover = (position, onLeft) => this.showPreview(position, onLeft);
    this.hints = h(
      "div",
      "upper",
      {},
      controls.upper,
      this.upper.legend,
      this.upper.element,
      this.caption,
      this.preview,
    );
    this.element = h(
      "div",
      "plots",
      { ariaBusy: "true" },
      this.hints,
      this.blind,
      h("div", "lower", {}, controls.lower, this.lower.legend, this.lower.element),
      h("div", "updating", {}, "Updating…"),
    );
    store.onscreen.push((screen, layout) => {
      this.element.ariaBusy = "true";
      this.hints.hidden = screen.row?.blind ?? false;
      this.blind.hidden = !this.hints.hidden;
      controls.choice.steps = null;
      if (layout !== this.layout) controls.forget();
      this.layout = layout;
    });
  }

  async refresh(): Promise<void> {
    this.element.ariaBusy = "true";
    const screen = this.store.screen;
    const parameters = {
      position: screen?.row && !screen.row.blind ? screen.row.position : null,
      ...this.controls.choice,
    };
    const plots = await this.store.read("plots", parameters, (error) => this.caption.replaceChildren(error));
    if (!plots) return;
    this.plots = plots;
    this.plotly ??= loadPlotly(this.store.kernel);
    const plotly = await this.plotly;
    const current = () => this.plots === plots && this.store.screen === screen && !this.store.status.busy;
    if (!plotly) this.plotly = undefined;
    if (!plotly || !current()) return;
    const { upper, lower, axes } = plots;
    this.controls.show(plots);
    this.element.classList.toggle("vsw-searching", plots.searching);
    this.caption.textContent = this.caption.title = upper.caption;
    this.controls.lower.title = lower.caption;
    await this.upper.draw(plotly, upper.figure, `${upper.title} over ${axes.join(" and ")}. ${upper.caption}`);
    await pause(0); // lets a key press in
    if (!current()) return;
    await this.lower.draw(plotly, lower.figure, `${lower.title}. ${lower.caption}`);
    if (current()) this.element.ariaBusy = "false";
  }

  redraw(): void {
    void this.upper.redraw();
    void this.lower.redraw();
  }

  private openNearest({ shares, id }: Click): void {
    if (this.element.ariaBusy === "true") return;
    const point = (this.plots?.ranges ?? []).map(([low, high], axis) => ({
      name: this.plots?.axes[axis] ?? "",
      low,
      high,
      share: shares[axis] ?? 0,
    }));
    if (id !== undefined) void this.store.act("open", { position: id });
    else if (point.length) void this.store.act("open nearest", { point });
  }

  /** It covers the other half of the plot, so that the point under the mouse stays in sight. */
  private async showPreview(position: number | undefined, onLeft: boolean): Promise<void> {
    this.hovered = position;
    this.preview.hidden = true;
    const row = position === undefined ? undefined : await this.store.read("preview", { position });
    if (!row || this.hovered !== position) return;
    const picture = row.picture !== null && h("img", "", { src: row.picture, alt: "" });
    const words = h("div", "", {}, h("strong", "", {}, row.name), "\n", row.text);
    this.preview.replaceChildren(...(picture ? [picture, words] : [words]));
    this.preview.classList.toggle("vsw-right", onLeft);
    this.preview.hidden = false;
  }
}
