/** The messages of listings.py, results.py and setup.py in vswidget/ui. */

import type { Answer } from "../transport/protocol";

export interface ListedRow {
  position: number;
  name: string;
  status: "match" | "no match" | "unsure" | "skipped" | null;
  said: Answer[] | null;
  note: string;
  cells: (string | null)[];
}

export interface Page {
  columns: string[];
  noteHeading: string;
  rows: ListedRow[];
  first: number;
  page: number;
  total: number;
  choices?: [number, string][] | null;
}

export interface DraftQuestion {
  wording: string;
  continues: string | null;
  columns: number[];
  mustFail: boolean;
}

export interface Draft {
  questions: DraftQuestion[];
  combine: string;
}

export interface Rule {
  forms: Record<string, string>;
  agreement: number;
  faithful: boolean;
}

declare module "../transport/protocol" {
  interface Actions {
    "set up": Draft;
  }
  interface Reads {
    history: [{ page: number }, Page];
    find: [{ page: number }, Page];
    rows: [{ page: number }, Page];
    columns: [Nothing, string[]];
    rule: [Nothing, Rule];
    "audit report": [Nothing, string];
    export: [{ path: string; replace: boolean }, { written: boolean }];
    setup: [Nothing, Draft & { columns: string[] }];
    python: [Draft, string];
  }
}
