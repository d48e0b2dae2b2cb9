/** The messages of vswidget/ui/class_card.py, which explains them. */

import type { Page } from "../../pages/messages";

export interface ClassLabel {
  name: string;
  colour: string | null;
}

export interface ClassProposal {
  classes: ClassLabel[];
  chances: number[];
  earlier: number | null;
  excluded: number[];
  conflict: string;
}

export interface RowClass {
  position: number;
  label: number | null;
  excluded: number[];
}

export interface SurePage {
  label: number | null;
  offered: number[];
  page: Page;
}

declare module "../../transport/protocol" {
  interface Actions {
    classify: { rows: RowClass[] };
    "classify as new": { position: number; name: string };
  }
  interface Reads {
    "expect class": [{ position: number; labels: number[] }, boolean];
    "sure rows": [{ start: number }, SurePage];
  }
}
