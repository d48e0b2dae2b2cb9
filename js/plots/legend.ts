/** plotly's own legend would take half of so small a plot. */

import { h } from "../ui/dom";
import type { Figure, Trace } from "./messages";

const GLYPHS: Record<string, string> = { x: "✖", star: "★", "star-open": "☆", square: "", cross: "✚" };

export function legend({ data }: Figure): HTMLElement[] {
  return data
    .filter((trace) => trace.name && trace.showlegend !== false)
    .map((trace) => h("span", "", {}, swatch(trace), asText(trace.name ?? "")));
}

function swatch({ type, mode, line, marker }: Trace): HTMLElement {
  if (line && mode !== "markers") {
    const stroke = h("i", "stroke");
    stroke.style.borderTop = `2px ${{ solid: "solid", dot: "dotted" }[line.dash ?? "solid"] ?? "dashed"} ${line.color}`;
    return stroke;
  }
  const glyph = type === "bar" ? "" : (GLYPHS[marker?.symbol ?? ""] ?? "●");
  const element = h("i", glyph ? "glyph" : "patch", {}, glyph);
  if (typeof marker?.color === "string") element.style.color = marker.color;
  if (typeof marker?.opacity === "number") element.style.opacity = String(marker.opacity);
  return element;
}

/** Undoes the escaping that plotly needs. */
function asText(name: string): string {
  const characters: Record<string, string> = { lt: "<", gt: ">", amp: "&", "#36": "$" };
  return name.replace(/&(lt|gt|amp|#36);/g, (_, entity: string) => characters[entity] ?? "");
}
