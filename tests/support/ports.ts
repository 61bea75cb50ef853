import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:net";

/** These lie above the ports that browsers refuse, and below those that Reins gives to workspaces. */
const [FIRST, LAST] = [11_000, 20_000];

/**
 * A free loopback port that nothing else takes, also while its server is down. This process holds the port above it
 * until it exits, which is how other workers know.
 */
export async function reservePort() {
  for (;;) {
    const port = 2 * randomInt(FIRST / 2, LAST / 2);
    const probe = (await listen(port + 1)) && (await listen(port));
    if (!probe) continue;
    await once(probe.close(), "close");
    return port;
  }
}

async function listen(port: number): Promise<Server | undefined> {
  const server = createServer().listen(port, "127.0.0.1");
  try {
    await once(server, "listening");
    return server.unref();
  } catch (error) {
    if (error.code !== "EADDRINUSE") throw error;
  }
}
