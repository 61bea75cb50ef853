import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import type { Bench } from "./bench.ts";

const ROUND_TRIP_MS = 100;
const BYTES_PER_MS = 9_000_000 / 8 / 1_000;
const PIECE_BYTES = 4_096;

/**
 * Puts a phone's link in front of a port on loopback. Chromium's own throttling would let WebSockets through undelayed.
 * All connections share the bandwidth, and each new one costs a round trip, as TCP's handshake does.
 */
export async function slowLink(bench: Bench, port: number) {
  const sockets = new Set<Socket>();
  const [up, down] = [{ freeAt: 0 }, { freeAt: 0 }];

  function carry(from: Socket, to: Socket, direction: { freeAt: number }, notBefore: number) {
    const queue: { at: number; piece?: Buffer }[] = [];
    function deliver() {
      while (queue[0]?.at <= performance.now()) {
        const { piece } = queue.shift();
        if (piece) to.write(piece);
        else to.end();
      }
      if (queue.length) setTimeout(deliver, queue[0].at - performance.now());
    }
    function send(piece?: Buffer) {
      direction.freeAt = Math.max(direction.freeAt, performance.now()) + (piece?.length ?? 0) / BYTES_PER_MS;
      if (queue.push({ at: Math.max(direction.freeAt, notBefore) + ROUND_TRIP_MS / 2, piece }) === 1) deliver();
    }
    sockets.add(from);
    from.on("data", (data) => {
      for (let start = 0; start < data.length; start += PIECE_BYTES) send(data.subarray(start, start + PIECE_BYTES));
    });
    from.on("error", () => {}).on("close", () => send());
  }

  const server = createServer({ noDelay: true }, (device) => {
    const host = connect({ port, host: "127.0.0.1", noDelay: true });
    carry(device, host, up, performance.now() + ROUND_TRIP_MS);
    carry(host, device, down, 0);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");

  /** Ends every connection, as a phone in a pocket does. */
  function drop() {
    for (const socket of sockets) socket.destroy();
    sockets.clear();
  }
  bench.atEnd(() => server.close() && drop());
  return { url: `http://127.0.0.1:${server.address().port}`, drop };
}
