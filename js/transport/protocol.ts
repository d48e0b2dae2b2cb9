/** The messages of vswidget/ui. */

export type Answer = boolean | null;
export type Logic = number | ["all" | "any" | "not", Logic[]];

export interface ColumnLayout {
  name: string;
  histogram: number[] | null;
}

export interface QuestionLayout {
  wording: string;
  columns: ColumnLayout[];
  hidden: number;
}

export interface Layout {
  questions: QuestionLayout[];
  plotted: { wording: string; columns: { name: string; numeric: boolean }[] }[];
  combine: Logic;
  path: string | null;
}

export interface Cell {
  text: string | null;
  at?: number;
  share?: number;
}

export interface ShownCell {
  name: string;
  text: string | null;
  kind: "text" | "link" | "image";
}

export interface Row {
  position: number;
  name: string;
  title: string;
  reason: string;
  why: string;
  /** It was opened by the user or the audit, in place of the next row. */
  aside: boolean;
  shown: ShownCell[];
  html: { markup?: string; failure?: string } | null;
  cells: Cell[][];
  said: Answer[] | null;
  saidLabel: Answer;
  guesses: number[];
  conflicts: string[];
}

export interface Screen {
  stamp: number;
  revision: number;
  edition: number;
  layout: Layout | null;
  answers: number;
  resumed: number;
  notices: string[];
  warnings: string[];
  canUndo: boolean;
  canRedo: boolean;
  canExtend: boolean;
  needsSetup: boolean;
  audit: { size: number; remaining: number } | null;
  row: Row | null;
}

export interface Progress {
  matches: number;
  matches_range: [number, number];
  in_doubt: number;
  done: boolean;
  advice: string;
}

export interface Reply {
  id?: string;
  result?: unknown;
  screen?: Screen;
  error?: string;
  unsaved?: boolean;
  /** Sent unasked when Python code has changed the session. */
  changed?: boolean;
  buffers?: DataView[];
}
