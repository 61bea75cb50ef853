import type { WebSocket } from "ws";
import { HANG_UP, type HangUp } from "../channel/hang-ups.ts";
import { costOf, type RelayLimits, TokenBucket } from "./limits.ts";
import type { Metrics } from "./metrics.ts";

export type PeerListener = { message(data: Buffer, isBinary: boolean): void; closed(): void };

/** Wraps one socket, and applies what all kinds share: the rate limit, the opening deadline and the liveness check. */
export class Peer {
  listener: PeerListener | undefined;
  readonly #socket: WebSocket;
  readonly #limits: RelayLimits;
  readonly #metrics: Metrics;
  readonly #rate: TokenBucket;
  #deadline: NodeJS.Timeout | undefined;
  #throttle: NodeJS.Timeout | undefined;
  #held = false;
  #silentSweeps = 0;
  #ended = false;

  constructor(socket: WebSocket, limits: RelayLimits, metrics: Metrics) {
    this.#socket = socket;
    this.#limits = limits;
    this.#metrics = metrics;
    this.#rate = new TokenBucket(limits.bytesPerSecond, limits.bytesPerSecond);
    socket.on("message", (data: Buffer, isBinary) => {
      this.#noteReceived(data);
      if (!this.#ended) this.listener?.message(data, isBinary);
    });
    socket.on("ping", (data) => {
      this.#noteReceived(data);
      // A pong is owed only for the latest ping, so none need pile up behind a stalled reader.
      if (!socket.bufferedAmount) socket.pong(data);
    });
    socket.on("pong", (data) => this.#noteReceived(data));
    socket.on("error", () => this.hangUp("malformed"));
    socket.on("close", () => this.#end());
  }

  get ended(): boolean {
    return this.#ended;
  }

  get buffered(): number {
    return this.#socket.bufferedAmount;
  }

  /** `sent` runs once the data has left this process. */
  send(data: Buffer | string, sent?: () => void): void {
    this.#socket.send(data, sent);
  }

  /** Hangs up unless the deadline is cleared or started again in time. */
  startDeadline(): void {
    this.clearDeadline();
    this.#deadline = setTimeout(() => this.hangUp("tooSlow"), this.#limits.openingMs);
  }

  clearDeadline(): void {
    clearTimeout(this.#deadline);
    this.#deadline = undefined;
  }

  /** A held socket is not read, so what it sends stays in the network and in the sender's memory. */
  hold(held: boolean): void {
    this.#held = held;
    this.#updateReading();
  }

  sweep(): void {
    if (this.#silentSweeps++ >= 2) this.hangUp("tooSlow");
    else this.#socket.ping();
  }

  hangUp(reason: HangUp): void {
    if (this.#ended) return;
    this.#metrics.hungUp(reason);
    this.#socket.close(HANG_UP[reason]);
    this.#end();
  }

  #noteReceived(data: Buffer): void {
    this.#silentSweeps = 0;
    const waitMs = this.#rate.spend(costOf(data));
    if (!waitMs || this.#throttle || this.#ended) return;
    this.#throttle = setTimeout(() => {
      this.#throttle = undefined;
      this.#updateReading();
    }, waitMs);
    this.#updateReading();
  }

  #updateReading(): void {
    // A socket that has ended is still read, for its half of the closing handshake.
    if (!this.#ended && (this.#held || this.#throttle)) this.#socket.pause();
    else if (this.#socket.isPaused) this.#socket.resume();
  }

  #end(): void {
    if (this.#ended) return;
    this.#ended = true;
    this.clearDeadline();
    clearTimeout(this.#throttle);
    this.#updateReading();
    this.listener?.closed();
  }
}
