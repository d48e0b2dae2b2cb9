/** The messages of vswidget/ui/messages.py, which explains them. */

export type Answer = boolean | null;
export type Nothing = Record<string, never>;

/** The parameters of each kind of action. Each page adds its own, with `declare module`. */
export interface Actions {
  answer: { position: number; answers: Answer[]; label: Answer; because: number[][] };
  mark: { position: number; label: boolean };
  skip: { position: number };
  undo: Nothing;
  redo: Nothing;
  open: { position: number | null };
  want: { want: "different" | "likely" };
  extend: Nothing;
  audit: { on: boolean };
  "start over": Nothing;
  "take back": Nothing;
  "switch job": { id: string | null };
  adopt: { path: string };
  "accept question": { columns: number[] };
  dismiss: { text: string };
}

/** The parameters and the result of each kind of read. */
export interface Reads {
  consider: [{ position: number; answers: Answer[]; guesses: number[]; because: number[][] }, { label: Answer }];
  job: [Nothing, Notice[]];
  suggestions: [Nothing, Notice[]];
  summary: [Nothing, Summary];
}

export interface Offer {
  text: string;
  kind?: keyof Actions;
  arguments?: Actions[keyof Actions];
  tab?: string;
  key?: string;
  confirm?: string;
}

export interface Notice {
  text: string;
  offers: Offer[];
}

export interface Pause {
  title: string;
  text: string;
  offers: Offer[];
}

export interface ColumnLayout {
  name: string;
  letters: number | null;
  histogram: number[] | null;
  modelled: boolean;
}

export interface QuestionLayout {
  wording: string;
  columns: number[];
  hidden: number;
}

export interface Layout {
  form: string;
  pointing: boolean;
  columns: ColumnLayout[];
  hidden: number;
  questions: QuestionLayout[];
  path: string | null;
}

export interface Cell {
  text: string | null;
  at?: number;
  share?: number;
  link?: boolean;
  picture?: string;
  pieces?: [string, number][];
}

export interface ShownCell extends Cell {
  name: string;
}

export interface Row {
  position: number;
  name: string;
  title: string;
  reason: string;
  why: string;
  /** It was opened by the user or the audit, in place of the next row. */
  aside: boolean;
  /** Nothing may hint at the answer. */
  blind: boolean;
  shown: ShownCell[];
  html: { markup?: string; failure?: string } | null;
  cells: Cell[];
  asked: unknown;
}

export interface Proposal {
  answers: Answer[];
  guessed: boolean;
  label: Answer;
  guesses: number[];
  because: number[][];
  conflicts: string[];
}

export interface Screen {
  stamp: number;
  revision: number;
  edition: number;
  layout: Layout | null;
  answers: number;
  notices: Notice[];
  canUndo: boolean;
  canRedo: boolean;
  audit: { size: number; remaining: number } | null;
  row: Row | null;
  pause: Pause | null;
}

export interface Summary {
  outlook: string;
  state: "learning" | "limited" | "exact";
  caption: string;
  advice: string;
  offers: Offer[];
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
