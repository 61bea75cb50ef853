/** `ping` must resolve on any reply, even an error. */
export type Watched = { isBusy(): boolean; ping(): Promise<unknown>; frozen(): void };

/**
 * Tells a frozen agent from a quiet one, since a turn may rightly be silent for hours. After one period of silence it is
 * pinged, and after a second it is frozen.
 */
export class Watchdog {
  readonly #timer: NodeJS.Timeout;
  #silentPeriods = 0;

  constructor(periodMs: number, { isBusy, ping, frozen }: Watched) {
    this.#timer = setInterval(() => {
      this.#silentPeriods = isBusy() ? this.#silentPeriods + 1 : 0;
      if (this.#silentPeriods === 2) void ping();
      if (this.#silentPeriods === 3) frozen();
    }, periodMs).unref();
  }

  heard(): void {
    this.#silentPeriods = 0;
  }

  stop(): void {
    clearInterval(this.#timer);
  }
}
