import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Multiplexer } from "./multiplexer.ts";
import { readAll, STREAM_LIMITS, writeAll } from "./stream.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Joins two multiplexers by a link with an endless buffer, which is where a flood would delay a message. */
function link({ bytesPerMs = 10_000, delayMs = 1 } = {}) {
  const direction = (to) => ({
    packetBytes: 16_000,
    freeAt: 0,
    carried: 0,
    backlog: () => 0,
    waitMs() {
      return Math.max(0, this.freeAt - performance.now());
    },
    sendPacket(head, body) {
      const packet = Buffer.concat([head, body]);
      this.carried += body.length;
      this.freeAt = Math.max(this.freeAt, performance.now()) + packet.length / bytesPerMs;
      setTimeout(() => to().receive(packet), Math.ceil(this.waitMs()) + delayMs);
    },
  });
  const down = direction(() => client);
  const [host, client] = [new Multiplexer(down), new Multiplexer(direction(() => host))];
  return { host, client, down, open: (id) => [host.open(id), client.open(id)] };
}

async function flood(stream) {
  const chunk = new Uint8Array(65_000);
  while (await stream.write(chunk));
}

async function drain(stream) {
  for await (const _ of stream);
}

test("chunks keep their order and boundaries, and each direction ends by itself", async () => {
  const [near, far] = link().open(1);
  const chunks = [1, 0, 16_000, 900_000, 3].map((size, index) => Buffer.alloc(size, index));
  for (const chunk of chunks) void near.write(chunk);
  near.end();
  const echoing = (async () => {
    const heard = [];
    for await (const chunk of far) heard.push(Buffer.from(chunk));
    await writeAll(far, Buffer.from("after the end"));
    return heard;
  })();
  const reply = readAll(near);
  await vi.runAllTimersAsync();
  expect((await echoing).map((chunk, index) => chunk.equals(chunks[index]))).toEqual(chunks.map(() => true));
  expect(Buffer.concat(await reply).toString()).toBe("after the end");
  expect([await near.closed, await far.closed, await near.write(chunks[0])]).toEqual([undefined, undefined, false]);
});

test.each([
  { bytesPerMs: 30, delayMs: 100, mostWaitMs: 700 },
  { bytesPerMs: 250, delayMs: 25, mostWaitMs: 150 },
  { bytesPerMs: 2_500, delayMs: 5, mostWaitMs: 50 },
])("a flood fills a link of $bytesPerMs kB/s, and little waits ahead of a message", async ({ mostWaitMs, ...path }) => {
  const { open, down } = link(path);
  const [[writer, reader], [typed, shown]] = [open(1), open(2)];
  void Promise.all([flood(writer), drain(reader)]);
  const ms = mostWaitMs * 40;
  for (let elapsed = 0; elapsed < ms; elapsed += ms / 100) {
    await vi.advanceTimersByTimeAsync(ms / 100);
    expect(down.waitMs()).toBeLessThan(mostWaitMs);
  }
  expect(down.carried).toBeGreaterThan(0.9 * ms * path.bytesPerMs);
  void writeAll(typed, Uint8Array.of(3));
  await vi.advanceTimersByTimeAsync(2 * mostWaitMs);
  expect(shown.isComplete).toBe(true);
});

test("a stalled reader holds up only its own writer, which goes on when it reads", async () => {
  const { open, down } = link();
  const [[writer, stalled], [other, reader]] = [open(1), open(2)];
  void flood(writer);
  await vi.runAllTimersAsync();
  expect(down.carried).toBeLessThan(STREAM_LIMITS.creditBytes + 65_000);
  void Promise.all([writeAll(other, new Uint8Array(2_000_000)), drain(reader)]);
  await vi.runAllTimersAsync();
  expect(reader.isComplete).toBe(true);
  const before = down.carried;
  void drain(stalled);
  await vi.advanceTimersByTimeAsync(300);
  expect(down.carried - before).toBeGreaterThan(2 * STREAM_LIMITS.creditBytes);
});

test("a stream that is cut is never taken for a whole one", async () => {
  const { open, client } = link();
  const [[failing, told], [, lost]] = [open(1), open(2)];
  await failing.write(Uint8Array.of(1));
  failing.close("The disk is full.");
  await vi.runAllTimersAsync();
  const partial = [];
  await expect(readAll(told, partial)).rejects.toThrow("The disk is full.");
  expect(partial).toHaveLength(1);
  const writing = lost.write(new Uint8Array(1_000_000));
  client.close(new Error("Lost"));
  await expect(readAll(lost)).rejects.toThrow("Lost");
  expect(await writing).toBe(false);
  expect(() => client.open(3)).toThrow("Lost");
});

test("a peer that ignores credit loses its stream, and a connection's streams are limited", async () => {
  const { host, open } = link();
  const [stream] = open(1);
  for (let sent = 0; sent < 2 * STREAM_LIMITS.creditBytes; sent += 16_000) {
    host.receive(Buffer.concat([Uint8Array.of(0, 0, 0, 0, 1), Buffer.alloc(16_000)]));
  }
  expect((await stream.closed)?.message).toContain("More was sent");
  for (let id = 0; id < STREAM_LIMITS.open; id++) host.open(id);
  expect(() => host.open(0)).toThrow("open already");
  expect(() => host.open(1_000)).toThrow("at most 256");
});
