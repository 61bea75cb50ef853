import { DEFAULT_LIMITS, type RelayLimits } from "../../relay/limits.ts";
import { startRelay } from "../../relay/relay.ts";
import { INSTALLATION } from "../installation.ts";
import { print, styled, warn } from "../output.ts";
import { relayToken } from "../relay-token.ts";

type Options = {
  port?: number;
  listen?: string;
  redis?: string;
  behindProxy?: boolean;
  maxConnections?: number;
  maxPerAddress?: number;
  maxRate?: number;
  drain?: number;
};

const DEFAULT_PORT = 7347;
const DRAIN_SECONDS = 5;

export async function run(options: Options): Promise<void> {
  const { port = DEFAULT_PORT, listen = "127.0.0.1", behindProxy, drain = DRAIN_SECONDS } = options;
  const token = relayToken();
  // The same signal a second time kills the process.
  const signalled = new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
  const relay = await startRelay({
    port,
    listen,
    behindProxy,
    token,
    metricsToken: process.env.REINS_METRICS_TOKEN?.trim() || undefined,
    redis: options.redis ?? (process.env.REINS_REDIS_URL || undefined),
    webRoot: INSTALLATION.webRoot,
    limits: limitsFrom(options),
    warn,
  });
  print({ url: relay.url, pid: process.pid }, () => [
    [styled("bold", "The relay is running"), ` at ${relay.url}`],
    "Put HTTPS in front of it, then on each computer: reins restart --relay https://ITS-NAME",
    styled(
      "dim",
      token ? "Hosts need its token, in REINS_RELAY_TOKEN." : "Any host may use it. REINS_RELAY_TOKEN limits that.",
    ),
  ]);
  await signalled;
  await relay.drain(drain * 1000);
}

function limitsFrom({ maxConnections, maxPerAddress, maxRate }: Options): RelayLimits {
  return {
    ...DEFAULT_LIMITS,
    connections: maxConnections ?? DEFAULT_LIMITS.connections,
    perAddress: maxPerAddress ?? DEFAULT_LIMITS.perAddress,
    bytesPerSecond: maxRate ? maxRate * 1000 : DEFAULT_LIMITS.bytesPerSecond,
  };
}
