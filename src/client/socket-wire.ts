import type { Socket } from "node:net";
import { Inbox } from "../protocol/inbox.ts";
import type { Wire } from "../protocol/wire.ts";

const NEWLINE = 0x0a;
/** No JSON begins with this byte. A packet follows it, after its length in three bytes. */
const PACKET_MARK = 0x00;
const PREFIX_BYTES = 4;
const PACKET_BYTES = 2 ** 17;
/** A closing wire waits this long for the other end to take its last messages. */
const LINGER_MS = 1_000;

/** Each line is one message, and packets go between lines. A longer line than `maxMessageBytes` closes the wire. */
export function socketWire(socket: Socket, maxMessageBytes = Number.POSITIVE_INFINITY): Wire {
  const inbox = new Inbox();
  let pieces: Buffer[] = [];
  let size = 0;
  /** This is the start of a packet whose rest has not arrived. */
  let unfinished: Buffer | undefined;

  function close(): void {
    if (inbox.ended) return;
    socket.end(() => socket.destroy());
    setTimeout(() => socket.destroy(), LINGER_MS).unref();
    inbox.end();
  }

  /** These two take what they can from the start of `bytes`, and return how much that was. */
  function readPacket(bytes: Buffer): number {
    const length = bytes.length < PREFIX_BYTES ? 0 : bytes.readUInt32BE();
    if (length > PACKET_BYTES) close();
    else if (bytes.length < PREFIX_BYTES + length) unfinished = bytes;
    else inbox.packet(bytes.subarray(PREFIX_BYTES, PREFIX_BYTES + length));
    return PREFIX_BYTES + length;
  }

  function readLine(bytes: Buffer): number {
    const end = bytes.indexOf(NEWLINE);
    const piece = bytes.subarray(0, end < 0 ? undefined : end);
    size += piece.length;
    pieces.push(piece);
    if (size > maxMessageBytes) close();
    else if (end < 0) inbox.progress();
    else {
      const line = Buffer.concat(pieces).toString();
      pieces = [];
      size = 0;
      if (line) inbox.message(line);
    }
    return piece.length + 1;
  }

  socket.on("data", (chunk: Buffer) => {
    let rest = unfinished ? Buffer.concat([unfinished, chunk]) : chunk;
    unfinished = undefined;
    while (rest.length && !inbox.ended) {
      rest = rest.subarray(!size && rest[0] === PACKET_MARK ? readPacket(rest) : readLine(rest));
    }
  });
  socket.on("error", () => socket.destroy());
  socket.on("close", () => inbox.end());

  return {
    send(message) {
      if (!inbox.ended && socket.writable) socket.write(Buffer.from(`${message}\n`));
    },
    sendPacket(head, body) {
      if (inbox.ended || !socket.writable) return;
      const prefix = Buffer.alloc(PREFIX_BYTES);
      prefix.writeUInt32BE(head.length + body.length);
      socket.write(Buffer.concat([prefix, head, body]));
    },
    packetBytes: PACKET_BYTES,
    backlog: () => socket.writableLength,
    close,
    listen: (listener) => inbox.listen(listener),
  };
}
