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
