import { createPublicKey, diffieHellman, generateKeyPairSync, randomBytes, timingSafeEqual } from "node:crypto";
import { routeOf } from "../channel/handshake.ts";
import { keyProof, readMessage, type ToHost, type ToRelay, tokenProof, toRelay } from "../channel/registration.ts";
import type { Bus } from "./bus.ts";
import { decodeEnvelope, encodeEnvelope, hostTopic, ID_CHARS, nodeTopic } from "./envelope.ts";
import { OPENING_BYTES } from "./limits.ts";
import type { Peer } from "./peer.ts";

type Registration = Extract<ToRelay, { type: "register" }>;

/** Past this, a host is not reading its calls, and further ones are declined. */
const UNREAD_BYTES = 32_000;

/** Tracks the hosts that are registered at this node. */
export class Hosts {
  readonly #bus: Bus;
  readonly #token: string | undefined;
  readonly #byTopic = new Map<string, Peer>();
  readonly #keys = generateKeyPairSync("x25519");
  readonly #publicKey = this.#keys.publicKey.export({ type: "spki", format: "der" }).subarray(-32);

  constructor(bus: Bus, token: string | undefined) {
    this.#bus = bus;
    this.#token = token;
  }

  get size(): number {
    return this.#byTopic.size;
  }

  accept(peer: Peer): void {
    const nonce = randomBytes(32).toString("base64url");
    let topic: string | undefined;
    peer.startDeadline();
    peer.listener = {
      message: (data) => {
        const message = data.length <= OPENING_BYTES ? readMessage(toRelay, data.toString()) : undefined;
        if (topic && message?.type === "decline") this.#decline(message.call);
        else if (topic || message?.type !== "register") peer.hangUp("malformed");
        else if (!this.#holdsToken(message, nonce)) peer.hangUp("badToken");
        else if (!this.#holdsKey(message, nonce)) peer.hangUp("badProof");
        else {
          topic = hostTopic(routeOf(message.hostKey));
          void this.#register(peer, topic);
        }
      },
      closed: () => {
        if (!topic || this.#byTopic.get(topic) !== peer) return;
        this.#byTopic.delete(topic);
        this.#bus.unsubscribe(topic);
      },
    };
    send(peer, { type: "challenge", key: this.#publicKey.toString("base64url"), nonce });
  }

  /** The newest wins: an earlier one is most likely the same host, on a network that it has left. */
  async #register(peer: Peer, topic: string): Promise<void> {
    const earlier = this.#byTopic.get(topic);
    this.#byTopic.set(topic, peer);
    earlier?.hangUp("replaced");
    peer.clearDeadline();
    const registration = randomBytes(ID_CHARS / 2).toString("hex");
    let confirmed = false;
    const confirm = () => {
      if (!confirmed) send(peer, { type: "registered" });
      confirmed = true;
    };
    await this.#bus.subscribe(topic, (message) => {
      const { kind, id, body } = decodeEnvelope(message);
      if (kind === "registered" && id !== registration) peer.hangUp("replaced");
      if (kind !== "ring") return;
      confirm();
      if (peer.buffered > UNREAD_BYTES) this.#decline(id);
      else send(peer, { type: "call", call: id, opening: body.toString("base64url") });
    });
    if (peer.ended) return;
    this.#bus.announce(topic, encodeEnvelope("registered", registration));
    confirm();
  }

  #decline(call: string): void {
    this.#bus.send(nodeTopic(call), encodeEnvelope("decline", call));
  }

  #holdsToken({ hostKey, tokenProof: proof = "" }: Registration, nonce: string): boolean {
    return !this.#token || constantTimeEqual(proof, tokenProof(this.#token, nonce, hostKey));
  }

  #holdsKey({ hostKey, keyProof: proof }: Registration, nonce: string): boolean {
    try {
      const publicKey = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "X25519", x: hostKey } });
      // It throws for a point of small order, whose shared secret anyone knows.
      return constantTimeEqual(proof, keyProof(diffieHellman({ privateKey: this.#keys.privateKey, publicKey }), nonce));
    } catch {
      return false;
    }
  }
}

function send(peer: Peer, message: ToHost): void {
  peer.send(JSON.stringify(message));
}

function constantTimeEqual(given: string, wanted: string): boolean {
  return given.length === wanted.length && timingSafeEqual(Buffer.from(given), Buffer.from(wanted));
}
