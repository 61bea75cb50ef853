import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "../../protocol/refusal.ts";
import { httpsIsOff, type ServeConfig, type ServeSession, type TailscaleCommand } from "./command.ts";

/** Tailscale Serve passes HTTPS requests for `name` and `port` on to `target`. */
export type ServeEntry = { name: string; port: number; target: string };

const PORTS = [443, 8443, 8444, 8445, 8446, 8447];
const SET_UP_AGAIN = "`reins start --tailscale` sets it up again.";

/**
 * Adds an entry for `target`, which lasts as long as its session. Unless it `mayMove`, an entry keeps the port of the
 * `last` one, because a device's pairing belongs to one address.
 */
export async function addEntry(
  tailscale: TailscaleCommand,
  { target, last, mayMove }: { target: string; last?: ServeEntry; mayMove: boolean },
): Promise<{ entry: ServeEntry; session: ServeSession }> {
  if (!/^http:\/\/(127\.0\.0\.1|localhost):/.test(target)) {
    throw new Refusal("conflict", "Tailscale Serve needs a host on 127.0.0.1. Stop it, and start it without --listen.");
  }
  const { name } = await tailscale.machine();
  let config = await tailscale.config();
  // Tailscale takes a moment to notice that the last session has ended.
  for (let tries = 0; last && isHeld(config, last) && tries < 10; tries++) {
    await sleep(200);
    config = await tailscale.config();
  }
  const keptPort =
    last && (isFree(config, last.port) || isOnlyFor(config, last.port, last.target)) ? last.port : undefined;
  const port =
    keptPort ?? PORTS.find((port) => isOnlyFor(config, port, target)) ?? PORTS.find((port) => isFree(config, port));
  if (last && port !== last.port && !mayMove) throw isShared(last.port);
  if (!port) {
    throw new Refusal(
      "conflict",
      `Tailscale uses ports ${PORTS.join(", ")} already. \`tailscale serve status\` lists them.`,
    );
  }
  // An entry for the host that was made by hand would outlive it.
  if (!isFree(config, port)) await tailscale.remove(port);
  return { entry: { name, port, target }, session: await tailscale.serve(port, target) };
}

/** Refuses unless a device on the tailnet would get through. It changes nothing. */
export async function checkEntry(tailscale: TailscaleCommand, entry: ServeEntry): Promise<void> {
  const { name, hasHttps } = await tailscale.machine();
  if (!hasHttps) throw httpsIsOff();
  if (name !== entry.name) throw new Refusal("conflict", `This machine is now called ${name}. ${SET_UP_AGAIN}`);
  const config = await tailscale.config();
  if (isFree(config, entry.port)) throw new Refusal("conflict", `Reins's entry in Serve is gone. ${SET_UP_AGAIN}`);
  if (!isHeld(config, entry) || hasFunnel(config, entry.port)) throw isShared(entry.port);
}

function isHeld({ Foreground }: ServeConfig, { name, port, target }: ServeEntry): boolean {
  return Object.values(Foreground ?? {}).some(
    (session) => session.Web?.[`${name}:${port}`]?.Handlers["/"]?.Proxy === target && !hasFunnel(session, port),
  );
}

function isFree(config: ServeConfig, port: number): boolean {
  return !config.TCP?.[port] && !isClaimed(config, port);
}

/** A page on another path of the same port would share the app's origin, and could read its keys. */
function isOnlyFor(config: ServeConfig, port: number, target: string): boolean {
  const handlers = onPort(config.Web, port).flatMap(({ Handlers }) => Object.entries(Handlers));
  const isOwn = handlers.length > 0 && handlers.every(([path, { Proxy: to }]) => path === "/" && to === target);
  return isOwn && !isClaimed(config, port);
}

/** Funnel opens a port to the internet, and a `tailscale serve` in the foreground holds one while it runs. */
function isClaimed(config: ServeConfig, port: number): boolean {
  return hasFunnel(config, port) || Object.values(config.Foreground ?? {}).some(({ TCP }) => TCP?.[port]);
}

function hasFunnel({ AllowFunnel }: ServeConfig, port: number): boolean {
  return onPort(AllowFunnel, port).includes(true);
}

function onPort<Value>(byAddress: Record<string, Value> | null | undefined, port: number): Value[] {
  return Object.entries(byAddress ?? {}).flatMap(([address, value]) => (address.endsWith(`:${port}`) ? [value] : []));
}

function isShared(port: number): Refusal {
  const remedy = "`reins start --tailscale` moves Reins to another port.";
  return new Refusal("conflict", `Tailscale now uses port ${port} for something else, or for Funnel. ${remedy}`);
}
