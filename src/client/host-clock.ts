/** A reply that took longer, as behind a large page or in a suspended tab, says little about the time. */
const QUICK_MS = 1_000;

/** Tracks the host's time. Deadlines go by it, and a device's own clock may be minutes off. */
export class HostClock {
  /** This is how far the host's clock is ahead of the device's, once that is known. */
  ahead: number | undefined;

  constructor(ahead: number | undefined) {
    this.ahead = ahead;
  }

  now(): number {
    return Date.now() + (this.ahead ?? 0);
  }

  /** Never rejects, as the connection deals with a lost reply. */
  async read(ask: () => Promise<number>): Promise<void> {
    const askedAt = Date.now();
    const time = await ask().catch(() => undefined);
    const took = Date.now() - askedAt;
    if (time === undefined || (this.ahead !== undefined && Math.abs(took) > QUICK_MS)) return;
    // The estimate runs late by the request's travel time, so that a countdown never shows more time than is left.
    this.ahead = time - askedAt;
  }
}
