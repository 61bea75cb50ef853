import { LIMITS } from "./limits.ts";
import { LinkWindow } from "./link-window.ts";
import { Refusal } from "./refusal.ts";
import { STREAM_LIMITS, type Stream } from "./stream.ts";
import { PACKET, type Packet, StreamEnd } from "./stream-end.ts";
import type { Wire } from "./wire.ts";

const HEAD_BYTES = 5;
/** This bit of a packet's kind asks for a receipt. */
const WANTS_RECEIPT = 0x80;
/** A packet takes room on a link however little it holds. */
const PACKET_COST = 32;
const EMPTY = new Uint8Array();

/**
 * Carries the streams of one connection in its wire's packets. Messages go straight to the wire, while streams take
 * turns at what room the link has, so neither a flood nor a stalled reader holds up anything else.
 */
export class Multiplexer {
  readonly #wire: Wire;
  readonly #window = new LinkWindow();
  readonly #ends = new Map<number, StreamEnd>();
  /** These streams may have something to send, in the order of their turns. */
  readonly #waiting = new Set<number>();
  #isSending = false;
  #error: Error | undefined;

  constructor(wire: Wire) {
    this.#wire = wire;
  }

  /** Makes this side's end of the stream with that number. */
  open(id: number): Stream {
    if (this.#error) throw this.#error;
    if (this.#ends.has(id)) throw new Refusal("invalid", `Stream ${id} is open already.`);
    if (this.#ends.size >= STREAM_LIMITS.open) {
      throw new Refusal("limit", `One connection can have at most ${STREAM_LIMITS.open} streams open.`);
    }
    const end = new StreamEnd({
      send: (packet) => this.#send(id, packet),
      wake: () => {
        this.#waiting.add(id);
        this.#sendWaiting();
      },
      release: () => this.#ends.delete(id),
    });
    this.#ends.set(id, end);
    return end;
  }

  /** A packet for an unknown stream is dropped, as it may have crossed that stream's close. */
  receive(packet: Uint8Array): void {
    if (this.#error || packet.length < HEAD_BYTES) return;
    const head = new DataView(packet.buffer, packet.byteOffset, HEAD_BYTES);
    const kind = head.getUint8(0) & ~WANTS_RECEIPT;
    if (head.getUint8(0) & WANTS_RECEIPT) this.#send(0, { kind: PACKET.receipt });
    if (kind === PACKET.receipt) {
      this.#window.takeReceipt();
      this.#sendWaiting();
    } else this.#ends.get(head.getUint32(1))?.receive(kind, packet.subarray(HEAD_BYTES));
  }

  /** Closes every stream with that error, as the connection has ended. */
  close(error: Error): void {
    this.#error ??= error;
    for (const end of this.#ends.values()) end.finish(error);
  }

  #sendWaiting(): void {
    if (this.#isSending) return;
    this.#isSending = true;
    // A stream that is added again is visited again, after the others.
    for (const id of this.#waiting) {
      if (this.#window.isFull) break;
      this.#waiting.delete(id);
      const room = Math.min(this.#window.packetBytes, this.#wire.packetBytes - HEAD_BYTES);
      const packet = this.#ends.get(id)?.nextPacket(room);
      if (!packet) continue;
      this.#waiting.add(id);
      if (this.#window.send((packet.body?.length ?? 0) + PACKET_COST)) packet.kind |= WANTS_RECEIPT;
      this.#send(id, packet);
    }
    this.#isSending = false;
  }

  #send(id: number, { kind, body = EMPTY }: Packet): void {
    // Only a peer that asks for receipts or grants credit, and reads nothing, gets this far behind.
    if (this.#wire.backlog() > LIMITS.backlogBytes) this.#wire.close();
    else this.#wire.sendPacket(Uint8Array.of(kind, id >>> 24, id >>> 16, id >>> 8, id), body);
  }
}
