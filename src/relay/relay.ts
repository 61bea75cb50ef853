import { createServer, type IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import { WebSocketServer } from "ws";
import { FRAME_BYTES } from "../channel/frames.ts";
import { CALL_HEADER } from "../channel/registration.ts";
import { listenOn, ownUrl, refuseUpgrade } from "../http/listening.ts";
import { Admission, sourceOf } from "./admission.ts";
import { type Bus, LocalBus } from "./bus.ts";
import { Calls } from "./calls.ts";
import { Hosts } from "./hosts.ts";
import { httpRoutes } from "./http-routes.ts";
import type { RelayLimits } from "./limits.ts";
import { Metrics } from "./metrics.ts";
import { Peer } from "./peer.ts";

export type RelayOptions = {
  /** 0 takes any free port. */
  port: number;
  listen: string;
  webRoot: string;
  limits: RelayLimits;
  /** A host must know this token to register. */
  token?: string;
  metricsToken?: string;
  redis?: string;
  /** Believes `X-Forwarded-For` from any peer, and not only from this machine. */
  behindProxy?: boolean;
  warn(message: string): void;
};

export type Relay = { url: string; port: number; drain(withinMs: number): Promise<void> };

const SOCKET_OPTIONS = { noServer: true, maxPayload: FRAME_BYTES, autoPong: false, closeTimeout: 2_000 };
const HTTP_OPTIONS = { headersTimeout: 10_000, requestTimeout: 10_000, connectionsCheckingInterval: 2_000 };
/** These extra connections serve the app's files, the health check and sockets that are being turned away. */
const EXTRA_CONNECTIONS = 1_000;
const HTTP_IDLE_MS = 30_000;
const BATCH_MS = 20;

/** Joins devices to hosts, and forwards frames that it can't read. It writes nothing to disk. */
export async function startRelay(options: RelayOptions): Promise<Relay> {
  const { limits, warn } = options;
  const bus = await openBus(options, () => calls.endCrossNodeCalls());
  const metrics = new Metrics();
  const admission = new Admission(limits);
  const hosts = new Hosts(bus, options.token);
  const peers = new Set<Peer>();
  const sockets = new WebSocketServer({ ...SOCKET_OPTIONS, clientTracking: false });
  let draining = false;
  const calls = new Calls({ bus, limits, metrics });
  await calls.listen();

  const routes = new Map<string | undefined, (peer: Peer, request: IncomingMessage) => void>([
    ["/host", (peer) => hosts.accept(peer)],
    ["/channel", (peer) => calls.acceptDevice(peer)],
    ["/answer", (peer, { headers }) => calls.acceptAnswer(peer, headers[CALL_HEADER]?.replace("Bearer ", ""))],
  ]);

  function upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    stream.on("error", () => stream.destroy());
    const route = routes.get(request.url);
    if (!route) {
      refuseUpgrade(stream, "404 Not Found");
      return;
    }
    sockets.handleUpgrade(request, stream, head, (socket) => {
      const peer = new Peer(socket, limits, metrics);
      // The refusal is a close code, because a browser does not tell a page why an upgrade was refused.
      if (draining) return peer.hangUp("draining");
      const release = admission.admit(sourceOf(request, options.behindProxy));
      if (!release) return peer.hangUp("busy");
      track(peers, peer, socket, release);
      route(peer, request);
    });
  }

  const pages = httpRoutes({
    ...options,
    unhealthyReason: () => (draining ? "draining" : bus.up ? undefined : "no Redis"),
    metrics() {
      const buffered = [...peers].reduce((sum, peer) => sum + peer.buffered, 0);
      return metrics.render({ sockets: peers.size, hosts: hosts.size, ends: calls.size, buffered, busUp: bus.up });
    },
  });
  const server = createServer(HTTP_OPTIONS, pages).on("upgrade", upgrade).setTimeout(HTTP_IDLE_MS);
  server.maxConnections = limits.connections + EXTRA_CONNECTIONS;
  const port = await listenOn(server, options).catch((error) => {
    bus.close();
    throw error;
  });
  server.on("error", (error) => warn(`A connection could not be accepted: ${error.message}`));

  const sweeping = new AbortController();
  void sweep(peers, limits.sweepMs, sweeping.signal, () => {
    calls.sweep();
    admission.sweep();
  });

  return {
    url: ownUrl(options.listen, port),
    port,
    async drain(withinMs) {
      draining = true;
      sweeping.abort();
      // Sockets are closed a few at a time, so that they do not all reach the other nodes at once.
      await inBatches([...peers], withinMs, (peer) => peer.hangUp("draining"));
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
      bus.close();
    },
  };
}

async function openBus({ redis: url, warn }: RelayOptions, lost: () => void): Promise<Bus> {
  if (url === undefined) return new LocalBus();
  const { RedisBus } = await import("./redis-bus.ts");
  return RedisBus.open({ url, warn, lost });
}

/** This is separate from `upgrade`, whose closure would keep each socket's request in memory. */
function track(peers: Set<Peer>, peer: Peer, socket: NodeJS.EventEmitter, release: () => void): void {
  peers.add(peer);
  socket.on("close", () => {
    peers.delete(peer);
    release();
  });
}

/** Pings are spread out: thousands at once would hold up the frames behind them. */
async function sweep(peers: Set<Peer>, everyMs: number, signal: AbortSignal, also: () => void): Promise<void> {
  while (!signal.aborted) {
    const next = delay(everyMs, undefined, { ref: false });
    await inBatches([...peers], everyMs / 4, (peer) => peer.sweep());
    also();
    await next;
  }
}

/** Acts on the peers in batches, spread over at most `withinMs`. */
async function inBatches(peers: Peer[], withinMs: number, act: (peer: Peer) => void): Promise<void> {
  const step = Math.max(10, Math.ceil(peers.length / Math.max(1, withinMs / BATCH_MS)));
  for (const [index, peer] of peers.entries()) {
    if (index && index % step === 0) await delay(BATCH_MS);
    act(peer);
  }
}
