import type { Socket } from "node:net";
import { Inbox } from "../protocol/inbox.ts";
import type { Wire } from "../protocol/wire.ts";

const NEWLINE = 0x0a;
/** A closing wire waits this long for the other end to take its last messages. */
const LINGER_MS = 1_000;

/** Each line is one message. A longer line than `maxMessageBytes` closes the wire. */
export function socketWire(socket: Socket, maxMessageBytes = Number.POSITIVE_INFINITY): Wire {
  const inbox = new Inbox();
  let pieces: Buffer[] = [];
  let size = 0;

  function close(): void {
    if (inbox.ended) return;
    socket.end(() => socket.destroy());
    setTimeout(() => socket.destroy(), LINGER_MS).unref();
    inbox.end();
  }

  socket.on("data", (chunk: Buffer) => {
    let start = 0;
    while (start < chunk.length && !inbox.ended) {
      const end = chunk.indexOf(NEWLINE, start);
      const piece = chunk.subarray(start, end < 0 ? undefined : end);
      size += piece.length;
      if (size > maxMessageBytes) return close();
      pieces.push(piece);
      if (end < 0) return inbox.progress();
      const line = Buffer.concat(pieces).toString();
      pieces = [];
      size = 0;
      start = end + 1;
      if (line) inbox.message(line);
    }
  });
  socket.on("error", () => socket.destroy());
  socket.on("close", () => inbox.end());

  return {
    send(message) {
      if (!inbox.ended && socket.writable) socket.write(Buffer.from(`${message}\n`));
    },
    backlog: () => socket.writableLength,
    close,
    listen: (listener) => inbox.listen(listener),
  };
}
