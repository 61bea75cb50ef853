/** The version changes when a client and a host of different releases can no longer understand each other. */
export const WIRE_VERSION = 1;

/**
 * A wire is an ordered, private stream of whole JSON-RPC messages. The local socket and the channel both provide one.
 */
export interface Wire {
  /** Does nothing once the wire has closed. */
  send(message: string): void;
  /** Returns how many sent bytes have not left this process yet. */
  backlog(): number;
  close(): void;
  /** Call this once. Earlier messages are kept for the listener, and `closed` fires once, whichever end closes. */
  listen(listener: WireListener): void;
}

export type WireListener = {
  message(message: string): void;
  closed(): void;
  /** Part of a long message got through, in either direction, so the other end is alive. */
  progress?(): void;
};
