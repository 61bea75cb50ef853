import { z } from "zod";
import type { AgentDetails, AgentInfo, Check, HostInfo, SlashCommand } from "./host.ts";
import { count, method, name, path } from "./method.ts";
import { role } from "./params.ts";

/** These methods are about the host itself, its settings and its agents. */
export const HOST_METHODS = {
  /** This comes first on every connection. An agent's shell sends `agent`, or `insideChat` on the stable wire. */
  "host/hello": method<HostInfo>("read")({
    wire: count,
    agent: z.strictObject({ token: name.optional() }).optional(),
    insideChat: name.optional(),
  }),
  /** The time by the host's clock. */
  "host/ping": method<number>("read")({}),
  "host/check": method<Check[]>("read")({}),
  /** Answers first, then exits. */
  "host/stop": method<null>("person")({ keepAgents: z.boolean().optional() }),
  /** The link is for another device, through Tailscale or the relay, unless it is for a browser `here`. */
  "host/pair": method<{ link: string }>("person")({ here: z.boolean().optional(), role: role.optional() }),
  /** Says whether a new device could reach the host now, and what has become of a link from `host/pair`. */
  "pairing/status": method<Pick<HostInfo, "relay" | "tailscale"> & { link?: "open" | "used" | "expired" }>("person")({
    link: z.string().max(4096).optional(),
  }),
  /** Starts the `invalidate` notifications on this connection. */
  "invalidation/subscribe": method<null>("read")({}),

  /** Without a key, all settings. A setting that is not set gives its default. */
  "config/get": method<unknown>("read")({ key: name.optional() }),
  "config/set": method<unknown>("person")({ key: name, value: z.string().max(4096) }),

  "agent/list": method<AgentInfo[]>("read")({}),
  /** Starts the agent briefly the first time, and again while it has a problem. */
  "agent/details": method<AgentDetails>("read")({ agent: name, account: name.optional() }),
  /** With those of the folder `path`, if it is trusted. Starts the agent briefly. */
  "agent/commands": method<SlashCommand[]>("read")({ agent: name, path: path.optional() }),
};
