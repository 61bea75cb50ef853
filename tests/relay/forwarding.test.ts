import { once } from "node:events";
import { cpSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import pino from "pino";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { WebSocket } from "ws";
import { dialChannel } from "../../src/channel/dial.ts";
import { HANG_UP } from "../../src/channel/hang-ups.ts";
import { generateKeyPair } from "../../src/channel/keys.ts";
import { parseLink } from "../../src/channel/link.ts";
import { dataPaths } from "../../src/client/paths.ts";
import { Devices } from "../../src/host/devices/devices.ts";
import { openListeners } from "../../src/host/listeners/listeners.ts";
import { UNPAIRED_ATTEMPTS } from "../../src/host/listeners/pairing.ts";
import { Journal } from "../../src/journal/journal.ts";
import { DEFAULT_LIMITS } from "../../src/relay/limits.ts";
import { REINS } from "../support/cli.ts";
import { reservePort } from "../support/ports.ts";
import { until } from "../support/until.ts";
import { spawnRelay } from "./processes.ts";
import { expectBackPressure, ownRelay, tamperingProxy } from "./rig.ts";
import { answer, call, closeCode, identity, metricsOf, register, ring, socketTo } from "./stand-ins.ts";

function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "reins-relay-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

async function opened(socket) {
  await once(socket, "open");
  return socket;
}

describe("registering", () => {
  test("only the holder of a key gets its address, and its newest socket wins", async () => {
    const { url } = await ownRelay();
    const owner = identity();
    const first = await register(url, owner);
    const impostors = [
      register(url, { ...identity(), hostKey: owner.hostKey }),
      register(url, identity(), { edit: () => first.registration }),
      register(url, identity(), { edit: (message) => ({ ...message, hostKey: "A".repeat(43) }) }),
    ];
    for (const impostor of impostors) expect((await impostor).refused).toBe(HANG_UP.badProof);
    await call(first, url);

    const second = await register(url, owner);
    expect(await first.closed).toBe(HANG_UP.replaced);
    await call(second, url);
    second.socket.close();
    await until(async () => (await metricsOf(url)).hosts === 0);
    expect(await closeCode(await ring(url, owner.hostKey))).toBe(HANG_UP.hostAway);
  });

  test("a relay with a token takes no host without it", async () => {
    const { url } = await ownRelay({ token: "right" });
    const outcomes = await Promise.all(["", "wrong", "right"].map((token) => register(url, identity(), { token })));
    expect(outcomes.map(({ refused }) => refused)).toEqual([HANG_UP.badToken, HANG_UP.badToken, undefined]);
  });
});

describe("limits", () => {
  test("bad input ends only its own socket, and a call is answered once", async () => {
    const { url } = await ownRelay();
    const host = await register(url);
    const { id, device, answered } = await call(host, url);
    for (const path of ["/host", "/channel"]) {
      for (const data of ["text", "{}", Buffer.alloc(0), Buffer.alloc(2_000), Buffer.alloc(20_000)]) {
        const socket = await opened(socketTo(url, path));
        socket.send(data);
        expect([HANG_UP.malformed, 1009]).toContain(await closeCode(socket));
      }
    }
    await expect(opened(socketTo(url, "/other"))).rejects.toThrow("404");
    expect(await closeCode(answer(url, "nonsense"))).toBe(HANG_UP.malformed);
    for (const other of [id, "0".repeat(48)]) expect(await closeCode(answer(url, other))).toBe(HANG_UP.peerLeft);
    const eager = await ring(url, host.hostKey);
    eager.send(Buffer.alloc(100));
    expect(await closeCode(eager)).toBe(HANG_UP.malformed);

    device.send(Buffer.from("still here"));
    expect(String((await once(answered, "message"))[0])).toBe("still here");
    answered.close();
    expect(await closeCode(device)).toBe(HANG_UP.peerLeft);
    await until(async () => (await metricsOf(url)).sockets === 1);
    expect(await metricsOf(url)).toMatchObject({ hosts: 1, call_ends: 0, 'hang_ups_total{reason="malformed"}': 12 });
  });

  test("a socket that says nothing, gets no answer or ignores pings is closed, and a quiet call is not", async () => {
    const { url } = await ownRelay({ limits: { sweepMs: 300 } });
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => void vi.useRealTimers());
    const host = await register(url);
    const { device } = await call(host, url);
    const deaf = await register(url);
    deaf.socket.pause();
    const [unanswered] = await Promise.all([ring(url, host.hostKey), once(host.socket, "message")]);
    const sockets = [unanswered, await opened(socketTo(url, "/host")), await opened(socketTo(url, "/channel"))];
    vi.advanceTimersByTime(DEFAULT_LIMITS.openingMs).useRealTimers();
    expect(await Promise.all(sockets.map(closeCode))).toEqual(Array(3).fill(HANG_UP.tooSlow));
    await until(async () => (await metricsOf(url)).hosts === 1);
    deaf.socket.terminate();
    for (let sweep = 0; sweep < 2; sweep++) await once(device, "ping");
    expect(await metricsOf(url)).toMatchObject({ call_ends: 2 });
  });

  test("an address has its share of the sockets, and the node has its limit", async () => {
    const { url } = await ownRelay({ limits: { connections: 3, perAddress: 2 } });
    const from = (client) => {
      const socket = socketTo(url, "/host", { headers: { "x-forwarded-for": client } });
      return Promise.race([closeCode(socket), once(socket, "message").then(() => "in")]);
    };
    const outcomes = [];
    for (const client of ["a", "a", "a", "192.0.2.1", "192.0.2.2"]) outcomes.push(await from(client));
    expect(outcomes).toEqual(["in", "in", HANG_UP.busy, "in", HANG_UP.busy]);
  });

  test("a fast sender is slowed down, and loses nothing", async () => {
    const { url } = await ownRelay({ limits: { bytesPerSecond: 500_000 } });
    const { device, answered } = await call(await register(url), url);
    let received = 0;
    answered.on("message", () => received++);
    const start = performance.now();
    for (let index = 0; index < 100; index++) device.send(Buffer.alloc(10_000));
    await until(() => received === 100);
    expect(performance.now() - start).toBeGreaterThan(600);
  });

  test.each(["device", "answered"])(
    "a stalled reader (%s) holds a window, and holds up no other call",
    async (slow) => {
      const { url } = await ownRelay({ limits: { bytesPerSecond: 1e9 } });
      const host = await register(url);
      const ends = await call(host, url);
      await expectBackPressure(ends[slow === "device" ? "answered" : "device"], ends[slow], [url], () =>
        call(host, url),
      );
    },
  );

  test("metrics are not for the public", async () => {
    const status = async ({ url }, headers = {}) => (await fetch(`${url}/metrics`, { headers })).status;
    expect(await status(await ownRelay(), { "x-forwarded-for": "192.0.2.1" })).toBe(403);
    const guarded = await ownRelay({ metricsToken: "word" });
    expect([await status(guarded), await status(guarded, { authorization: "Bearer word" })]).toEqual([403, 200]);
  });
});

describe("a host's doors", () => {
  async function doorsAt(relay, relayToken?) {
    const paths = dataPaths({ REINS_HOME: temporaryFolder() });
    const journal = new Journal(paths.journal);
    const doors = await openListeners({
      ...{ paths, port: 0, listen: "127.0.0.1", webRoot: "", relay, relayToken },
      log: pino({ enabled: false }),
      keys: journal.keys,
      devices: new Devices(journal.devices, pino({ enabled: false }), () => {}),
      accept: (wire) => wire.listen({ message: (message) => wire.send(message), closed() {} }),
    });
    onTestFinished(() => doors.close().then(() => journal.close()));
    return {
      doors,
      phone: { ...parseLink(await doors.pairingLink()), deviceKeys: generateKeyPair(), deviceName: "P" },
    };
  }

  test("hold unpaired attempts through a relay to the same limits, and do not dial back for a stranger", async () => {
    const man = await tamperingProxy((await ownRelay()).url);
    onTestFinished(man.close);
    const { doors, phone } = await doorsAt(man.url);
    await until(() => doors.relay().connected);
    const dialsBack = () => man.recording.filter((entry) => entry.includes("/answer\n")).length;
    const now = vi.spyOn(performance, "now").mockReturnValue(performance.now());
    onTestFinished(() => now.mockRestore());
    await dialChannel(phone, WebSocket);

    expect(await closeCode(await ring(man.url, phone.hostKey))).toBe(HANG_UP.declined);
    const stranger = { ...phone, deviceKeys: generateKeyPair() };
    for (let attempt = 1; attempt < UNPAIRED_ATTEMPTS.count; attempt++) {
      await expect(dialChannel(stranger, WebSocket)).rejects.toThrow("already used");
    }
    await expect(dialChannel(stranger, WebSocket)).rejects.toThrow("did not complete");
    expect(dialsBack()).toBe(UNPAIRED_ATTEMPTS.count);

    await dialChannel(phone, WebSocket);
    await expect(dialChannel({ ...phone, secret: "x".repeat(4_000) }, WebSocket)).rejects.toThrow("did not complete");
  });

  test("say what is wrong with the relay, and return to it when it is back", async () => {
    const first = await ownRelay({ port: await reservePort(), token: "right" });
    const wrong = await doorsAt(first.url, "wrong");
    await until(() => wrong.doors.relay().problem.includes("REINS_RELAY_TOKEN"));
    await expect(dialChannel(wrong.phone, WebSocket)).rejects.toThrow("not connected to the relay");
    const astray = await doorsAt(wrong.doors.url);
    await until(() => astray.doors.relay().problem.includes("HTTP 404"));

    const { doors, phone } = await doorsAt(first.url, "right");
    await until(() => doors.relay().connected);
    await first.drain(0);
    await until(() => doors.relay().problem?.includes("ECONNREFUSED"));
    await ownRelay({ port: first.port, token: "right" });
    await until(() => doors.relay().connected);
    await dialChannel(phone, WebSocket);
  });
});

test("the command needs only the built files, writes nothing, and drains on SIGTERM", async () => {
  const folder = temporaryFolder();
  for (const name of ["dist/node", "dist/web/index.html", "package.json"]) {
    cpSync(join(dirname(REINS), "../..", name), join(folder, name), { recursive: true });
  }
  const before = readdirSync(folder, { recursive: true });
  const relay = await spawnRelay([], { program: join(folder, "dist/node/reins.js"), env: { HOME: folder } });
  onTestFinished(relay.kill);
  const page = await fetch(`${relay.url}/chat/abc`);
  expect(page.headers.get("content-security-policy")).toContain("frame-ancestors 'none'");
  expect(await page.text()).toContain('http-equiv="Content-Security-Policy"');
  expect(await (await fetch(`${relay.url}/healthz`)).text()).toBe("ok\n");
  await expect(spawnRelay(["--port", new URL(relay.url).port])).rejects.toThrow("is in use");

  const host = await register(relay.url);
  // It does not take part in the closing handshake, which keeps the drain going.
  (await register(relay.url)).socket.pause();
  relay.child.kill("SIGTERM");
  expect(await host.closed).toBe(HANG_UP.draining);
  expect(await relay.exited).toBe(0);
  expect(readdirSync(folder, { recursive: true })).toEqual(before);
});
