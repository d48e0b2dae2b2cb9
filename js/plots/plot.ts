/** One plotly figure that follows the size and the colours of its box. */

import { debounced, h } from "../ui/dom";
import { legend } from "./legend";
import type { Figure } from "./messages";
import type { Plotly } from "./plotly";

/** A click: how far across and up the plot it was, from 0 to 1, and the `customdata` of the point under it. */
export interface Click {
  shares: number[];
  id: number | undefined;
}

type Hover = { points: { customdata?: number }[]; event: MouseEvent };
type Canvas = HTMLDivElement & { on?(event: string, listener: (hover: Hover) => void): void };

const CONFIG = { displayModeBar: false, typesetMath: false, showTips: false, doubleClick: false };
const CLEAR = "rgba(0,0,0,0)";

export class Plot {
  private readonly canvas: Canvas = h("div");
  readonly legend = h("div", "legend");
  readonly element: HTMLElement;
  onhover = (_id: number | undefined, _onLeft: boolean) => {};
  private drawn?: { plotly: Plotly; figure: Figure };
  private listening = false;
  private hovered: number | undefined;

  constructor(
    classes: string,
    signal: AbortSignal,
    private readonly onclick: (click: Click) => void,
  ) {
    this.element = h(
      "div",
      `plot ${classes}`,
      { role: "img", onpointerdown: (event) => this.press(event) },
      this.canvas,
    );
    const observer = new ResizeObserver(debounced(() => signal.aborted || this.redraw(), 100));
    observer.observe(this.element);
    signal.addEventListener("abort", () => {
      observer.disconnect();
      this.drawn?.plotly.purge(this.canvas);
    });
  }

  draw(plotly: Plotly, figure: Figure, description: string): Promise<void> {
    this.drawn = { plotly, figure };
    this.element.ariaLabel = description;
    this.legend.replaceChildren(...legend(figure));
    this.hover(undefined);
    return this.redraw();
  }

  async redraw(): Promise<void> {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!this.drawn || width < 50) return; // JupyterLab hides cells that are off screen
    const { color, fontFamily: family } = getComputedStyle(this.element);
    const { data, layout } = structuredClone(this.drawn.figure);
    for (const { title } of Object.values(layout) as { title?: object }[]) {
      if (title) Object.assign(title, { font: { size: 11 }, standoff: 2 });
    }
    // A row has its preview, which says more than plotly's coordinates.
    for (const trace of data) if (trace.customdata && !trace.hovertemplate) trace.hoverinfo = "none";
    const margin = { l: 40, r: "yaxis2" in layout ? 40 : 8, t: 6, b: 30 };
    const look = { font: { color, family, size: 10 }, paper_bgcolor: CLEAR, plot_bgcolor: CLEAR, margin };
    const fixed = { width, height, dragmode: false, showlegend: false };
    await this.drawn.plotly.react(this.canvas, data, { ...layout, ...look, ...fixed }, CONFIG);
    if (this.listening) return;
    this.listening = true;
    this.canvas.on?.("plotly_hover", ({ points, event }) => {
      const { left, right } = this.element.getBoundingClientRect();
      this.hover(points[0]?.customdata, event.clientX < (left + right) / 2);
    });
    this.canvas.on?.("plotly_unhover", () => this.hover(undefined));
  }

  private hover(id: number | undefined, onLeft = false): void {
    this.hovered = id;
    this.onhover(id, onLeft);
  }

  /** plotly reports only the clicks that hit a point. */
  private press({ target, button, clientX, clientY }: PointerEvent): void {
    if (button || !(target as Element).matches(".nsewdrag")) return;
    const { left, bottom, width, height } = (target as Element).getBoundingClientRect();
    this.onclick({ shares: [(clientX - left) / width, (bottom - clientY) / height], id: this.hovered });
  }
}
