/** The messages of vswidget/ui/setup, which explains them. */

import type { Filter } from "../messages";

export interface DraftQuestion {
  wording: string;
  automatic: boolean;
  continues: string[];
  keeps: boolean;
  columns: number[];
  mustFail: boolean;
}

export interface DraftClass {
  name: string;
  continues: number[];
}

export interface Draft {
  goal: string;
  recall: string;
  pointing: boolean;
  questions: DraftQuestion[];
  combine: string;
  columns: number[];
  classes: DraftClass[];
  limits: Filter[];
  about: string;
  embed: boolean;
  model: string;
  who: string;
  method: string;
  loss: string;
  budget: string;
  seed: string;
  show: number[];
  kinds: Record<number, string>;
}

export interface Description {
  draft: Draft;
  columns: string[];
  rich: boolean;
}

export interface Outlook {
  python: string;
  wordings: string[];
  rows: string;
  changed: boolean;
  note: string;
  problem: string;
}

export interface ColumnKind {
  column: number;
  kind: string;
  choices: string[];
  note: string;
}

declare module "../../transport/protocol" {
  interface Actions {
    "set up": { draft: Draft };
    revisit: { question: string };
  }
  interface Reads {
    setup: [Nothing, Description];
    outlook: [{ draft: Draft }, Outlook];
    kinds: [{ text: string }, { columns: ColumnKind[]; more: number }];
  }
}
