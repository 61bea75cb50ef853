import { setTimeout as delay } from "node:timers/promises";
import type { AgentsFate } from "../host/chats/live-chat.ts";
import { HostAlreadyRunning, startHost } from "../host/host.ts";
import {
  chooseRemote,
  DEFAULT_PORT,
  LOOPBACK,
  lastAddress,
  rememberAddress,
  type WantedAddress,
} from "../host/listeners/bind-address.ts";
import { readConfig } from "../host/settings/config.ts";
import { Refusal } from "../protocol/refusal.ts";
import { paths, refuseInsideChat, withRunningHost } from "./connection.ts";
import { INSTALLATION, PROGRAM } from "./installation.ts";
import { relayToken } from "./relay-token.ts";
import { releaseId } from "./releases.ts";

export type Host = Awaited<ReturnType<typeof startHost>>;

const LOCK_SECONDS = 30;
const STARTED_RELEASE = releaseId(PROGRAM);

/** Makes this process the data folder's host. Returns nothing if another process got there first. */
export async function becomeHost(named: WantedAddress): Promise<Host | undefined> {
  const { listen, publicUrl, relay, appUrl } = named;
  if ((listen ?? publicUrl ?? relay ?? appUrl) !== undefined) refuseInsideChat("change where the host can be reached");
  const wanted = { ...named, relayToken: named.relayToken ?? relayToken() };
  // Agents get this process's environment.
  delete process.env.REINS_RELAY_TOKEN;
  const deadline = Date.now() + LOCK_SECONDS * 1000;
  for (;;) {
    try {
      return await startAt(wanted);
    } catch (error) {
      if (!(error instanceof HostAlreadyRunning) || Date.now() > deadline) throw error;
    }
    // The holder of the lock is either about to answer or on its way out.
    const answers = await withRunningHost(
      async () => true,
      () => false,
    );
    if (answers) return undefined;
    await delay(50);
  }
}

async function startAt(wanted: WantedAddress): Promise<Host> {
  const { port: named, listen = LOOPBACK, publicUrl } = wanted;
  const reach = { listen, publicUrl, ...chooseRemote(wanted, lastAddress(paths)) };
  const env = { ...process.env, REINS_HOME: paths.home };
  const isOutdated = () => releaseId(PROGRAM) !== STARTED_RELEASE;
  const start = (port: number) => startHost({ ...INSTALLATION, isOutdated, paths, env, port, ...reach });
  const port = named ?? readConfig(paths.config).port ?? lastAddress(paths)?.port;
  const host = await start(port ?? DEFAULT_PORT).catch((error: unknown) => {
    // No browser is paired before the first start, so any port will do.
    if (port === undefined && error instanceof Refusal && !(error instanceof HostAlreadyRunning)) return start(0);
    throw error;
  });
  rememberAddress(paths, { port: host.port, ...reach });
  return host;
}

/** From now on a signal resolves this instead of killing the process. The same signal a second time does kill it. */
export function stopSignal(): Promise<AgentsFate> {
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGHUP"]) process.once(signal, () => resolve("end"));
    // A service manager restarts a host this way. If none comes back, the keeper ends the agents.
    process.once("SIGTERM", () => resolve("keep"));
  });
}

/** Resolves once the host has closed, on `reins stop` or on a signal. */
export function untilClosed(host: Host, signalled: Promise<AgentsFate>): Promise<void> {
  return Promise.race([host.closed, signalled.then((agents) => host.close(agents))]);
}
