/** The messages of vswidget/ui. */

export type Answer = boolean | null;
export type Nothing = Record<string, never>;

/** The parameters of each kind of action. Each page adds its own, with `declare module`. */
export interface Actions {
  answer: { position: number; answers: Answer[]; label: Answer };
  mark: { position: number; label: boolean };
  skip: { position: number };
  undo: Nothing;
  redo: Nothing;
  open: { position: number | null };
  want: { want: "different" | "likely" };
  extend: Nothing;
  audit: { on: boolean };
  "start over": Nothing;
  dismiss: Nothing;
}

/** The parameters and the result of each kind of read. */
export interface Reads {
  consider: [{ position: number; answers: Answer[]; guesses: number[] }, { label: Answer }];
  progress: [Nothing, Progress];
}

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
