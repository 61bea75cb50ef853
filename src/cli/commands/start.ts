import type { Client } from "../../client/client.ts";
import type { WantedAddress } from "../../host/listeners/bind-address.ts";
import type { HostInfo } from "../../protocol/host.ts";
import { messageOf } from "../../protocol/refusal.ts";
import { paths, refuseInsideChat, withHost, withRunningHost } from "../connection.ts";
import { styled, warn } from "../output.ts";
import { welcome } from "../welcome.ts";

type Options = WantedAddress & { tailscale?: boolean; detach?: boolean; open: boolean };

export async function run(options: Options): Promise<void> {
  const openFrom = options.open ? paths.home : undefined;

  if (options.tailscale !== undefined) refuseInsideChat("change where the host can be reached");

  async function applyTailscale(client: Client) {
    if (options.tailscale !== undefined)
      await (await import("../tailscale.ts")).switchTailscale(client, options.tailscale);
  }

  const enter = (headline: string) => async (client: Client, host: HostInfo) => {
    await applyTailscale(client);
    await welcome({
      host,
      pairingLink: async (link) => (await client.call("host/pair", link)).link,
      tailscale: async () => (await client.call("pairing/status", {})).tailscale,
      headline,
      notes: [styled("dim", "`reins stop` stops it.")],
      openFrom,
    });
  };

  function enterRunning(client: Client, host: HostInfo) {
    const { port, listen, publicUrl, relay, appUrl } = options;
    const namesOtherRelay = relay !== undefined && (relay || undefined) !== host.relay?.url;
    if (port || listen || publicUrl || namesOtherRelay || appUrl !== undefined) {
      warn("A running host keeps its address. To change it, give the same flags to `reins restart`.");
    }
    return enter("Reins is already running")(client, host);
  }

  async function startDetached() {
    const { startInBackground } = await import("../background.ts");
    await startInBackground(paths.home, options);
    await withHost(enter("Reins is running in the background"));
  }

  async function startHere() {
    const { becomeHost, stopSignal, untilClosed } = await import("../hosting.ts");
    const signalled = stopSignal();
    const host = await becomeHost(options);
    if (!host) return withHost(enterRunning);
    // The host is this process, so a failure must not end the command.
    if (options.tailscale !== undefined) await withHost(applyTailscale).catch((error) => warn(messageOf(error)));
    await welcome({
      host: { url: host.url, pid: process.pid, relay: host.relay() },
      pairingLink: host.pairingLink,
      tailscale: async () => host.tailscale(),
      headline: "Reins is running",
      notes: [styled("dim", "Ctrl+C stops it.")],
      openFrom,
    });
    await untilClosed(host, signalled);
    process.exit();
  }

  await withRunningHost(enterRunning, options.detach ? startDetached : startHere);
}
