const WINDOW_BYTES = { least: 8_192, first: 16_384, most: 2 ** 20 };
/** Stream data may make a round trip take twice as long as on an idle link, and this much more. */
const SLACK_MS = 15;
const RECEIPTS_PER_WINDOW = 4;

/**
 * Limits the stream data that is under way on one connection. Whatever was sent waits in the kernel, a relay or a modem,
 * where no message can overtake it. So the window grows only while receipts come back about as fast as they ever have.
 */
export class LinkWindow {
  #bytes = WINDOW_BYTES.first;
  #fastestMs = Number.POSITIVE_INFINITY;
  readonly #awaited: { bytes: number; sentAt: number }[] = [];
  #awaitedBytes = 0;
  /** This much was sent since a receipt was last asked for. Keystrokes and their echoes seldom need one. */
  #unasked = 0;
  #wasFull = false;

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
    this.#awaited.push({ bytes: this.#unasked, sentAt: performance.now() });
    this.#awaitedBytes += this.#unasked;
    this.#unasked = 0;
    this.#wasFull ||= this.isFull;
    return true;
  }

  takeReceipt(): void {
    const { bytes = 0, sentAt } = this.#awaited.shift() ?? {};
    if (sentAt === undefined) return;
    const tookMs = performance.now() - sentAt;
    this.#fastestMs = Math.min(this.#fastestMs, tookMs);
    if (tookMs > 2 * this.#fastestMs + SLACK_MS) this.#bytes = Math.max(WINDOW_BYTES.least, this.#bytes - bytes / 2);
    // A trickle proves nothing about the link.
    else if (this.#wasFull) this.#bytes = Math.min(WINDOW_BYTES.most, this.#bytes + bytes / 2);
    this.#awaitedBytes -= bytes;
    if (!this.#awaited.length) this.#wasFull = false;
  }
}
