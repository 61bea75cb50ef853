import { randomBytes } from "node:crypto";
import { createServer, type IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import { KEY_BYTES, keyPairOf } from "../../channel/keys.ts";
import { formatLink } from "../../channel/link.ts";
import type { DataPaths } from "../../client/paths.ts";
import { listenOn, refuseUpgrade } from "../../http/listening.ts";
import { staticApp } from "../../http/static-app.ts";
import type { RelayState } from "../../protocol/host.ts";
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
    onRelayChange?(): void;
  };

/** `here` is for this machine's own browser, which needs no relay and no other copy of the app. */
type LinkOptions = Invitation & { here?: boolean };

export type Listeners = {
  url: string;
  port: number;
  relay(): RelayState | undefined;
  pairingLink(options?: LinkOptions): Promise<string>;
  close(): Promise<void>;
};

const RELAY_WAIT_MS = 2_000;

/** Opens the port and the local socket, or neither. The caller holds the data folder's lock. */
export async function openListeners(options: ListenerOptions): Promise<Listeners> {
  const { paths, accept, log } = options;
  const addresses = new Addresses(options.listen, options.publicUrl);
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
  async function openRelay(url: string): Promise<void> {
    const [{ RelayLink }, listener] = await Promise.all([import("./relay-link.ts"), channelListener()]);
    const answer = listener.answerRelayed.bind(listener);
    relay = new RelayLink({ url, token: options.relayToken, hostKeys, answer, log, onChange: options.onRelayChange });
    // Waiting here makes the first link work when it is shown, and the first status true.
    await Promise.race([relay.tried, delay(RELAY_WAIT_MS, undefined, { ref: false })]);
  }
  async function close(): Promise<void> {
    relay?.close();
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
  return {
    url,
    port,
    relay: () => relay?.state,
    async pairingLink({ here, ...invitation } = {}) {
      const place = here ? { url } : { url: options.relay ?? addresses.outsideUrl(port), app: options.appUrl };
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
