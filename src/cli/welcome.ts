import { isLoopback } from "../channel/link.ts";
import type { HostInfo, TailscaleState } from "../protocol/host.ts";
import { messageOf } from "../protocol/refusal.ts";
import { openInBrowser } from "../system/browser.ts";
import { insideChat } from "./connection.ts";
import { linkWarnings, qrCode, relayLine, tailscaleLine } from "./format/remote-access.ts";
import { npmScript } from "./npm-script.ts";
import { type Lines, print, styled, warn } from "./output.ts";

type Welcome = {
  host: Pick<HostInfo, "url" | "pid" | "relay">;
  pairingLink(options: { here?: boolean }): Promise<string>;
  /** This is asked once the link is made, since making one checks Tailscale. */
  tailscale?(): Promise<TailscaleState | undefined>;
  headline: string;
  notes: Lines;
  /** More fields for the JSON. */
  details?: object;
  /** Opens a browser, with this private folder to hand the link over in. */
  openFrom: string | undefined;
};

export const LINK_NOTE = "The link pairs one browser, within 10 minutes. `reins pair` makes another.";

/** Says that a host is ready, and lets the person in. An agent gets no link: with one it could answer itself. */
export async function welcome({
  host,
  pairingLink,
  headline,
  notes,
  details,
  openFrom,
  ...asks
}: Welcome): Promise<void> {
  const link = insideChat ? null : await pairingLink({});
  const tailscale = insideChat ? undefined : await asks.tailscale?.();
  print({ url: host.url, link, pid: host.pid, relay: host.relay, tailscale, ...details }, () => [
    [styled("bold", headline), ` at ${host.url}`],
    host.relay && relayLine(host.relay),
    tailscale && tailscaleLine(tailscale),
    link !== null && !isLoopback(link) && `\n${qrCode(link)}`,
    ...(link ? ["", ["  ", styled("cyan", link)], "", styled("dim", LINK_NOTE), ...linkWarnings(link)] : []),
    ...notes,
    npmScript === "start" && styled("dim", "In this clone, `npm start -- COMMAND` does what `reins COMMAND` does."),
  ]);
  if (!link || !openFrom) return;
  // A link works once, so the browser gets its own.
  const own = await pairingLink({ here: true });
  try {
    openInBrowser(own, openFrom);
  } catch (error) {
    // This is no error, because the person has the printed link too.
    warn(`No browser could be opened: ${messageOf(error)}`);
  }
}
