/** The screen that Python last sent, and the requests that change it or read more. */

import type { Actions, Reads, Screen } from "../messages";
import type { Kernel, Reply } from "./kernel";

export interface Status {
  screen?: Screen;
  /** An action is on its way. No other is taken meanwhile, as it would be meant for a screen that is gone. */
  busy: boolean;
  silent: boolean;
  error: string;
  /** The last action may not have been saved. */
  unsaved: boolean;
}

/** Milliseconds between asking again for work that runs in the background, at first and at most. */
const POLLING = [20, 400] as const;

export class Store {
  status: Status = { busy: false, silent: false, error: "", unsaved: false };
  onchange = (_status: Status) => {};
  private refreshing = false;
  private outdated = false;

  constructor(readonly kernel: Kernel) {
    kernel.onsilence = () => this.set({ silent: true });
    kernel.onmessage = (reply) => this.receive(reply);
  }

  /** Resolves to whether it was done. */
  async act<Kind extends keyof Actions>(kind: Kind, parameters: Actions[Kind]): Promise<boolean> {
    const { busy, silent, screen } = this.status;
    if (busy || silent || !screen) return false;
    this.set({ busy: true });
    const { error = "", unsaved, lost } = await this.kernel.request(kind, parameters, screen.stamp);
    this.set({ busy: false, error, unsaved: Boolean(unsaved || lost) });
    if (this.outdated) void this.refresh();
    return !error && !lost;
  }

  /** Asks again while the result is being worked out. Resolves to nothing if it is no longer wanted. */
  async read<Kind extends keyof Reads>(
    kind: Kind,
    parameters: Reads[Kind]["arguments"],
    wanted = () => true,
  ): Promise<NonNullable<Reads[Kind]["result"]> | undefined> {
    for (let wait: number = POLLING[0]; wanted(); wait = Math.min(1.5 * wait, POLLING[1])) {
      const { result, error, lost } = await this.kernel.request(kind, parameters);
      if (lost || !wanted()) break;
      if (error) throw new Error(error);
      if (result !== null) return result as NonNullable<Reads[Kind]["result"]>;
      await new Promise((resolve) => setTimeout(resolve, wait));
    }
    return undefined;
  }

  async refresh(): Promise<void> {
    this.outdated = this.refreshing || this.status.busy;
    if (this.outdated) return;
    this.refreshing = true;
    const { error } = await this.kernel.request("screen");
    this.refreshing = false;
    if (error) this.set({ error });
    if (this.outdated) await this.refresh();
  }

  set(change: Partial<Status>): void {
    this.status = { ...this.status, ...change };
    this.onchange(this.status);
  }

  private receive({ result, changed }: Reply): void {
    const isScreen = typeof result === "object" && result !== null && "stamp" in result;
    if (isScreen) this.set({ screen: result as Screen, silent: false });
    else if (this.status.silent) this.set({ silent: false });
    if (changed) void this.refresh();
  }
}
