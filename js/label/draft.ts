/** What the user has set on one row, and not yet sent. */

import type { Said } from "../messages";

export interface Draft {
  /** The answers that were set by hand. */
  own: Record<string, boolean | null>;
  /** The columns pointed at. Those in one group decide only together. */
  because: string[][];
  note: string;
}

export const draftOf = (earlier: Said | null): Draft => ({
  own: {},
  because: earlier?.because ?? [],
  note: earlier?.note ?? "",
});

/** Pointing at a cell again takes it back. With `joined`, it goes together with the one before. */
export function pointed(because: string[][], column: string, joined: boolean): string[][] {
  if (because.flat().includes(column)) {
    return because.map((group) => group.filter((other) => other !== column)).filter((group) => group.length);
  }
  const last = because.at(-1);
  return joined && last ? [...because.slice(0, -1), [...last, column]] : [...because, [column]];
}

export const areTogether = (because: string[][]) => because.length === 1 && because.flat().length > 1;

export function regrouped(because: string[][]): string[][] {
  const columns = because.flat();
  return areTogether(because) || columns.length < 2 ? columns.map((column) => [column]) : [columns];
}
