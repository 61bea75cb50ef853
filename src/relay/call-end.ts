import type { Bus } from "./bus.ts";
import { type Envelope, encodeEnvelope, type Kind, nodeTopic } from "./envelope.ts";
import { costOf, type RelayLimits } from "./limits.ts";
import type { Metrics } from "./metrics.ts";
import type { Peer } from "./peer.ts";

export type CallServices = { bus: Bus; limits: RelayLimits; metrics: Metrics };

/**
 * An end is one socket of a call: the device's or the host's. The other may be on any node. A socket is read only while
 * the other's reader is less than a window behind, so a stalled reader holds no more than that, here or in Redis.
 */
export class CallEnd {
  readonly peer: Peer;
  readonly #services: CallServices;
  #other: string | undefined;
  /** This many bytes were forwarded, and not yet taken by the other end's reader. */
  #ahead = 0;
  /** This many bytes were taken by this reader, and not yet credited to the other end. */
  #taken = 0;
  #silentSweeps = 0;

  constructor(peer: Peer, services: CallServices) {
    this.peer = peer;
    this.#services = services;
  }

  /** Returns the id of the other end, once the call is answered. */
  get other(): string | undefined {
    return this.#other;
  }

  join(other: string): void {
    this.#other = other;
    this.peer.clearDeadline();
  }

  forward(frame: Buffer): void {
    const { limits, metrics } = this.#services;
    metrics.frames++;
    metrics.bytes += frame.length;
    this.#ahead += costOf(frame);
    if (this.#ahead >= limits.windowBytes) this.peer.hold(true);
    this.sendToOther("frame", frame);
  }

  receive({ kind, body }: Envelope): void {
    this.#silentSweeps = 0;
    if (kind === "leave") this.peer.hangUp("peerLeft");
    else if (kind === "frame") this.#deliver(body);
    else if (kind === "credit") {
      this.#ahead -= Number(body.toString());
      this.peer.hold(this.#ahead >= this.#services.limits.windowBytes);
    }
  }

  /** A node that dies sends no `leave`, so a silent end is closed after three sweeps. */
  sweep(): void {
    if (this.#silentSweeps++ >= 3) this.peer.hangUp("peerLeft");
    else this.#credit();
  }

  sendToOther(kind: Kind, body?: Buffer | string): void {
    if (!this.#other) return;
    this.#services.bus.send(nodeTopic(this.#other), encodeEnvelope(kind, this.#other, body), this.#otherIsGone);
  }

  readonly #otherIsGone = (): void => this.peer.hangUp("peerLeft");

  #deliver(frame: Buffer): void {
    const cost = costOf(frame);
    this.peer.send(frame, () => {
      this.#taken += cost;
      if (this.#taken >= this.#services.limits.windowBytes / 8) this.#credit();
    });
  }

  #credit(): void {
    const taken = this.#taken;
    this.#taken = 0;
    if (!this.peer.ended) this.sendToOther("credit", String(taken));
  }
}
