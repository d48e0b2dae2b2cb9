/** plotly.js, fetched from the kernel once for each page. */

import type { Kernel } from "../transport/kernel";

export interface Plotly {
  react(element: HTMLElement, data: object[], layout: object, config: object): Promise<unknown>;
  purge(element: HTMLElement): void;
}

const shared = globalThis as { vswidgetPlotly?: Promise<Plotly>; Plotly?: unknown };

let ownWay: (() => Promise<Plotly>) | undefined;

/** For a host that does not get it from a kernel. */
export function loadPlotlyWith(load: () => Promise<Plotly>): void {
  ownWay = load;
}

export async function loadPlotly(kernel: Kernel): Promise<Plotly | undefined> {
  shared.vswidgetPlotly ??= ownWay?.();
  if (!shared.vswidgetPlotly) {
    // Only the import is shared: a request to one widget's kernel may never be answered.
    const zipped = (await kernel.request("plotly")).buffers?.[0];
    if (zipped) shared.vswidgetPlotly ??= importScript(zipped);
  }
  return shared.vswidgetPlotly;
}

async function importScript(zipped: DataView): Promise<Plotly> {
  const script = await new Response(
    new Blob([zipped as BlobPart]).stream().pipeThrough(new DecompressionStream("gzip")),
  ).blob();
  const parts = ["const module = {exports: {}}; let define;\n", script, "\nexport default module.exports;"];
  const address = URL.createObjectURL(new Blob(parts, { type: "text/javascript" }));
  const hosts = shared.Plotly;
  try {
    return (await import(address)).default;
  } finally {
    URL.revokeObjectURL(address);
    shared.Plotly = hosts;
  }
}
