import type { Client } from "../../client/client.ts";
import { lastAddress, type WantedAddress } from "../../host/listeners/bind-address.ts";
import { readConfig } from "../../host/settings/config.ts";
import type { HostInfo } from "../../protocol/host.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { startInBackground, stopHost } from "../background.ts";
import { paths, refuseInsideChat, withHost, withRunningHost } from "../connection.ts";
import { relayLine, tailscaleLine } from "../format/remote-access.ts";
import { print } from "../output.ts";
import { switchTailscale } from "../tailscale.ts";
import { welcome } from "../welcome.ts";

export async function run({ tailscale, ...named }: WantedAddress & { tailscale?: boolean }): Promise<void> {
  refuseInsideChat("restart the host");
  // The running host is not given up for one that can't start.
  readConfig(paths.config);
  const kept = await withRunningHost(
    async (client, host) => {
      if (host.demo) throw new Refusal("conflict", "A demo can't be restarted. Stop it and run `reins demo` again.");
      await stopHost(client, host.pid, { keepAgents: true });
      return lastAddress(paths);
    },
    () => undefined,
    { stable: true },
  );
  await startInBackground(paths.home, { ...kept, ...named });
  if (tailscale !== undefined) await withHost((client) => switchTailscale(client, tailscale));
  if (tailscale) return withHost(showCode);
  await withHost(async (client, { pid, url, version, relay, ...host }) => {
    const served = host.tailscale && (await client.call("reach/status", {})).tailscale;
    print({ running: true, pid, url, version, relay, tailscale: served }, () => [
      `Reins has restarted in the background, at ${url}`,
      relay && relayLine(relay),
      served && tailscaleLine(served),
    ]);
  });
}

function showCode(client: Client, host: HostInfo): Promise<void> {
  return welcome({
    host,
    pairingLink: async (link) => (await client.call("host/pair", link)).link,
    tailscale: async () => host.tailscale,
    headline: "Reins has restarted in the background",
    notes: [],
    details: { running: true, version: host.version },
    openFrom: undefined,
  });
}
