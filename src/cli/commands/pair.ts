import { isLoopback } from "../../channel/link.ts";
import { ROLE_LABELS, ROLE_SUMMARIES, type Role } from "../../protocol/access.ts";
import { withHost } from "../connection.ts";
import { linkWarnings, qrCode, relayLine, tailscaleLine } from "../format/remote-access.ts";
import { print, styled } from "../output.ts";
import { LINK_NOTE } from "../welcome.ts";

export async function run({ here, role = "full" }: { here?: boolean; role?: Role }): Promise<void> {
  const { link, relay, tailscale } = await withHost(async (client, { relay, tailscale }) => ({
    ...(await client.call("host/pair", { here, role })),
    relay,
    tailscale: tailscale && (await client.call("pairing/status", {})).tailscale,
  }));
  print({ link }, () => [
    qrCode(link),
    styled("cyan", link),
    "",
    `Role: ${ROLE_LABELS[role]}. ${ROLE_SUMMARIES[role]}`,
    styled("dim", LINK_NOTE),
    ...linkWarnings(link),
    !here && relay?.connected === false && relayLine(relay),
    !here && tailscale && tailscaleLine(tailscale),
    !here && isLoopback(link) && "Only this machine can open it. For a phone, run `reins start --tailscale`.",
  ]);
}
