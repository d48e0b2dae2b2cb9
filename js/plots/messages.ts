/** The messages of vswidget/ui/charts.py. */

export interface Figure {
  data: object[];
  layout: Record<string, unknown>;
}

export interface Plots {
  hypotheses: Figure;
  caption: string;
  axes: string[];
  ranges: [number, number][];
  shrinkage: Figure;
  steps: number;
  answers: number;
}

export interface View {
  x: string | null;
  y: string | null;
  whole: boolean;
  steps: number | null;
}

declare module "../transport/protocol" {
  interface Actions {
    "open nearest": { point: { name: string | undefined; value: number; width: number }[] };
  }
  interface Reads {
    plots: [View & { position: number | null; question: number }, Plots];
  }
}
