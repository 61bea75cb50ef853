import { randomBytes } from "node:crypto";
import { ROUTE_BYTES } from "../channel/handshake.ts";
import { callId } from "../channel/registration.ts";
import { CallEnd, type CallServices } from "./call-end.ts";
import {
  decodeEnvelope,
  type Envelope,
  encodeEnvelope,
  hostTopic,
  ID_CHARS,
  NODE_CHARS,
  nodeTopic,
} from "./envelope.ts";
import { OPENING_BYTES } from "./limits.ts";
import type { Peer } from "./peer.ts";

/** Holds this node's ends of calls, and joins a device's socket to the one on which its host answers. */
export class Calls {
  readonly #services: CallServices;
  readonly #node = randomBytes(NODE_CHARS / 2).toString("hex");
  readonly #ends = new Map<string, CallEnd>();

  constructor(services: CallServices) {
    this.#services = services;
  }

  get size(): number {
    return this.#ends.size;
  }

  listen(): Promise<void> {
    return this.#services.bus.subscribe(nodeTopic(this.#node), (message) => this.#receive(decodeEnvelope(message)));
  }

  acceptDevice(peer: Peer): void {
    let hasCalled = false;
    peer.startDeadline();
    const id = this.#add(peer, (opening) => {
      if (hasCalled || opening.length <= ROUTE_BYTES || opening.length > OPENING_BYTES) return peer.hangUp("malformed");
      hasCalled = true;
      peer.startDeadline();
      const topic = hostTopic(opening.subarray(0, ROUTE_BYTES));
      const { bus } = this.#services;
      bus.send(topic, encodeEnvelope("ring", id, opening), () => peer.hangUp(bus.up ? "hostAway" : "busy"));
    });
  }

  /** Only the host was told `call`. Until the device's node confirms it, this end is not read and may time out. */
  acceptAnswer(peer: Peer, call: string | undefined): void {
    const parsed = callId.safeParse(call);
    if (!parsed.success) {
      peer.hangUp("malformed");
      return;
    }
    peer.startDeadline();
    peer.hold(true);
    const id = this.#add(peer, () => peer.hangUp("malformed"));
    this.#services.bus.send(nodeTopic(parsed.data), encodeEnvelope("join", parsed.data, id), () =>
      peer.hangUp("peerLeft"),
    );
  }

  sweep(): void {
    for (const end of this.#ends.values()) end.sweep();
  }

  /** A frame or a credit may be missing, and a new call is quicker than finding out. */
  endCrossNodeCalls(): void {
    for (const { other, peer } of this.#ends.values()) {
      if (other && !other.startsWith(this.#node)) peer.hangUp("peerLeft");
    }
  }

  #add(peer: Peer, beforeJoining: (frame: Buffer) => void): string {
    const id = this.#node + randomBytes((ID_CHARS - NODE_CHARS) / 2).toString("hex");
    const end = new CallEnd(peer, this.#services);
    this.#ends.set(id, end);
    peer.listener = {
      message(frame, isBinary) {
        if (!isBinary) peer.hangUp("malformed");
        else if (end.other) end.forward(frame);
        else beforeJoining(frame);
      },
      closed: () => {
        this.#ends.delete(id);
        end.sendToOther("leave");
      },
    };
    return id;
  }

  #receive(envelope: Envelope): void {
    const { kind, id, body } = envelope;
    const end = this.#ends.get(id);
    if (kind === "join") this.#join(id, body.toString());
    else if (kind !== "decline") end?.receive(envelope);
    else if (end && !end.other) end.peer.hangUp("declined");
  }

  /** The answer asks to join the device's end, which asks the same in return. */
  #join(id: string, other: string): void {
    const end = this.#ends.get(id);
    if (end?.other === other) return;
    if (!end || end.other) {
      this.#services.bus.send(nodeTopic(other), encodeEnvelope("leave", other));
      return;
    }
    end.join(other);
    end.sendToOther("join", id);
    end.peer.hold(false);
  }
}
