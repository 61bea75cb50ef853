/** These kinds of message travel on the bus. The first two go to a host's topic, and the rest to a node's. */
const KINDS = [
  /** A device calls. The body is its first frame. */
  "ring",
  /** The host has registered anew. The id is that registration's. */
  "registered",
  /** The host has answered. The body is the id of its end. */
  "join",
  "decline",
  "frame",
  /** The body is how much the reader has taken, in decimal. Even zero shows that this end is still there. */
  "credit",
  "leave",
] as const;

export type Kind = (typeof KINDS)[number];

/** An id is that of a node, then a secret, in hexadecimal. */
export const NODE_CHARS = 16;
export const ID_CHARS = 48;

export type Envelope = { kind: Kind | undefined; id: string; body: Buffer };

export function encodeEnvelope(kind: Kind, id: string, body: Buffer | string = ""): Buffer {
  const head = Buffer.from(String.fromCharCode(KINDS.indexOf(kind)) + id, "latin1");
  return Buffer.concat([head, typeof body === "string" ? Buffer.from(body) : body]);
}

export function decodeEnvelope(message: Buffer): Envelope {
  const id = message.toString("latin1", 1, 1 + ID_CHARS);
  return { kind: KINDS[message[0] ?? -1], id, body: message.subarray(1 + ID_CHARS) };
}

export function hostTopic(route: Uint8Array): string {
  return `host:${Buffer.from(route).toString("hex")}`;
}

/** Returns the topic of the node that holds the socket with this id. */
export function nodeTopic(id: string): string {
  return `node:${id.slice(0, NODE_CHARS)}`;
}
