import { z } from "zod";
import type { RelayState, TailscaleState } from "./host.ts";
import { method } from "./method.ts";

/** These are the ways in which other devices reach the host. `url` is where a pairing link would lead. */
export type Reach = { url: string; hasTailscale: boolean; tailscale?: TailscaleState; relay?: RelayState };

/** A change takes effect at once, and is remembered however the host is next started. */
export const REACH_METHODS = {
  /** This asks Tailscale anew, if Serve is set up. */
  "reach/status": method<Reach>("person")({}),
  "reach/tailscale": method<null>("person")({ on: z.boolean() }),
  /** A relay that does not register the host is refused, and the earlier one stays. `null` stops using any. */
  "reach/relay": method<null>("person")({
    url: z.string().max(2048).nullable(),
    token: z.string().max(1024).optional(),
  }),
};
