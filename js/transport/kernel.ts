/** Requests to the kernel, and noticing when it has gone. */

import { uniqueId } from "../ui/dom";
import type { Reply } from "./protocol";

export interface Model {
  send(content: object): void;
  on(event: string, listener: (...values: never[]) => void): void;
  off(event: string, listener: (...values: never[]) => void): void;
}

/** Milliseconds of silence before the user is told: several times the slowest ordinary answer. */
const PATIENCE = 4000;

export class Kernel {
  /** Called for every message, also the replies to other views of the same widget. */
  onmessage = (_reply: Reply) => {};
  onsilence = () => {};
  ondisconnect = () => {};
  private readonly waiting = new Map<string, (reply: Reply) => void>();
  private timer = 0;

  constructor(
    private readonly model: Model,
    signal: AbortSignal,
  ) {
    const listeners = {
      "msg:custom": (reply: Reply, buffers: DataView[]) => this.receive({ ...reply, buffers }),
      "comm:close": () => this.disconnected(),
      comm_live_update: () => this.disconnected(),
    };
    for (const [event, listener] of Object.entries(listeners)) {
      model.on(event, listener);
      signal.addEventListener("abort", () => model.off(event, listener));
    }
    signal.addEventListener("abort", () => this.abandon());
  }

  request(kind: string, parameters: object = {}, envelope: object = {}): Promise<Reply> {
    const id = uniqueId();
    return new Promise((resolve) => {
      if (!this.waiting.size) this.watch();
      this.waiting.set(id, resolve);
      try {
        this.model.send({ id, kind, arguments: parameters, ...envelope });
      } catch {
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

  private disconnected(): void {
    this.abandon();
    this.ondisconnect();
  }

  private abandon(): void {
    clearTimeout(this.timer);
    for (const resolve of this.waiting.values()) resolve({ error: "" });
    this.waiting.clear();
  }
}
