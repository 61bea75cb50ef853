import { once } from "node:events";
import { chmodSync, mkdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { dirname } from "node:path";
import type { Logger } from "pino";
import { assertOwnSocketFolder, type DataPaths } from "../../client/paths.ts";
import { socketWire } from "../../client/socket-wire.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Wire } from "../../protocol/wire.ts";
import { SYSTEM } from "../../system/traits.ts";

/** The caller holds the data folder's lock, so a socket file that is already there is a dead host's. */
export async function openLocalListener(paths: DataPaths, accept: (wire: Wire) => void, log: Logger) {
  if (SYSTEM.hasSocketFiles) {
    mkdirSync(dirname(paths.socket), { recursive: true, mode: 0o700 });
    assertOwnSocketFolder(paths);
    rmSync(paths.socket, { force: true });
  }
  const wires = new Set<Wire>();
  const server = createServer((socket) => {
    const wire = socketWire(socket, LIMITS.messageBytes);
    wires.add(wire);
    socket.on("close", () => wires.delete(wire));
    accept(wire);
  });
  await once(server.listen(paths.socket), "listening");
  server.on("error", (err) => log.error({ err }, "the local socket failed to accept a connection"));
  if (SYSTEM.hasSocketFiles) chmodSync(paths.socket, 0o600);
  return {
    async close(): Promise<void> {
      const closed = new Promise((resolve) => server.close(resolve));
      for (const wire of wires) wire.close();
      await closed;
    },
  };
}
