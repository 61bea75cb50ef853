import { once } from "node:events";
import { createClient } from "redis";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { findProgram } from "../../scripts/programs.mjs";
import { HANG_UP } from "../../src/channel/hang-ups.ts";
import { Outbox } from "../../src/client/outbox.ts";
import { memoryStorage } from "../support/memory-storage.ts";
import { reservePort } from "../support/ports.ts";
import { until } from "../support/until.ts";
import { ownWorld } from "../support/world.ts";
import { spawnRedis, spawnRelay } from "./processes.ts";
import { expectBackPressure, ownRelay, pairedClient, startWithRelay, tamperingProxy } from "./rig.ts";
import { call, closeCode, identity, metricsOf, register, ring } from "./stand-ins.ts";

/** Sweeps with this interval wait for `begun`. */
const sweeps = vi.hoisted(() => ({ everyMs: 300, begun: undefined }));
vi.mock("node:timers/promises", async (original) => {
  const timers = await original();
  const setTimeout = async (ms, ...rest) => {
    if (ms === sweeps.everyMs) await sweeps.begun;
    return timers.setTimeout(ms, ...rest);
  };
  return { ...timers, setTimeout };
});

const skip = !findProgram("redis-server");
if (skip) console.warn("Skipping the tests of several relay nodes: redis-server is not installed.");

async function own(starting) {
  const started = await starting;
  onTestFinished(started.kill);
  return started;
}

const health = async ({ url }) => (await fetch(`${url}/healthz`)).status;

test("a Redis that can't be used is named, and its password is not", async () => {
  const address = `127.0.0.1:${await reservePort()}`;
  const { message } = await spawnRelay([], { env: { REINS_REDIS_URL: `redis://:hunter2@${address}` } }).catch((e) => e);
  expect(message).toContain(`exited with 1: Can't use Redis at ${address}`);
  expect(message).not.toContain("hunter2");
  await expect(ownRelay({ redis: address })).rejects.toThrow("redis://HOST");
});

describe.skipIf(skip)("several nodes on Redis", () => {
  test("share hosts and calls, keep nothing there, and a stalled reader holds only a window", async () => {
    const redis = await own(spawnRedis());
    const node = async () => (await ownRelay({ redis: redis.url, limits: { bytesPerSecond: 1e9 } })).url;
    const [a, b, c] = await Promise.all([node(), node(), node()]);
    const owner = identity();
    expect(await closeCode(await ring(b, owner.hostKey))).toBe(HANG_UP.hostAway);
    const earlier = await register(b, owner);
    const host = await register(a, owner);
    expect(await earlier.closed).toBe(HANG_UP.replaced);

    const { device, answered } = await call(host, b, c);
    const inspector = await createClient({ url: redis.url }).connect();
    onTestFinished(() => inspector.destroy());
    await expectBackPressure(answered, device, [b, c], async () => {
      expect(Number(/^used_memory:(\d+)/m.exec(await inspector.info("memory"))[1])).toBeLessThan(4_000_000);
      await call(host, b, c);
    });
    expect(await inspector.dbSize()).toBe(0);
    device.close();
    expect(await closeCode(answered)).toBe(HANG_UP.peerLeft);
  });

  test("the end of a call does not outlive a node that hangs", async () => {
    const redis = await own(spawnRedis());
    const other = await own(spawnRelay(["--redis", redis.url]));
    // Such quick sweeps would also end a call that is slow to be joined.
    let beginSweeps: () => void;
    sweeps.begun = new Promise((resolve) => {
      beginSweeps = resolve;
    });
    const { url } = await ownRelay({ redis: redis.url, limits: { sweepMs: sweeps.everyMs } });
    const { device, answered } = await call(await register(url), other.url, url);
    // A node that passed these on would keep the call open.
    const talking = setInterval(() => device.send(Buffer.from("still here")), sweeps.everyMs / 10);
    onTestFinished(() => clearInterval(talking));
    await once(answered, "message");
    other.child.kill("SIGSTOP");
    beginSweeps();
    expect(await closeCode(answered)).toBe(HANG_UP.peerLeft);
    expect(await metricsOf(url)).toMatchObject({ hosts: 1, call_ends: 0 });
  });

  test("killing a node, and then Redis, mid-stream loses and doubles nothing", async () => {
    let redis = await own(spawnRedis());
    const node = () => own(spawnRelay(["--redis", redis.url]));
    const [a, b, c] = await Promise.all([node(), node(), node()]);
    const man = await tamperingProxy();
    onTestFinished(man.close);
    let hostsAt = a;
    man.pick = (path) => (path === "/channel" ? b : hostsAt).url;
    const world = await ownWorld({ host: false });
    await startWithRelay(world, man.url);
    const phone = await pairedClient(world);
    const chat = await world.newChat();
    const { view } = phone.openChat(chat.id);
    const outbox = new Outbox(phone, memoryStorage());
    const send = (prompt) => outbox.send({ chat: chat.id, prompt });
    const streamed = () => view.get()?.items.find(({ kind }) => kind === "assistant")?.text ?? "";
    const indexes = () => [...streamed().matchAll(/\[(\d+)@/g)].map((match) => Number(match[1]));
    async function streamsOn() {
      await phone.ready();
      const seen = indexes().length;
      await until(() => indexes().length > seen + 3);
      expect(indexes()).toEqual(indexes().map((_, index) => index));
    }
    const offline = () => until(() => phone.connection.get().status === "offline");

    await chat.send("stream 5000 20");
    await streamsOn();
    hostsAt = c;
    send("say as the node dies");
    await Promise.all([a.kill(), offline()]);
    await streamsOn();

    send("say as Redis dies");
    await Promise.all([redis.kill(), offline()]);
    send("say while Redis is away");
    await until(async () => (await health(b)) === 503);
    redis = await own(spawnRedis(redis.port));
    await streamsOn();
    expect([await health(b), await health(c)]).toEqual([200, 200]);

    const { queue } = await chat.until(({ queue }) => queue.length >= 3);
    expect(queue.map(({ text }) => text)).toEqual([
      "say as the node dies",
      "say as Redis dies",
      "say while Redis is away",
    ]);
    await chat.interrupt();
    const rows = (items) => JSON.stringify(items.map(({ id, text }) => [id, text]));
    await until(async () => rows(view.get().items) === rows(await chat.items()));
  });
});
