import { LIMITS } from "../../protocol/limits.ts";
import type { Notifications } from "../../protocol/methods.ts";
import type { Wire } from "../../protocol/wire.ts";

/** Notifications go out singly while they are this far apart on average, which is faster than a model writes. */
const GAP_MS = 4;
/** This many may come at once, as when a turn begins. */
const BURST = 50;
/** Beyond a burst, notifications are gathered for one frame of a screen, or until they are this long. */
const BATCH = { ms: 16, chars: 64_000 };

type Replacer = (key: string, value: unknown) => unknown;

/** An event is serialised once, for all the subscribers that get it whole. */
const serialised = new WeakMap<object, string>();

/**
 * Sends all messages of one connection, in order. Encrypting and writing a message costs much the same however
 * short it is, so a flood of notifications goes out in JSON-RPC batches.
 */
export class SendBuffer {
  readonly #wire: Wire;
  readonly #replacer: Replacer | undefined;
  #held: string[] = [];
  #heldChars = 0;
  #timer: NodeJS.Timeout | undefined;
  #allowance = BURST;
  #countedAt = performance.now();

  constructor(wire: Wire, replacer?: Replacer) {
    this.#wire = wire;
    this.#replacer = replacer;
  }

  notify<Name extends keyof Notifications>(method: Name, params: Notifications[Name]): void {
    const shared = "event" in params ? params.event : params;
    const known = this.#replacer ? undefined : serialised;
    const text = known?.get(shared) ?? JSON.stringify({ jsonrpc: "2.0", method, params }, this.#replacer);
    known?.set(shared, text);
    this.#held.push(text);
    this.#heldChars += text.length;
    if (!this.#isFlooded() || this.#heldChars >= BATCH.chars) this.#flush();
    else this.#timer ??= setTimeout(() => this.#flush(), BATCH.ms);
  }

  /** A reply never waits, and never overtakes the events of its command. */
  reply(response: unknown): void {
    this.#flush();
    this.#send(JSON.stringify(response, this.#replacer));
  }

  #flush(): void {
    const held = this.#held;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#held = [];
    this.#heldChars = 0;
    if (held.length) this.#send(held.length === 1 ? held.join() : `[${held.join()}]`);
  }

  #isFlooded(): boolean {
    const now = performance.now();
    const allowance = Math.min(BURST, this.#allowance + (now - this.#countedAt) / GAP_MS);
    this.#allowance = Math.max(-BURST, allowance - 1);
    this.#countedAt = now;
    return this.#allowance < 0;
  }

  #send(message: string): void {
    // A slow reader catches up when it reconnects, and holds no memory here meanwhile.
    if (this.#wire.backlog() > LIMITS.backlogBytes) this.#wire.close();
    else this.#wire.send(message);
  }
}
