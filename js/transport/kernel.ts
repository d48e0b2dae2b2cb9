/** Requests to Python, and noticing when it has gone. */

/** A notebook's widget model, or the server's socket dressed as one. */
export interface Model {
  send(content: object): void;
  on(event: string, listener: (...values: never[]) => void): void;
  off(event: string, listener: (...values: never[]) => void): void;
}

export interface Reply {
  id?: string;
  result?: unknown;
  error?: string;
  unsaved?: boolean;
  /** Unasked: the session has changed. */
  changed?: boolean;
  /** The connection went before the reply came. */
  lost?: boolean;
  buffers?: DataView[];
}

/** Milliseconds of silence before the user is told: several times the slowest ordinary answer. */
const PATIENCE = 4000;

export const uniqueId = () => Math.random().toString(36).slice(2);

export class Kernel {
  /** Called for every message, also the replies to other views of the same widget. */
  onmessage = (_reply: Reply) => {};
  onsilence = () => {};
  private readonly waiting = new Map<string, (reply: Reply) => void>();
  private timer = 0;

  constructor(
    private readonly model: Model,
    signal: AbortSignal,
  ) {
    const disconnected = () => {
      this.abandon();
      this.onsilence();
    };
    const listeners = {
      "msg:custom": (reply: Reply, buffers: DataView[]) => this.receive({ ...reply, buffers }),
      "comm:close": disconnected,
      comm_live_update: disconnected,
    };
    for (const [event, listener] of Object.entries(listeners)) {
      model.on(event, listener);
      signal.addEventListener("abort", () => model.off(event, listener));
    }
    signal.addEventListener("abort", () => this.abandon());
  }

  request(kind: string, parameters: object = {}, stamp?: number): Promise<Reply> {
    const id = uniqueId();
    return new Promise((resolve) => {
      if (!this.waiting.size) this.watch();
      this.waiting.set(id, resolve);
      try {
        this.model.send({ id, kind, arguments: parameters, stamp });
      } catch {
        this.abandon();
        this.onsilence();
      }
    });
  }

  private receive(reply: Reply): void {
    const resolve = this.waiting.get(reply.id ?? "");
    this.waiting.delete(reply.id ?? "");
    clearTimeout(this.timer);
    if (this.waiting.size) this.watch();
    this.onmessage(reply);
    resolve?.(reply);
  }

  private watch(): void {
    this.timer = setTimeout(() => this.onsilence(), PATIENCE);
  }

  private abandon(): void {
    clearTimeout(this.timer);
    for (const resolve of this.waiting.values()) resolve({ lost: true });
    this.waiting.clear();
  }
}
