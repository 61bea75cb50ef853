import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { pairDevice } from "../support/devices.ts";
import { startPushService } from "../support/push-service.ts";
import { until } from "../support/until.ts";
import { sharedWorld } from "../support/world.ts";

const world = sharedWorld();
const service = await startPushService();
afterAll(() => service.close());

const allowService = (value = service.url) => world.client.call("config/set", { key: "pushService", value });
const listed = async ({ id }) => (await world.client.call("device/list", {})).find((device) => device.id === id);
const kinds = (messages) => messages.map(({ kind }) => kind);

async function subscribed(options = {}) {
  await allowService();
  const device = await pairDevice(world, options);
  const inbox = service.subscribe();
  await device.call("push/subscribe", inbox.target);
  return Object.assign(device, { inbox });
}

/** Like the app, it says so again and again, because the host lets a claim lapse. */
function screenOf(device) {
  let chat = null;
  const tell = () => device.call("device/showing", { chat });
  const renewing = setInterval(() => tell().catch(() => {}), 1_000);
  onTestFinished(() => clearInterval(renewing));
  return (shown) => {
    chat = shown;
    return tell();
  };
}

test("a request, its answer, and the end or failure of a turn are pushed, signed and encrypted", async () => {
  const watcher = await subscribed({ role: "watch" });
  const phone = await subscribed({ role: "approve" });
  // The request opens just after a finished turn was pushed.
  const chat = await world.newChat({ prompt: "say the secret word" });
  await chat.idle();
  await chat.send("run touch hidden-file");
  const request = await chat.request();
  expect(await watcher.inbox.about(chat, 2)).toEqual([
    { kind: "done", chat: chat.id, title: "say the secret word", body: "Done: the secret word" },
    {
      kind: "request",
      chat: chat.id,
      title: "say the secret word",
      body: "Allow? touch hidden-file",
      request: request.id,
    },
  ]);
  expect(watcher.inbox.attempts[1].headers).toMatchObject({ urgency: "high", "content-encoding": "aes128gcm" });
  const seen = watcher.inbox.attempts.map(({ headers, body }) => JSON.stringify(headers) + body.toString("latin1"));
  expect(seen.join()).not.toMatch(new RegExp(`secret|hidden-file|${chat.id}`));

  await phone.call("chat/answer", { chat: chat.id, answer: { type: "allow" } });
  await chat.idle();
  await chat.send("hang");
  await chat.interrupt();
  await chat.send("fail 400");
  const all = await watcher.inbox.about(chat, 5);
  expect(kinds(all)).toEqual(["done", "request", "settled", "done", "failed"]);
  expect(all[2].body).toBe(`Allowed by ${phone.connection.get().host.device.name}`);
  expect(kinds(await phone.inbox.about(chat, 4))).toEqual(["done", "request", "done", "failed"]);
});

test("Done is pushed once, after a background subagent has reported", async () => {
  const phone = await subscribed();
  const prompt = "subagent run until [ -e go ]; do sleep 0.05; done ;; say over";
  const chat = await world.newChat({ mode: "full", prompt });
  await chat.until((state) => state.onlySubagents);
  expect(phone.inbox.attempts).toEqual([]);
  writeFileSync(join(chat.cwd, "go"), "");
  await chat.idle();
  await chat.send("fail 400");
  expect(kinds(await phone.inbox.about(chat, 2))).toEqual(["done", "failed"]);
});

test("a chat that is on screen is not pushed, until it is hidden or the connection ends", async () => {
  const [phone, desk] = [await subscribed(), await pairDevice(world)];
  const chat = await world.newChat();
  const show = screenOf(desk);
  await show(chat.id);
  await chat.send("run touch a ;; run touch b ;; run touch c");
  await chat.allow();
  await chat.request();
  await show(null);
  expect(await phone.inbox.about(chat, 1)).toMatchObject([{ body: "Allow? touch b" }]);

  await show(chat.id);
  await chat.allow();
  await chat.request();
  desk.close();
  expect((await phone.inbox.about(chat, 3)).slice(1)).toMatchObject([{ kind: "settled" }, { body: "Allow? touch c" }]);
});

test("a busy service is tried again, and an expired or revoked subscription is dropped", async () => {
  const [busy, expired, revoked] = [await subscribed(), await subscribed(), await subscribed()];
  busy.inbox.statuses.push(503);
  expired.inbox.statuses.push(410);
  await world.client.call("device/revoke", { device: revoked.id });
  const chat = await world.newChat({ prompt: "say hi" });
  await busy.inbox.about(chat, 1);
  expect(busy.inbox.attempts).toHaveLength(2);
  await until(async () => (await listed(expired)).push === false);
  await expect(expired.call("push/test", {})).rejects.toThrow("no subscription");
  expect(revoked.inbox.attempts).toEqual([]);
  expect(readFileSync(world.paths.log, "utf8")).not.toContain(expired.inbox.target.endpoint);
});

test("the host calls only a service that is allowed, and follows no redirect", async () => {
  const watcher = await subscribed({ role: "watch" });
  const { inbox } = watcher;
  const elsewhere = service.subscribe(inbox.target.vapid);
  inbox.redirect = elsewhere.target.endpoint;
  inbox.statuses.push(307);
  await expect(watcher.call("push/test", {})).rejects.toThrow("answered 307");
  const broken = { ...inbox.target, keys: { ...inbox.target.keys, p256dh: "AAAA" } };
  await expect(watcher.call("push/subscribe", broken)).rejects.toMatchObject({ reason: "invalid" });

  await allowService("");
  await expect(watcher.call("push/subscribe", elsewhere.target)).rejects.toThrow("reins config set pushService");
  await expect(watcher.call("push/test", {})).rejects.toThrow("sends only to");
  expect([inbox.attempts.length, elsewhere.attempts.length]).toEqual([1, 0]);
});

test("news that was held back outlasts a restart, and what was told is not told again", async () => {
  const phone = await subscribed();
  const [told, asking, ended] = [await world.newChat(), await world.newChat(), await world.newChat()];
  for (const chat of [asking, ended]) await screenOf(await pairDevice(world))(chat.id);
  await Promise.all([told.send("run touch a"), asking.send("run touch b"), ended.send("say over")]);
  await Promise.all([phone.inbox.about(told, 1), asking.request(), ended.idle()]);
  expect(phone.inbox.messages).toHaveLength(1);

  expect(await world.reins("restart")).toMatchObject({ code: 0 });
  world.client = await world.connect();
  expect(await phone.inbox.about(asking, 1)).toMatchObject([{ body: "Allow? touch b" }]);
  expect(await phone.inbox.about(ended, 1)).toMatchObject([{ body: "Done: over" }]);
  expect(phone.inbox.messages).toHaveLength(3);
});
