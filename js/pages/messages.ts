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
