/** The messages of listings.py, search.py, results.py, files.py and setup.py in vswidget/ui. */

import type { Answer } from "../transport/protocol";

export interface ListedCell {
  text: string | null;
  picture: string | null;
}

export interface ListedRow {
  position: number;
  name: string;
  status: string | null;
  said: [string, Answer][];
  notes: string[];
  cells: ListedCell[];
}

export interface Page {
  notes: string[];
  columns: string[];
  rows: ListedRow[];
  first: number;
  page: number;
  total: number;
}

export interface Filter {
  column: number;
  low: string;
  high: string;
  values: number[];
  text: string;
  missing: boolean;
}

export interface Offer {
  control: "range" | "values" | "text";
  ends: string[];
  values: { code: number; name: string; rows: number }[];
  more: number;
  missing: number;
}

export interface Order {
  what: "table" | "model";
  name: string;
  to: "new file" | "existing file" | "browser";
  threshold: number | null;
}

export interface Written {
  outcome: "exists" | "written";
  name: string;
  content: string | null;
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
    history: [{ show: string; text: string; page: number }, Page];
    find: [{ text: string; filters: Filter[]; page: number }, Page];
    rows: [{ show: string; page: number }, Page];
    columns: [Nothing, string[]];
    rule: [Nothing, Rule];
    "audit report": [Nothing, string];
    setup: [Nothing, Draft & { columns: string[] }];
    python: [Draft, string];
  }
}
