/** The messages of vswidget/ui/charts.py. */

export interface Trace {
  type?: string;
  mode?: string;
  name?: string;
  showlegend?: boolean;
  customdata?: number[];
  hovertemplate?: string;
  hoverinfo?: string;
  line?: { color?: string; dash?: string };
  marker?: { color?: unknown; opacity?: unknown; symbol?: string };
}

export interface Figure {
  data: Trace[];
  layout: Record<string, unknown>;
}

export interface Chart {
  figure: Figure;
  title: string;
  caption: string;
}

/** What the user has chosen. The kernel fills in each null. */
export interface Choice {
  question: number | null;
  x: string | null;
  y: string | null;
  view: string | null;
  whole: boolean;
  steps: number | null;
}

export interface Plots {
  upper: Chart;
  lower: Chart;
  questions: string[];
  question: number;
  columns: { name: string; numeric: boolean }[];
  axes: string[];
  views: string[];
  ranges: [number, number][];
  steps: number;
  answers: number;
  searching: boolean;
}

export interface Preview {
  name: string;
  text: string;
  picture: string | null;
}

export interface Place {
  name: string;
  low: number;
  high: number;
  share: number;
}

declare module "../transport/protocol" {
  interface Actions {
    "open nearest": { point: Place[] };
  }
  interface Reads {
    plots: [Choice & { position: number | null }, Plots];
    preview: [{ position: number }, Preview];
  }
}
