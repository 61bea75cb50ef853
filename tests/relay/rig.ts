import { once } from "node:events";
import { createServer, request } from "node:http";
import { expect, onTestFinished } from "vitest";
import { WebSocket, WebSocketServer } from "ws";
import { dialChannel } from "../../src/channel/dial.ts";
import { generateKeyPair } from "../../src/channel/keys.ts";
import { parseLink } from "../../src/channel/link.ts";
import { DEFAULT_LIMITS } from "../../src/relay/limits.ts";
import { startRelay } from "../../src/relay/relay.ts";
import { reservePort } from "../support/ports.ts";
import { until } from "../support/until.ts";
import type { World } from "../support/world.ts";
import { metricsOf, socketTo } from "./stand-ins.ts";

/** Starts a relay in the test's own process, whose limits can be made small. */
export async function ownRelay({ limits = {}, ...options } = {}) {
  const base = { port: 0, listen: "127.0.0.1", webRoot: "/nonexistent", warn() {} };
  const relay = await startRelay({ ...base, ...options, limits: { ...DEFAULT_LIMITS, ...limits } });
  onTestFinished(() => relay.drain(0));
  return relay;
}

type Passing = { path: string; inward: boolean; data: Buffer };

/** Stands where a load balancer does, sees all that a relay sees, and can do to it what a bad relay could. */
export async function tamperingProxy(...nodes: string[]) {
  const man = {
    url: "",
    recording: [] as Buffer[],
    /** Counts the sockets that devices have opened. */
    dials: 0,
    pick: (_path: string) => nodes[0],
    /** Gives the frames to pass on in place of this one. */
    tamper: ({ data }: Passing): Buffer[] | "cut" => [data],
    close() {
      for (const socket of sockets.clients) socket.terminate();
      server.close();
      server.closeAllConnections();
    },
  };
  const record = ({ url, rawHeaders }) => man.recording.push(Buffer.from([url, ...rawHeaders].join("\n")));
  const server = createServer((incoming, outgoing) => {
    record(incoming);
    const onward = request(man.pick(incoming.url) + incoming.url, { headers: incoming.headers }, (response) =>
      response.pipe(outgoing.writeHead(response.statusCode, response.headers)),
    );
    incoming.pipe(onward.on("error", () => outgoing.writeHead(502).end()));
  });
  const sockets = new WebSocketServer({ server }).on("connection", (outer, incoming) => {
    const { url: path, headers } = incoming;
    record(incoming);
    if (path === "/channel") man.dials++;
    const inner = socketTo(man.pick(path), path, { headers: { authorization: headers.authorization ?? "" } });
    outer.on("error", () => {}).pause();
    inner.on("open", () => outer.resume());
    for (const [from, to] of [
      [outer, inner],
      [inner, outer],
    ]) {
      from.on("message", (data, binary) => {
        man.recording.push(data);
        const frames = man.tamper({ path, inward: from === outer, data });
        if (frames === "cut") return from.terminate();
        for (const frame of frames) if (to.readyState === WebSocket.OPEN) to.send(frame, { binary });
      });
      from.on("close", (code) => {
        to.resume();
        if (code >= 1012) to.close(code);
        else to.close();
      });
    }
  });
  await once(server.listen(await reservePort(), "127.0.0.1"), "listening");
  man.url = `http://127.0.0.1:${server.address().port}`;
  return man;
}

export async function startWithRelay(world: World, relay: string, env = {}) {
  const flags = ["--port", String(await reservePort()), "--relay", relay, "--detach", "--no-open", "--json"];
  const started = await world.reinsWith({ env }, "start", ...flags);
  expect(started).toMatchObject({ code: 0 });
  world.host = started.json;
  // A start waits only briefly for the relay.
  world.client = await until(
    () => world.connect(),
    (client) => client.connection.get().host.relay.connected,
  );
}

/** Pairs the app's own client through the relay. It closes with the test, or the next test would count its pings. */
export async function pairedClient(world: World) {
  const { link } = await world.client.call("host/pair", {});
  const options = { ...parseLink(link), deviceKeys: generateKeyPair(), deviceName: "Phone" };
  const client = await world.connect({ dial: () => dialChannel(options, WebSocket), reconnect: true });
  onTestFinished(() => client.close());
  return client;
}

/** Sends 48 MB to a reader that has stalled, and checks that the relay keeps next to none of it and loses nothing. */
export async function expectBackPressure(sender: WebSocket, reader: WebSocket, nodes: string[], whileStalled?) {
  const count = 3_000;
  const received = [];
  reader.on("message", (frame) => received.push(frame.readUInt32BE())).pause();
  for (let index = 0; index < count; index++) {
    const frame = Buffer.alloc(16_000);
    frame.writeUInt32BE(index);
    sender.send(frame);
  }
  const total = async (name) => (await Promise.all(nodes.map(metricsOf))).reduce((sum, all) => sum + all[name], 0);
  const looks = [];
  await until(
    async () => looks.unshift(await total("bytes_total")),
    () => looks[0] > 100_000 && looks[0] === looks[4],
  );
  expect(await total("buffered_bytes")).toBeLessThan(400_000);
  // The rest of what was forwarded is in the system's socket buffers.
  expect(looks[0]).toBeLessThan(24_000_000);
  await whileStalled?.();
  reader.resume();
  await until(() => received.length === count);
  expect(received.every((value, index) => value === index)).toBe(true);
}
