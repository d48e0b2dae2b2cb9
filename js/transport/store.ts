/** The one copy of what is on screen, and the only way to change it. */

import { pause } from "../ui/dom";
import type { Kernel } from "./kernel";
import type { Actions, Layout, Reads, Reply, Screen } from "./protocol";

/** Milliseconds before asking again for work in the background: about what the quickest of it takes. */
const POLL = 50;

export interface Status {
  busy: boolean;
  silent: boolean;
  unsaved: boolean;
  error: string;
}

export class Store {
  screen: Screen | null = null;
  layout: Layout | null = null;
  readonly status: Status = { busy: false, silent: false, unsaved: false, error: "" };
  readonly onscreen: ((screen: Screen, layout: Layout) => void)[] = [];
  readonly onstatus: ((status: Status) => void)[] = [];
  private readonly latest = new Map<string, object>();
  private refreshing = false;
  private outdated = false;

  constructor(
    readonly kernel: Kernel,
    readonly signal: AbortSignal,
    /** Runs each showing of a new screen. */
    private readonly around = (change: () => void) => change(),
  ) {
    kernel.onmessage = (reply) => this.receive(reply);
    kernel.onsilence = () => this.report({ silent: true });
    kernel.ondisconnect = () => {
      this.report({ silent: true });
      // The same event announces a reconnection. If that is what it was, this gets an answer.
      void kernel.request("screen");
    };
  }

  async refresh(): Promise<void> {
    this.outdated = true;
    if (this.refreshing) return;
    this.refreshing = true;
    while (this.outdated) {
      this.outdated = false;
      const reply = await this.kernel.request("screen", {}, { edition: this.screen?.edition });
      if (reply.error) this.report({ error: reply.error });
    }
    this.refreshing = false;
  }

  /** One action at a time, tagged with the screen that it was meant for. True if it was carried out. */
  async act<Kind extends keyof Actions>(kind: Kind, parameters: Actions[Kind]): Promise<boolean> {
    if (!this.screen || this.status.busy || this.status.silent) return false;
    this.latest.clear();
    this.report({ busy: true });
    const { stamp, edition } = this.screen;
    const reply = await this.kernel.request(kind, parameters, { stamp, edition });
    this.report({ busy: false, error: reply.error ?? "", unsaved: reply.unsaved ?? false });
    return reply.error === undefined;
  }

  /** Undefined if it failed or a newer read of the same kind overtook it. The kernel says null for "not yet". */
  async read<Kind extends keyof Reads>(kind: Kind, parameters: Reads[Kind][0], fail?: (error: string) => void) {
    this.latest.set(kind, parameters);
    const wanted = () => this.latest.get(kind) === parameters && !this.signal.aborted;
    for (let tries = 1; wanted(); tries++) {
      const reply = await this.kernel.request(kind, parameters);
      if (!wanted()) break;
      if (reply.error) (fail ?? ((error) => this.report({ error })))(reply.error);
      if (reply.result !== null) return reply.result as Reads[Kind][1] | undefined;
      await pause(Math.min(POLL * Math.sqrt(tries), 10 * POLL));
    }
    return undefined;
  }

  report(change: Partial<Status>): void {
    Object.assign(this.status, change);
    for (const listener of this.onstatus) listener(this.status);
  }

  private receive(reply: Reply): void {
    if (this.status.silent) this.report({ silent: false });
    const screen = reply.screen;
    const lacksLayout = screen && !screen.layout && screen.edition !== this.screen?.edition;
    if (reply.changed || lacksLayout) void this.refresh();
    if (!screen || lacksLayout) return;
    if (screen.edition !== this.screen?.edition) this.layout = screen.layout;
    this.screen = screen;
    this.around(() => {
      for (const listener of this.onscreen) listener(screen, this.layout as Layout);
    });
  }
}

/** Runs `action` after the browser has painted, so that it cannot hold up what is already in the page. */
export function afterPaint(action: () => void): void {
  requestAnimationFrame(() => setTimeout(action));
}
