/** The messages of listings.py, search.py, results.py, files.py and their neighbours in vswidget/ui. */

export interface ListedCell {
  text: string | null;
  picture: string | null;
}

export interface ListedRow {
  position: number;
  name: string;
  status: string | null;
  said: string;
  saidInFull: string;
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

export interface History {
  page: Page;
  groups: { name: string; rows: number }[];
  shown: string;
  hint: string;
  team: string;
}

export interface Interval {
  name: string;
  value: number | null;
  low: number;
  high: number;
}

export interface Report {
  text: string;
  intervals: Interval[];
  more: { rows: number; width: number }[];
}

export interface Filter {
  column: number;
  low: string;
  high: string;
  values: number[];
  text: string;
  missing: boolean;
  fixed?: string;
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

export interface Cut {
  threshold: number;
  matches: number;
  precision: number;
  recall: number;
}

export interface Tradeoff {
  automatic: Cut;
  cuts: Cut[];
  read: number;
  searching: boolean;
}

export interface Explanation {
  headline: string;
  sections: [string, string[]][];
}

export interface WrittenRule {
  forms: Record<string, { text: string; failed: boolean }>;
  agreement: string;
  faithful: boolean;
}

declare module "../transport/protocol" {
  interface Actions {
    "extend audit": { rows: number };
    settle: { position: number; person: number };
  }
  interface Reads {
    history: [{ show: string; text: string; page: number }, History];
    find: [{ text: string; filters: Filter[]; page: number }, Page];
    rows: [{ show: string; threshold: number | null; page: number }, Page];
    tradeoff: [Nothing, Tradeoff];
    why: [{ position: number; threshold: number | null }, Explanation];
    columns: [Nothing, string[]];
    rule: [Nothing, WrittenRule];
    "audit report": [Nothing, Report];
  }
}
