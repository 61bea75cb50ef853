export const DEFAULT_LIMITS = {
  /** One node holds this many sockets. A host takes one, and a connected device two. */
  connections: 20_000,
  perAddress: 200,
  /** One address may open a burst of `perAddress` sockets, and then this many a second. */
  opensPerSecond: 10,
  /** A socket that sends more than this is read more slowly. */
  bytesPerSecond: 10_000_000,
  /** A sender may be this far ahead of its reader, in each direction. */
  windowBytes: 262_144,
  /** A host has this long to register, a device to send its first frame, and the host to answer that frame. */
  openingMs: 5_000,
  /** Pings are this far apart. A socket that is silent for two of them is closed. */
  sweepMs: 20_000,
};

export type RelayLimits = typeof DEFAULT_LIMITS;

/** A registration, or a channel's first frame, may be this large. */
export const OPENING_BYTES = 1_000;

/** A frame costs memory and time however small it is. */
export function costOf(frame: Uint8Array): number {
  return frame.length + 256;
}

/** A bucket starts full. */
export class TokenBucket {
  readonly #burst: number;
  readonly #perSecond: number;
  #left: number;
  #at = performance.now();

  constructor(burst: number, perSecond: number) {
    this.#burst = burst;
    this.#perSecond = perSecond;
    this.#left = burst;
  }

  get left(): number {
    const now = performance.now();
    this.#left = Math.min(this.#burst, this.#left + ((now - this.#at) / 1000) * this.#perSecond);
    this.#at = now;
    return this.#left;
  }

  /** Takes tokens even if too few are left, and returns the milliseconds until the debt is paid off. */
  spend(amount: number): number {
    this.#left = this.left - amount;
    return Math.max(0, (-this.#left / this.#perSecond) * 1000);
  }
}
