/** One plotly figure that follows the size and the colours of its box. */

import { useEffect, useRef, useState } from "preact/hooks";
import type { Chart } from "../messages";
import { classes } from "../parts/controls";
import { useApp } from "../transport/context";
import type { Plotly } from "./plotly";

interface Trace {
  name?: string;
  type?: string;
  mode?: string;
  showlegend?: boolean;
  customdata?: unknown;
  hovertemplate?: string;
  hoverinfo?: string;
  line?: { color?: string; dash?: string };
  marker?: { color?: unknown; symbol?: string; opacity?: unknown };
}
type Figure = { data: Trace[]; layout: Record<string, { title?: object; visible?: boolean }> };
type Hover = { points: { customdata?: number }[] };
type Canvas = HTMLDivElement & { on?(event: string, listener: (hover: Hover) => void): void };

const CONFIG = { displayModeBar: false, typesetMath: false, showTips: false, doubleClick: false };
const CLEAR = "rgba(0,0,0,0)";
const GLYPHS: Record<string, string> = {
  x: "✖",
  star: "★",
  "star-open": "☆",
  square: "■",
  cross: "✚",
  diamond: "◆",
  "triangle-up": "▲",
  "triangle-down": "▼",
};
const ESCAPED: Record<string, string> = { lt: "<", gt: ">", amp: "&", "#36": "$" };

/** plotly's own legend would take half of so small a plot. */
export function Legend({ chart }: { chart: Chart }) {
  const named = (chart.figure as Figure).data.filter((trace) => trace.name && trace.showlegend !== false);
  return (
    <div class="vsw-legend">
      {named.map(({ name = "", type, mode, line, marker }, number) => {
        const isLine = line && mode !== "markers";
        const glyph = isLine ? (line.dash ? "┅" : "━") : type === "bar" ? "■" : (GLYPHS[marker?.symbol ?? ""] ?? "●");
        const colour = isLine ? line.color : marker?.color;
        const opacity = typeof marker?.opacity === "number" ? Math.max(marker.opacity, 0.4) : 1;
        return (
          <span key={number}>
            <i
              aria-hidden="true"
              data-glyph={glyph}
              style={{ color: typeof colour === "string" ? colour : "", opacity }}
            />
            {name.replace(/&(lt|gt|amp|#36);/g, (_, entity: string) => ESCAPED[entity] ?? "")}
          </span>
        );
      })}
    </div>
  );
}

interface PlotProps {
  plotly?: Plotly;
  chart: Chart;
  look: string;
  /** How far across and up the click was, from 0 to 1, and the `customdata` of the point under it. */
  onClick(shares: number[], id: number | undefined): void;
  onHover?(id: number | undefined): void;
}

export function Plot({ plotly, chart, look, onClick, onHover }: PlotProps) {
  const { theme } = useApp();
  const canvas = useRef<Canvas>(null);
  const hovered = useRef<number | undefined>(undefined);
  const isListening = useRef(false);
  const [[width, height], setSize] = useState<[number, number]>([0, 0]);
  const figure = chart.figure as Figure;

  useEffect(() => {
    const element = canvas.current as Canvas;
    const box = element.parentElement as HTMLElement;
    const observer = new ResizeObserver(() => setSize([box.clientWidth, box.clientHeight]));
    observer.observe(box);
    return () => {
      observer.disconnect();
      plotly?.purge(element);
    };
  }, [plotly]);

  const draw = async (element: Canvas) => {
    const { color, fontFamily: family } = getComputedStyle(element);
    const { data, layout } = structuredClone(figure);
    for (const { title } of Object.values(layout)) if (title) Object.assign(title, { font: { size: 11 }, standoff: 2 });
    // A row has its preview, which says more than plotly's coordinates.
    for (const trace of data) if (trace.customdata && !trace.hovertemplate) trace.hoverinfo = "none";
    const margin = { l: layout.yaxis?.visible === false ? 8 : 40, r: 8, t: 6, b: 16 };
    const colours = { font: { color, family, size: 10 }, paper_bgcolor: CLEAR, plot_bgcolor: CLEAR };
    const fixed = { width, height, margin, dragmode: false, showlegend: false };
    await plotly?.react(element, data, { ...layout, ...colours, ...fixed }, CONFIG);
    if (isListening.current) return;
    isListening.current = true;
    const hover = (id: number | undefined) => {
      hovered.current = id;
      onHover?.(id);
    };
    element.on?.("plotly_hover", ({ points }) => hover(points[0]?.customdata));
    element.on?.("plotly_unhover", () => hover(undefined));
  };
  useEffect(() => {
    if (!plotly || width < 50) return; // JupyterLab hides cells that are off screen
    const timer = setTimeout(() => draw(canvas.current as Canvas)); // each plot in a task of its own lets a key press in
    return () => clearTimeout(timer);
  }, [plotly, figure, width, height, theme]);

  // plotly reports only the clicks that hit a point.
  const press = ({ target, button, clientX, clientY }: PointerEvent) => {
    if (button || !(target as Element).matches(".nsewdrag")) return;
    const box = (target as Element).getBoundingClientRect();
    onClick([(clientX - box.left) / box.width, (box.bottom - clientY) / box.height], hovered.current);
  };

  return (
    <div class={classes("plot", look)} role="img" aria-label={`${chart.title}. ${chart.caption}`} onPointerDown={press}>
      <div ref={canvas} />
    </div>
  );
}
