import { randomBytes } from "node:crypto";
import { createServer, type IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import type { Environment } from "../../agents/agent.ts";
import { KEY_BYTES, keyPairOf } from "../../channel/keys.ts";
import { formatLink } from "../../channel/link.ts";
import type { DataPaths } from "../../client/paths.ts";
import { listenOn, ownUrl, refuseUpgrade } from "../../http/listening.ts";
import { staticApp } from "../../http/static-app.ts";
import type { RelayState, TailscaleState } from "../../protocol/host.ts";
import type { Reach } from "../../protocol/reach-methods.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { TailscaleServe } from "../tailscale/tailscale-serve.ts";
import { Addresses, FOREIGN_HOST_MESSAGE } from "./addresses.ts";
import type { Address } from "./bind-address.ts";
import type { ChannelListener, ChannelListenerOptions } from "./channel-listener.ts";
import { openLocalListener } from "./local-listener.ts";
import { type DeviceStore, type Invitation, Pairing } from "./pairing.ts";
import type { RelayLink } from "./relay-link.ts";

/** Port 0 takes any free one. */
export type ListenerOptions = Pick<ChannelListenerOptions, "accept" | "log"> &
  Address & {
    paths: DataPaths;
    webRoot: string;
    keys: { hostSecretKey(create: () => Uint8Array): Uint8Array };
    devices: DeviceStore;
    env?: Environment;
    onReachChange?(): void;
  };

/** `here` is for this machine's own browser, which needs no relay and no other copy of the app. */
type LinkOptions = Invitation & { here?: boolean };

export type Listeners = {
  url: string;
  port: number;
  relay(): RelayState | undefined;
  tailscale(): TailscaleState | undefined;
  reach(): Promise<Reach>;
  /** Keeps the earlier relay unless this one registers the host. */
  useRelay(url?: string, token?: string): Promise<void>;
  useTailscale(on: boolean): Promise<void>;
  pairingLink(options?: LinkOptions): Promise<string>;
  close(): Promise<void>;
};

const RELAY_WAIT_MS = 2_000;

/** Opens the port and the local socket, or neither. The caller holds the data folder's lock. */
export async function openListeners(options: ListenerOptions): Promise<Listeners> {
  const { paths, accept, log } = options;
  const tailscale = new TailscaleServe({ home: paths.home, env: options.env ?? {}, onChange: options.onReachChange });
  const addresses = new Addresses(options.listen, options.publicUrl, () => tailscale.state?.url);
  const app = staticApp(options.webRoot, ({ headers }) =>
    addresses.allowsHost(headers.host) ? undefined : { status: 403, body: FOREIGN_HOST_MESSAGE },
  );
  const server = createServer(app);
  const hostKeys = keyPairOf(options.keys.hostSecretKey(() => randomBytes(KEY_BYTES)));
  const pairing = new Pairing(options.devices);

  // A host that only shells talk to never loads the channel.
  let loading: Promise<ChannelListener> | undefined;
  function channelListener(): Promise<ChannelListener> {
    loading ??= import("./channel-listener.ts")
      .then(({ ChannelListener }) => new ChannelListener({ hostKeys, pairing, accept, log }))
      .catch((error) => {
        loading = undefined;
        throw error;
      });
    return loading;
  }

  server.on("upgrade", async (request: IncomingMessage, stream: Duplex, head: Buffer) => {
    stream.on("error", () => stream.destroy());
    const refusal = upgradeRefusal(request, addresses, options.appUrl);
    if (refusal) return refuseUpgrade(stream, refusal);
    try {
      (await channelListener()).upgrade(request, stream, head);
    } catch (err) {
      log.error({ err }, "could not open the channel");
      stream.destroy();
    }
  });

  const port = await listenOn(server, options);
  server.on("error", (err) => log.error({ err }, "the port failed to accept a connection"));
  const localListener = await openLocalListener(
    paths,
    (wire) => accept(wire, { kind: "shell", name: "Shell" }),
    log,
  ).catch((error) => {
    server.close();
    throw error;
  });
  const url = addresses.url(port);
  let relay: RelayLink | undefined;
  async function linkTo(url: string, token?: string): Promise<RelayLink> {
    const [{ RelayLink }, listener] = await Promise.all([import("./relay-link.ts"), channelListener()]);
    const answer = listener.answerRelayed.bind(listener);
    return new RelayLink({ url, token, hostKeys, answer, log, onChange: options.onReachChange });
  }
  async function openRelay(url: string): Promise<void> {
    relay = await linkTo(url, options.relayToken);
    // Waiting here makes the first link work when it is shown, and the first status true.
    await Promise.race([relay.tried, delay(RELAY_WAIT_MS, undefined, { ref: false })]);
  }
  async function useRelay(url?: string, token?: string): Promise<void> {
    const next = url ? await linkTo(url, token) : undefined;
    await next?.tried;
    const problem = next?.state.problem;
    if (problem) {
      next.close();
      // The usual remedy is for a token that comes from the environment.
      const cause = problem.includes("REINS_RELAY_TOKEN") ? "The token is missing or wrong." : problem;
      throw new Refusal("unavailable", `The relay at ${url} can't be used. ${cause}`);
    }
    relay?.close();
    relay = next;
    options.onReachChange?.();
  }
  const target = ownUrl(options.listen, port);
  /** Tailscale comes first while it works, since the app is then served by this machine. */
  async function outsideUrl(): Promise<string> {
    const served = await tailscale.check(target);
    return served && !served.problem ? served.url : (relay?.state.url ?? addresses.outsideUrl(port));
  }
  async function close(): Promise<void> {
    relay?.close();
    // Serve lets go first, so that it never leads to a port that is free.
    await tailscale.close();
    server.close();
    server.closeAllConnections();
    await Promise.all([localListener.close(), loading?.then((listener) => listener.close())]);
  }
  if (options.relay) {
    await openRelay(options.relay).catch(async (error) => {
      await close();
      throw error;
    });
  }
  void tailscale.resume(target);
  return {
    url,
    port,
    relay: () => relay?.state,
    tailscale: () => tailscale.state,
    reach: async () => ({
      url: await outsideUrl(),
      hasTailscale: await tailscale.isInstalled(),
      tailscale: tailscale.state,
      relay: relay?.state,
    }),
    useRelay,
    useTailscale: (on) => (on ? tailscale.turnOn(target) : tailscale.turnOff()),
    async pairingLink({ here, ...invitation } = {}) {
      const place = here ? { url } : { url: await outsideUrl(), app: options.appUrl };
      return formatLink({ ...place, hostKey: hostKeys.publicKey, secret: pairing.issueSecret(invitation) });
    },
    close,
  };
}

function upgradeRefusal({ url, headers }: IncomingMessage, addresses: Addresses, appUrl?: string): string | undefined {
  const fromForeignPage =
    headers.origin !== undefined && headers.origin !== appUrl && !addresses.allowsOrigin(headers.origin);
  if (fromForeignPage || !addresses.allowsHost(headers.host)) return "403 Forbidden";
  return url === "/channel" ? undefined : "404 Not Found";
}
