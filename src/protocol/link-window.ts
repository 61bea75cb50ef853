const WINDOW_BYTES = { least: 8_192, first: 16_384, most: 2 ** 20 };
/** Stream data may make a round trip take twice as long as on an idle link, and this much more. */
const SLACK_MS = 15;
/** A browser's clock is coarse, and may say that no time has passed. */
const SHORTEST_MS = 0.1;
const RECEIPTS_PER_WINDOW = 4;

/**
 * Limits the stream data that is under way on one connection. Whatever was sent waits in the kernel, a relay or a modem,
 * where no message can overtake it. So the window grows only while receipts come back about as fast as they ever have.
 */
export class LinkWindow {
  #bytes = WINDOW_BYTES.first;
  #fastestMs = Number.POSITIVE_INFINITY;
  readonly #awaited: { bytes: number; underWay: number; sentAt: number }[] = [];
  #awaitedBytes = 0;
  /** This much was sent since a receipt was last asked for. Keystrokes and their echoes seldom need one. */
  #unasked = 0;

  get isFull(): boolean {
    return this.#awaitedBytes >= this.#bytes;
  }

  /** A slow link gets small packets, as a message may have to wait for one. */
  get packetBytes(): number {
    return Math.ceil(this.#bytes / RECEIPTS_PER_WINDOW);
  }

  /** Counts a packet, and returns whether it must ask for a receipt. */
  send(bytes: number): boolean {
    this.#unasked += bytes;
    if (this.#unasked < this.packetBytes) return false;
    this.#awaitedBytes += this.#unasked;
    this.#awaited.push({ bytes: this.#unasked, underWay: this.#awaitedBytes, sentAt: performance.now() });
    this.#unasked = 0;
    return true;
  }

  takeReceipt(): void {
    const awaited = this.#awaited.shift();
    if (!awaited) return;
    const { bytes, underWay, sentAt } = awaited;
    const tookMs = Math.max(performance.now() - sentAt, SHORTEST_MS);
    this.#fastestMs = Math.min(this.#fastestMs, tookMs);
    this.#awaitedBytes -= bytes;
    // At the rate that this receipt shows, that much gets through in the time allowed.
    const fitting = (underWay / tookMs) * (2 * this.#fastestMs + SLACK_MS);
    // One receipt moves the window only a little, as the other end may just have been busy.
    const stepped = clamp(fitting, this.#bytes - bytes / 2, this.#bytes + bytes / 2);
    this.#bytes = clamp(stepped, WINDOW_BYTES.least, WINDOW_BYTES.most);
  }
}

function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}
