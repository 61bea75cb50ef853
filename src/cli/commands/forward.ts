import { once } from "node:events";
import { type AddressInfo, createServer, type Server, type Socket } from "node:net";
import type { Client } from "../../client/client.ts";
import { joinSocket } from "../../client/stream-socket.ts";
import { whenOnline } from "../../client/when-online.ts";
import { messageOf, Refusal } from "../../protocol/refusal.ts";
import { newClient, withHost } from "../connection.ts";
import { print, warn } from "../output.ts";
import { remoteHost } from "../target.ts";

const WAIT_MS = 20_000;

export async function run(chat: string, port: number, { local }: { local?: number }): Promise<void> {
  if (!remoteHost() && local === port) {
    throw new Refusal(
      "invalid",
      `The host is this machine, so port ${port} would lead to itself. Name another with --local.`,
    );
  }
  await withHost((client) => client.call("forward/check", { chat, port }));
  // Unlike the client of `withHost`, this one never gives up on a host that is away.
  const client = newClient({ reconnect: true });
  await forward(client, port, local).finally(() => client.close());
}

async function forward(client: Client, port: number, local: number | undefined): Promise<void> {
  const sockets = new Set<Socket>();
  const server = createServer({ allowHalfOpen: true, pauseOnConnect: true, noDelay: true }, (socket) => {
    sockets.add(socket.on("close", () => sockets.delete(socket)).on("error", () => {}));
    void carry(client, socket, port);
  });
  try {
    // An app's own links and cookies work best on the same port.
    if (local === undefined && remoteHost()) await listen(server, port).catch(() => listen(server, 0));
    else await listen(server, local ?? 0);
    const ended = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM"), lostForGood(client)]);
    const address = server.address() as AddressInfo;
    print({ port: address.port }, () => [
      `http://127.0.0.1:${address.port} leads to port ${port} of the host. Press Ctrl+C to stop.`,
    ]);
    await ended;
  } finally {
    server.close();
    for (const socket of sockets) socket.destroy();
  }
}

async function listen(server: Server, port: number): Promise<void> {
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === "EADDRINUSE" ? "is in use" : `can't be used (${messageOf(error)})`;
    throw new Refusal("unavailable", `Port ${port} of this machine ${cause}. Name another with --local, or 0 for any.`);
  });
}

async function carry(client: Client, socket: Socket, port: number): Promise<void> {
  const refuse = (reason: string) => {
    if (socket.destroyed) return;
    warn(reason);
    socket.resetAndDestroy();
  };
  const timer = setTimeout(refuse, WAIT_MS, "The host is away.").unref();
  try {
    await whenOnline(client, async () => {
      if (socket.destroyed) return;
      const { stream } = await client.open("forward/connect", { port });
      if (socket.destroyed) stream.close();
      else joinSocket(socket.resume(), stream);
    });
  } catch (error) {
    refuse(messageOf(error));
  } finally {
    clearTimeout(timer);
  }
}

/** Rejects once the client has given up, as when its device is revoked. */
function lostForGood(client: Client): Promise<never> {
  return new Promise((_, reject) => client.connection.subscribe(() => client.ready().catch(reject)));
}
