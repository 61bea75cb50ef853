import { Refusal } from "../../protocol/refusal.ts";
import type { Handlers, Services } from "../rpc/handler.ts";
import { chooseRemote, lastAddress, rememberAddress } from "./bind-address.ts";
import type { Listeners } from "./listeners.ts";

/** These methods change how other devices reach a running host. */
export function reachMethods({ host, paths }: Services, listeners: () => Listeners) {
  return {
    "reach/status": () => listeners().reach(),
    "reach/tailscale": async ({ on }) => {
      if (host.info().demo)
        throw new Refusal("conflict", "A demo leaves Tailscale alone. Run `reins start --tailscale`.");
      await listeners().useTailscale(on);
      return null;
    },
    "reach/relay": async ({ url, token }) => {
      const last = lastAddress(paths);
      const wanted = { relay: url !== null && relayOrigin(url), relayToken: token?.trim() || undefined };
      const remote = chooseRemote(wanted, last);
      await listeners().useRelay(remote.relay, remote.relayToken);
      if (last) rememberAddress(paths, { ...last, ...remote });
      return null;
    },
  } satisfies Partial<Handlers>;
}

/** A bare name is taken to mean HTTPS. */
function relayOrigin(typed: string): string {
  const text = typed.includes("://") ? typed.trim().replace(/^ws/i, "http") : `https://${typed.trim()}`;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw new Refusal("invalid", "Give the relay's address with no path, such as https://relay.example.com.");
}
