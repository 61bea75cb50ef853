import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { CHAT, memoryHost } from "../../tests/support/memory-host.ts";
import { LIMITS } from "../protocol/limits.ts";
import { Refusal } from "../protocol/refusal.ts";
import { Client, Disconnected } from "./client.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const pass = (ms = 0) => vi.advanceTimersByTimeAsync(ms);
const statusOf = (client) => client.connection.get().status;
const textsOf = (handle) => handle.view.get().items.map(({ text }) => text);

async function connect(reconnect = true) {
  const host = memoryHost();
  const client = new Client({ dial: host.dial, reconnect });
  await client.ready();
  return { host, client };
}

test("a call made while first connecting waits for the hello", async () => {
  const host = memoryHost();
  const client = new Client({ dial: host.dial, hello: { agent: { token: "mine" } } });
  expect(await client.call("chat/get", { chat: "abc" })).toEqual(CHAT);
  expect(host.requests[0]).toEqual({ method: "host/hello", params: { wire: 2, agent: { token: "mine" } } });
});

test("refusals keep their reason, and the connection outlives them", async () => {
  const { client } = await connect();
  await expect(client.call("chat/get", { chat: "x" })).rejects.toEqual(new Refusal("not-found", "No chat x."));
  const huge = { chat: "abc", prompt: "é".repeat(LIMITS.messageBytes / 2) };
  await expect(client.call("chat/send", huge)).rejects.toMatchObject({ reason: "limit" });
  expect(statusOf(client)).toBe("online");
});

test("without reconnect, a lost connection fails its calls and leaves no timer", async () => {
  const { host, client } = await connect(false);
  host.dropReplies = true;
  const call = client.call("host/ping", {});
  host.hangUp();
  await expect(call).rejects.toBeInstanceOf(Disconnected);
  await expect(client.call("host/ping", {})).rejects.toBeInstanceOf(Disconnected);
  expect([statusOf(client), vi.getTimerCount()]).toEqual(["offline", 0]);
});

test("without reconnect, ready gives the dial's own error", async () => {
  const error = new Error("No host.");
  await expect(new Client({ dial: () => Promise.reject(error) }).ready()).rejects.toBe(error);
});

test.each(["dial", "hello"])("a refused %s is final", async (step) => {
  const host = memoryHost();
  host.methods["host/hello"] = () => {
    throw new Refusal("forbidden", "No.");
  };
  const dial = vi.fn(step === "dial" ? host.methods["host/hello"] : host.dial);
  const client = new Client({ dial, reconnect: true });
  await pass(60_000);
  expect(client.connection.get()).toEqual({ status: "refused", reason: "No.", refusal: "forbidden" });
  expect(dial).toHaveBeenCalledOnce();
});

test("retries back off, wake tries at once, and close ends them", async () => {
  const dial = vi.fn(() => Promise.reject(new Error("Down.")));
  const client = new Client({ dial, reconnect: true });
  await pass(30_000);
  const tries = dial.mock.calls.length;
  expect(tries).toBeGreaterThan(9);
  expect(tries).toBeLessThan(30);
  client.wake();
  await pass();
  expect(dial).toHaveBeenCalledTimes(tries + 1);
  client.close();
  await pass();
  expect(vi.getTimerCount()).toBe(0);
});

test("a silent connection shows within 6 s, and then each of 100 chunks arrives once and in order", async () => {
  const { host, client } = await connect();
  const seen = [];
  const handle = client.openChat("abc", (event) => seen.push(...event.items.map(({ text }) => text)));
  const chats = client.chats();
  await pass();
  const listBefore = chats.get();
  for (let chunk = 0; chunk < 100; chunk++) {
    host.dropReplies = chunk >= 40;
    host.append(`chunk ${chunk}`);
  }
  await pass(6_000);
  expect(statusOf(client)).toBe("offline");
  host.dropReplies = false;
  await pass(1_000);
  expect(host.paramsOf("chat/subscribe").at(-1)).toEqual({ chat: CHAT.id, after: 40 });
  expect(seen).toEqual(host.texts());
  expect(textsOf(handle)).toEqual(host.texts());
  expect(chats.get()).toEqual([CHAT]);
  expect(chats.get()).not.toBe(listBefore);
});

test("idleness, a long transfer and a suspended tab raise no alarm", async () => {
  const { host, client } = await connect();
  await pass(60_000);
  vi.setSystemTime(Date.now() + 3_600_000);
  await pass(1_000);
  host.dropReplies = true;
  for (let piece = 0; piece < 20; piece++) {
    host.progress();
    await pass(3_000);
  }
  expect([statusOf(client), host.dials]).toEqual(["online", 1]);
});

test("handles on one chat share a subscription until the last closes", async () => {
  const { host, client } = await connect();
  for (const text of ["a", "b", "c"]) host.append(text);
  const first = client.openChat("abc");
  await pass();
  const events = [];
  const second = client.openChat(CHAT.id, ({ type }) => events.push(type));
  await pass();
  expect(textsOf(second)).toEqual(["b", "c"]);
  await first.loadOlder();
  first.close();
  host.append("d");
  await pass();
  expect([textsOf(first).join(""), textsOf(second).join("")]).toEqual(["abc", "abcd"]);
  expect(events).toEqual(["reset", "older", "commit"]);
  second.close();
  client.openChat("abc").close();
  await pass();
  expect([host.paramsOf("chat/subscribe").length, host.paramsOf("chat/unsubscribe").length]).toEqual([1, 1]);
});

test("an unknown chat is the handle's error", async () => {
  const handle = new Client({ dial: memoryHost().dial }).openChat("nope");
  await pass();
  expect(handle.error.get()).toMatchObject({ reason: "not-found" });
});

test("wake does not wait for an attempt that hangs, and a late success of that one is closed", async () => {
  const host = memoryHost();
  const late = { close: vi.fn() };
  const hanging = () => new Promise((resolve) => setTimeout(resolve, 9_000, late));
  const dial = vi.fn(host.dial).mockImplementationOnce(hanging);
  const client = new Client({ dial, reconnect: true });
  client.wake();
  await pass(1_000);
  expect(dial).toHaveBeenCalledOnce();
  client.wake();
  await pass();
  expect(statusOf(client)).toBe("online");
  await pass(9_000);
  expect([late.close.mock.calls.length, statusOf(client)]).toEqual([1, "online"]);
});

test("the host's time is known on connecting, follows a change of clock, and ignores a slow reply", async () => {
  const host = memoryHost();
  host.methods["host/ping"] = () => Date.now() - 420_000;
  const client = new Client({ dial: host.dial, reconnect: true });
  await pass();
  expect(client.clock.now()).toBe(Date.now() - 420_000);
  host.methods["host/ping"] = () => Date.now();
  await pass(2_000);
  expect(client.clock.now()).toBe(Date.now());
  void client.clock.read(() => new Promise((resolve) => setTimeout(() => resolve(Date.now()), 1_500)));
  await pass(1_500);
  expect(client.clock.now()).toBe(Date.now());
});

test("a chat that is opened as the connection drops shows as it was listed", async () => {
  const { host, client } = await connect();
  client.chats();
  await pass();
  host.dropReplies = true;
  const handle = client.openChat(CHAT.id);
  await pass();
  expect(handle.view.get()).toBeUndefined();
  host.hangUp();
  await pass();
  expect(handle.view.get()).toMatchObject({ chat: CHAT, seq: 0, items: [] });
  client.close();
});

test("a connection that is refused gives the code of the refusal", async () => {
  const { host, client } = await connect();
  host.methods["host/hello"] = () => {
    throw new Refusal("unavailable", "Any words.");
  };
  host.hangUp();
  await pass(1_000);
  expect(client.connection.get()).toMatchObject({ status: "refused", refusal: "unavailable" });
});

test("the subscriptions go out with the hello, and what they bring waits for its answer", async () => {
  const host = memoryHost();
  const id = crypto.randomUUID();
  const client = new Client({ dial: host.dial, reconnect: true });
  host.dropReplies = true;
  client.chats();
  client.openChat(id);
  await pass();
  expect(host.requests.map(({ method }) => method)).toEqual([
    "host/hello",
    "host/ping",
    "list/subscribe",
    "chat/subscribe",
  ]);
  client.close();

  host.dropReplies = false;
  host.methods["host/hello"] = () => {
    throw new Refusal("unavailable", "Another release.");
  };
  const refused = new Client({ dial: host.dial, reconnect: true });
  const chats = refused.chats();
  await pass();
  expect([statusOf(refused), chats.get()]).toEqual(["refused", undefined]);
});
