import type { Socket } from "node:net";
import type { Stream } from "../protocol/stream.ts";
import { corkForTick } from "../system/cork.ts";

/** A chunk of this size fits in one frame, so the other end need not copy it together. */
const PIECE_BYTES = 16_000;
const UNWRITTEN_BYTES = 256_000;

/**
 * Carries a TCP connection on a stream. The socket must have `allowHalfOpen`, as each direction ends by itself. A cut at
 * either end resets the other, so that half a response is never taken for a whole one.
 */
export function joinSocket(socket: Socket, stream: Stream): void {
  let hasEnded = false;
  socket.on("data", (chunk: Buffer) => {
    socket.pause();
    let rest = chunk;
    for (; rest.length > PIECE_BYTES; rest = rest.subarray(PIECE_BYTES))
      void stream.write(rest.subarray(0, PIECE_BYTES));
    void stream.write(rest).then((isSent) => isSent && socket.resume());
  });
  socket.on("end", () => {
    hasEnded = true;
    stream.end();
  });
  socket.on("error", () => stream.close());
  socket.on("close", () => hasEnded || stream.close());
  void stream.closed.then(() => {
    if (!(hasEnded && stream.isComplete) && !socket.destroyed) reset(socket);
  });
  void copy(stream, socket);
}

async function copy(stream: Stream, socket: Socket): Promise<void> {
  for await (const chunk of stream) {
    if (socket.destroyed) return;
    corkForTick(socket);
    if (socket.writableLength < UNWRITTEN_BYTES) socket.write(chunk);
    else await new Promise((written) => socket.write(chunk, written));
  }
  if (stream.isComplete) socket.end();
}

function reset(socket: Socket): void {
  // A socket that has begun to shut down can't be reset.
  if (socket.writableEnded) socket.destroy();
  else socket.resetAndDestroy();
}
