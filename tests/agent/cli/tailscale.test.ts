import { expect, test } from "vitest";
import { WebSocket } from "ws";
import { dialChannel } from "../../../src/channel/dial.ts";
import { generateKeyPair } from "../../../src/channel/keys.ts";
import { parseLink } from "../../../src/channel/link.ts";
import { MACHINE, standInTailscale } from "../../support/tailscale.ts";
import { until } from "../../support/until.ts";
import { ownWorld } from "../../support/world.ts";
import { crashHost } from "../restarts/rig.ts";

test("--tailscale ends at a link that pairs, is served only while the host runs, and can be turned off", async () => {
  const tailscale = standInTailscale({ https: false });
  const world = await ownWorld({ env: tailscale.env });
  const url = `https://${MACHINE}`;

  /** Connects as Serve would pass a browser on: to the entry's target, under the tailnet's name. */
  function pair(link, target = tailscale.target()) {
    class ThroughServe extends WebSocket {
      constructor(address) {
        const { host, pathname } = new URL(address);
        super(new URL(pathname, target), { headers: { host }, origin: url });
      }
    }
    const options = { ...parseLink(link), deviceKeys: generateKeyPair(), deviceName: "Phone" };
    return world.connect({ dial: () => dialChannel(options, ThroughServe), reconnect: false });
  }

  const refused = await world.reins("start", "--tailscale", "--no-open");
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("login.tailscale.com/f/serve") });

  tailscale.set({ https: true });
  const { json } = await world.reins("start", "--tailscale", "--no-open", "--json");
  expect(json.tailscale).toEqual({ url });
  expect(json.link).toContain(`${url}/#pair=`);
  expect(await (await pair(json.link)).call("device/list", {})).toMatchObject([{ name: "Phone" }]);

  // Otherwise the tailnet would reach whichever program took the port next.
  await world.reins("stop");
  expect(tailscale.target()).toBeUndefined();
  await world.startHost();
  expect(tailscale.target()).toBe(world.host.url);
  await pair(world.host.link);

  // Tailscale ends the command when it restarts.
  const sessions = () => Object.keys(tailscale.config().Foreground ?? {});
  const [first] = sessions();
  process.kill(Number(first));
  await until(sessions, ([pid]) => pid && pid !== first);

  await crashHost(world, () => until(sessions, (pids) => !pids.length));

  tailscale.set({ backend: "Stopped" });
  const { stdout } = await world.reins("pair");
  expect(stdout).toContain("`tailscale up`");
  expect(stdout).toContain(`${world.host.url}/#pair=`);

  tailscale.set({ backend: "Running" });
  const { link } = await world.client.call("host/pair", {});
  expect((await world.reins("start", "--no-tailscale", "--no-open")).code).toBe(0);
  expect(tailscale.target()).toBeUndefined();
  await expect(pair(link, world.host.url)).rejects.toThrow();
});
