/** What the user has set on one row, and not yet sent. */

import type { Answer } from "../transport/protocol";

export class Draft {
  /** The toggles that were set by hand, by question. */
  readonly own = new Map<number, Answer>();
  /** The cells pointed at. Those in one group decide only together. */
  because: number[][];

  /** `earlier` are the reasons of the answer that the row already has. */
  constructor(private readonly earlier: number[][] = []) {
    this.because = structuredClone(earlier);
  }

  /** The cells pointed at are no longer those of the earlier answer. */
  get repointed(): boolean {
    return JSON.stringify(this.because) !== JSON.stringify(this.earlier);
  }

  get pointed(): number[] {
    return this.because.flat();
  }

  get together(): boolean {
    return this.because.length === 1 && this.pointed.length > 1;
  }

  set together(on: boolean) {
    this.because = on ? [this.pointed].filter((group) => group.length) : this.pointed.map((column) => [column]);
  }

  /** Pointing at a cell again takes it back. With `joined`, it goes together with the one before. */
  point(column: number, joined: boolean): void {
    const last = this.because.at(-1);
    if (this.pointed.includes(column)) {
      this.because = this.because.map((group) => group.filter((other) => other !== column));
      this.because = this.because.filter((group) => group.length);
    } else if (joined && last) last.push(column);
    else this.because.push([column]);
  }

  /** The toggles set by hand, over the proposed ones. */
  over(proposed: Answer[]): Answer[] {
    return proposed.map((answer, number) => (this.own.has(number) ? (this.own.get(number) as Answer) : answer));
  }
}
