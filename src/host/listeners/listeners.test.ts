import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import pino from "pino";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { WebSocket } from "ws";
import { dialChannel } from "../../channel/dial.ts";
import { generateKeyPair } from "../../channel/keys.ts";
import { parseLink } from "../../channel/link.ts";
import { dialLocal, HostNotRunning } from "../../client/local.ts";
import { dataPaths } from "../../client/paths.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { openListeners } from "./listeners.ts";
import { UNPAIRED_ATTEMPTS } from "./pairing.ts";

function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "reins-listeners-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Listeners to a host that echoes every message. */
async function open(overrides = {}) {
  const home = temporaryFolder();
  const webRoot = join(home, "web");
  mkdirSync(join(webRoot, "assets"), { recursive: true });
  const files = { "index.html": "page", "assets/a.js": "plain", "assets/a.js.br": "packed", "../private": "secret" };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(webRoot, name), content);
  const devices = new Map();
  const actors = [];
  const paths = dataPaths({ REINS_HOME: home });
  const listeners = await openListeners({
    paths,
    port: 0,
    listen: "127.0.0.1",
    webRoot,
    log: pino({ enabled: false }),
    keys: { hostSecretKey: (create) => create() },
    devices: {
      withKey: (key) => devices.get(key),
      add: (key, name) => devices.set(key, { id: `device-${devices.size}`, name }).get(key),
      update() {},
    },
    accept(wire, actor) {
      actors.push(actor);
      wire.listen({ message: (message) => wire.send(message), closed() {} });
    },
    ...overrides,
  });
  onTestFinished(() => listeners.close());
  const invite = async () => ({
    ...parseLink(await listeners.pairingLink()),
    deviceKeys: generateKeyPair(),
    deviceName: "Phone",
  });
  return { listeners, paths, devices, actors, invite };
}

const dial = (options, Socket = WebSocket) => dialChannel(options, Socket);
const refusal = (words) => ({ reason: "forbidden", message: expect.stringContaining(words) });

/** The echo, or `undefined` if the wire closes first. */
function echo(wire, message) {
  wire.send(message);
  return new Promise((resolve) => wire.listen({ message: resolve, closed: resolve }));
}

async function rawSocket(listeners, options = {}) {
  const socket = new WebSocket(`ws://127.0.0.1:${listeners.port}/channel`, options);
  await once(socket, "open");
  return socket;
}

async function fetchRaw(listeners, path, headers = {}) {
  const [response] = await once(get({ host: "127.0.0.1", port: listeners.port, path, headers }), "response");
  return { status: response.statusCode, ...response.headers, body: await text(response) };
}

describe("pairing", () => {
  test("a link pairs one device, which then needs none", async () => {
    const { invite, actors, devices } = await open();
    const phone = { ...(await invite()), deviceName: "Phone\u001b\n" };
    expect(await echo(await dial(phone), "hi")).toBe("hi");
    await dial(phone);
    await dial({ ...phone, secret: undefined });
    await dial({ ...(await invite()), deviceKeys: phone.deviceKeys });
    expect(actors).toEqual(Array(4).fill({ kind: "device", name: "Phone", deviceId: "device-0" }));
    expect(devices.size).toBe(1);
  });

  test("no link, a spent link and a revoked device are refused", async () => {
    const { invite, actors, devices } = await open();
    const phone = await invite();
    await expect(dial({ ...phone, secret: undefined })).rejects.toMatchObject(refusal("not paired"));
    await dial(phone);
    await expect(dial({ ...phone, deviceKeys: generateKeyPair() })).rejects.toMatchObject(refusal("already used"));
    devices.clear();
    await expect(dial(phone)).rejects.toMatchObject(refusal("already used"));
    expect(actors).toHaveLength(1);
  });

  test("a link expires after ten minutes", async () => {
    const phone = await (await open()).invite();
    vi.setSystemTime(Date.now() + LIMITS.pairingMs);
    onTestFinished(() => vi.useRealTimers());
    await expect(dial(phone)).rejects.toMatchObject(refusal("expired"));
  });

  test("of two devices that race for a link, one gets in", async () => {
    const phone = await (await open()).invite();
    const results = await Promise.allSettled([dial(phone), dial({ ...phone, deviceKeys: generateKeyPair() })]);
    expect(results.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  });

  test.each([1, 2])("pairing survives the loss of the host's frame %i", async (lost) => {
    const phone = await (await open()).invite();
    let count = 0;
    class Lossy extends WebSocket {
      emit(event, ...rest) {
        return event === "message" && ++count === lost ? this.terminate() : super.emit(event, ...rest);
      }
    }
    await expect(dial(phone, Lossy)).rejects.toThrow("did not complete");
    expect(await echo(await dial(phone), "hi")).toBe("hi");
  });

  test("a replayed handshake gains nothing", async () => {
    const { listeners, invite, actors } = await open();
    const recording = [];
    class Recorded extends WebSocket {
      send(frame) {
        recording.push(frame);
        super.send(frame);
      }
    }
    await dial(await invite(), Recorded);
    const socket = await rawSocket(listeners);
    for (const frame of recording) socket.send(frame);
    await once(socket, "close");
    expect(actors).toHaveLength(1);
  });

  test("unpaired attempts are limited, and idle sockets make room, while a paired device gets in", async () => {
    const { listeners, invite } = await open();
    const phone = await invite();
    await dial(phone);
    const now = vi.spyOn(performance, "now").mockReturnValue(performance.now() + UNPAIRED_ATTEMPTS.perMs);
    onTestFinished(() => now.mockRestore());
    const stranger = { ...phone, deviceKeys: generateKeyPair(), secret: undefined };
    for (let attempt = 0; attempt < UNPAIRED_ATTEMPTS.count; attempt++) {
      await expect(dial(stranger)).rejects.toThrow("not paired");
    }
    await expect(dial(stranger)).rejects.toThrow("did not complete");
    await Promise.all(Array.from({ length: 260 }, () => rawSocket(listeners)));
    expect(await echo(await dial(phone), "hi")).toBe("hi");
    now.mockReturnValue(performance.now() + UNPAIRED_ATTEMPTS.perMs + 1);
    await expect(dial(stranger)).rejects.toThrow("not paired");
  });
});

describe("bad input", () => {
  test("malformed, oversized and absent handshakes end only their own connection", async () => {
    const { listeners, invite } = await open();
    const frames = ["text", Buffer.alloc(0), Buffer.alloc(112), Buffer.alloc(5_000), Buffer.alloc(100_000), undefined];
    await Promise.all(
      frames.map(async (frame) => {
        const socket = await rawSocket(listeners);
        if (frame !== undefined) socket.send(frame);
        await new Promise((resolve) => socket.on("error", resolve).on("close", resolve));
      }),
    );
    expect(await echo(await dial(await invite()), "hi")).toBe("hi");
  });

  test("each listener carries a long message, and hangs up past the limit", async () => {
    const { paths, invite } = await open();
    const long = "語".repeat(400_000);
    for (const enter of [() => dialLocal(paths), async () => dial(await invite())]) {
      expect((await echo(await enter(), long)) === long).toBe(true);
      expect(await echo(await enter(), "x".repeat(LIMITS.messageBytes + 1))).toBeUndefined();
    }
  });

  test("a taken port is named, and leaves no socket behind", async () => {
    const { port } = (await open()).listeners;
    const paths = dataPaths({ REINS_HOME: temporaryFolder() });
    await expect(open({ port, paths })).rejects.toMatchObject({
      message: expect.stringMatching(`${port}.*--port`),
      cause: { code: "EADDRINUSE" },
    });
    await expect(dialLocal(paths)).rejects.toBeInstanceOf(HostNotRunning);
  });

  test.each(["reins.test", "https://reins.test/path"])("%s is no public URL", async (publicUrl) => {
    await expect(open({ publicUrl })).rejects.toMatchObject({ reason: "invalid" });
  });
});

describe("HTTP", () => {
  test("serves the app's files and nothing else", async () => {
    const { listeners } = await open();
    expect(await fetchRaw(listeners, "/chat/abc")).toMatchObject({
      body: "page",
      "cache-control": "no-cache",
      "content-security-policy": expect.stringMatching(/default-src 'self';.*frame-ancestors 'none'/),
      "x-content-type-options": "nosniff",
    });
    const { etag } = await fetchRaw(listeners, "/");
    expect(await fetchRaw(listeners, "/new", { "if-none-match": etag })).toMatchObject({ status: 304, body: "" });
    expect(await fetchRaw(listeners, "/new", { "if-none-match": '"earlier"' })).toMatchObject({ body: "page" });
    expect(await fetchRaw(listeners, "/assets/a.js", { "accept-encoding": "gzip, br" })).toMatchObject({
      body: "packed",
      "content-encoding": "br",
      "cache-control": expect.stringContaining("immutable"),
    });
    expect(await fetchRaw(listeners, "/assets/a.js")).toMatchObject({ body: "plain" });
    expect(await fetchRaw(listeners, "/assets/b.js")).toMatchObject({ status: 404, "cache-control": "no-cache" });
    for (const path of ["/../private", "/..%2fprivate"])
      expect((await fetchRaw(listeners, path)).body).not.toBe("secret");
  });

  test("with a public URL, a foreign Host is refused, and an app of any origin may dial", async () => {
    const { listeners } = await open({ publicUrl: "https://reins.test/" });
    expect(await listeners.pairingLink()).toMatch(/^https:\/\/reins\.test\/#pair=/);
    for (const host of ["reins.test", "localhost:9", "[::1]:9"]) {
      expect(await fetchRaw(listeners, "/", { host })).toMatchObject({ status: 200 });
      await rawSocket(listeners, { headers: { host }, origin: `http://${host}` });
    }
    for (const host of ["other.test", "localhost.other.test"]) {
      expect(await fetchRaw(listeners, "/", { host })).toMatchObject({ status: 403 });
      await expect(rawSocket(listeners, { headers: { host } })).rejects.toThrow("403");
      await rawSocket(listeners, { origin: `http://${host}` });
    }
  });

  test("a host that is for its own machine only lets no foreign page knock, but for its app's", async () => {
    const { listeners } = await open({ appUrl: "https://app.test" });
    await expect(rawSocket(listeners, { origin: "https://other.test" })).rejects.toThrow("403");
    await rawSocket(listeners, { origin: "https://app.test" });
    expect(parseLink(await listeners.pairingLink())).toMatchObject({ app: "https://app.test", url: listeners.url });
    expect(await listeners.pairingLink({ here: true })).toContain(`${listeners.url}/#pair=`);
  });
});

describe("the local socket", () => {
  test("replaces a stale file, is private, and delivers the last reply before closing", async () => {
    const paths = dataPaths({ REINS_HOME: temporaryFolder() });
    writeFileSync(paths.socket, "");
    await expect(dialLocal(paths)).rejects.toBeInstanceOf(HostNotRunning);
    const { listeners } = await open({
      paths,
      accept(wire, actor) {
        wire.send(actor.kind);
        void listeners.close();
      },
    });
    expect(statSync(paths.socket).mode & 0o777).toBe(0o600);
    expect(await text(connect(paths.socket))).toBe("shell\n");
  });

  test("works for a data folder too long for a socket path, however it is spelled", async () => {
    const root = temporaryFolder();
    const home = join(root, "long".repeat(40));
    const paths = dataPaths({ REINS_HOME: home });
    mkdirSync(home);
    symlinkSync(home, join(root, "short"));
    await open({ paths });
    expect(statSync(dirname(paths.socket)).mode & 0o777).toBe(0o700);
    const wire = await dialLocal(dataPaths({ REINS_HOME: join(root, "short"), TMPDIR: root }));
    expect(await echo(wire, "hi")).toBe("hi");
  });
});
