import { lastAddress, type WantedAddress } from "../../host/listeners/bind-address.ts";
import { readConfig } from "../../host/settings/config.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { startInBackground, stopHost } from "../background.ts";
import { paths, refuseInsideChat, withHost, withRunningHost } from "../connection.ts";
import { relayLine } from "../format/remote-access.ts";
import { print } from "../output.ts";

export async function run(named: WantedAddress): Promise<void> {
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
  await withHost(async (_, { pid, url, version, relay }) =>
    print({ running: true, pid, url, version, relay }, () => [
      `Reins has restarted in the background, at ${url}`,
      relay && relayLine(relay),
    ]),
  );
}
