/** A way of answering a row. The card builds one for each layout, and does the rest: heading, Skip, Undo and Redo. */

import type { Layout, Row } from "../transport/protocol";
import type { Store } from "../transport/store";
import type { Offers } from "../ui/offers";

/** A key, and what it does. */
export type Keys = [string, string][];

export interface Form {
  /** The heading of a row that has no title. */
  readonly prompt: string;
  /** The row's cells. They scroll. */
  readonly cells: HTMLElement;
  /** Stays in view, between the cells and the buttons. */
  readonly foot: HTMLElement;
  readonly buttons: HTMLButtonElement[];
  readonly keys: Keys;
  /** It needs the whole width, so the plots go below. */
  readonly crowded?: boolean;
  /** The text of the button that asks for a likely row. */
  readonly likely?: string;
  /** Letters are typed into a filter, so Skip and Undo move to the arrows. */
  readonly takesLetters?: boolean;
  show(row: Row): void;
  /** `key` is in lower case if it is a letter. True if the key was used up. */
  press(key: string, event: KeyboardEvent): boolean;
}

export interface Host {
  store: Store;
  offers: Offers;
  /** The box in which the cells scroll. */
  scroller: HTMLElement;
  /** Sends an answer for the row on screen, unless it comes too soon to be a response to that row. */
  send(act: (position: number) => unknown): void;
}

export type FormMaker = (host: Host, layout: Layout) => Form;
