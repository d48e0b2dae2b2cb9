/** What the card gives each form of answering. */

import type { ComponentChildren } from "preact";
import type { Row, Said } from "../messages";
import type { Seen } from "../parts/seen";
import type { Draft } from "./draft";

export interface FormProps<Form> {
  row: Row;
  form: Form;
  draft: Draft;
  edit(change: Partial<Draft>): void;
  /** Saves, with the draft's note. Resolves to whether it did. */
  send(said: Said): Promise<boolean>;
  seen: Seen;
  /** Wraps what scrolls, under whatever else the row has to show. */
  body(content: ComponentChildren): ComponentChildren;
  /** Skip, undo and redo. */
  otherButtons: ComponentChildren;
}
