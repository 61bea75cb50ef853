/** The version changes when a client and a host of different releases can no longer understand each other. */
export const WIRE_VERSION = 2;

/**
 * Every release takes this version on its local socket, for `STABLE_METHODS` alone. So a new command line can stop an
 * old host, and a terminal UI outlives the host that it began with.
 */
export const STABLE_WIRE_VERSION = 1;

/** These methods may gain optional fields, and must not change otherwise. */
export const STABLE_METHODS: readonly string[] = [
  "host/hello",
  "host/ping",
  "host/stop",
  "chat/get",
  "chat/subscribe",
  "chat/unsubscribe",
  "terminal/open",
  "terminal/report",
];

/**
 * A wire carries whole JSON-RPC messages, and the binary packets of streams, privately and in order. The local socket and
 * the channel both provide one.
 */
export interface Wire {
  /** A wire that can send before the host has let it in has this. It rejects with why the host did not. */
  readonly admitted?: Promise<void>;
  /** Does nothing once the wire has closed. */
  send(message: string): void;
  /** Sends the two parts as one packet, of at most `packetBytes`. */
  sendPacket(head: Uint8Array, body: Uint8Array): void;
  readonly packetBytes: number;
  /** Returns how many sent bytes have not left this process yet. */
  backlog(): number;
  close(): void;
  /** Call this once. Earlier messages are kept for the listener, and `closed` fires once, whichever end closes. */
  listen(listener: WireListener): void;
}

export type WireListener = {
  message(message: string): void;
  packet?(packet: Uint8Array): void;
  closed(): void;
  /** Part of a long message got through, in either direction, so the other end is alive. */
  progress?(): void;
};
