/** One plotly figure that follows the size and the colours of its box. */

import { debounced, h } from "./dom";
import type { Plotly } from "./plotly";
import type { Figure } from "./protocol";

interface Axis {
  range: [unknown, unknown];
  d2l(value: unknown): number;
}

export interface Point {
  x: unknown;
  y: unknown;
  xaxis: Axis;
  yaxis: Axis;
  customdata?: number;
}

type Canvas = HTMLDivElement & { on?(event: string, listener: (click: { points: Point[] }) => void): void };

const CONFIG = { displayModeBar: false, typesetMath: false, showTips: false, doubleClick: false };

export class Plot {
  private readonly canvas: Canvas = h("div");
  readonly element: HTMLElement;
  private drawn?: { plotly: Plotly; figure: Figure };
  private listening = false;

  constructor(
    classes: string,
    signal: AbortSignal,
    private readonly onclick: (point: Point) => void,
  ) {
    this.element = h("div", `plot ${classes}`, { role: "img" }, this.canvas);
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
    return this.redraw();
  }

  async redraw(): Promise<void> {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!this.drawn || width < 50) return; // JupyterLab hides cells that are off screen
    const { color, fontFamily: family } = getComputedStyle(this.element);
    const { data, layout } = structuredClone(this.drawn.figure);
    const margin = { l: 48, r: "yaxis2" in layout ? 48 : 8, t: layout.showlegend ? 24 : 8, b: 36 };
    const clear = "rgba(0,0,0,0)";
    const look = { font: { color, family, size: 11 }, paper_bgcolor: clear, plot_bgcolor: clear, margin };
    await this.drawn.plotly.react(this.canvas, data, { ...layout, ...look, width, height, dragmode: false }, CONFIG);
    if (!this.listening) this.canvas.on?.("plotly_click", ({ points }) => points[0] && this.onclick(points[0]));
    this.listening = true;
  }
}

/** How far along its axis a clicked value is, from 0 to 1. */
export function along(axis: Axis, value: unknown): number {
  const [low, high] = axis.range.map((end) => axis.d2l(end)) as [number, number];
  return (axis.d2l(value) - low) / (high - low);
}
