import { renameSync } from "node:fs";
import { DatabaseSync } from "@photostructure/sqlite";
import { expect, onTestFinished, test } from "vitest";
import { pairDevice } from "../support/devices.ts";
import { isAlive, killTree } from "../support/processes.ts";
import { startPushService } from "../support/push-service.ts";
import { controlledTime } from "../support/time-control.ts";
import { until } from "../support/until.ts";
import { sharedWorld } from "../support/world.ts";

const DAY = 86_400;
const time = controlledTime();
const world = sharedWorld({ env: { ...time.env, TZ: "UTC" } });

/** A host whose chats all sleep looks at the time of day only now and then, and any change makes it look. */
async function pass(seconds: number) {
  time.advance(seconds);
  await world.newChat({ cwd: world.root });
}

async function crashFor(seconds: number, meanwhile = () => {}) {
  killTree(world.host.pid);
  await until(() => !isAlive(world.host.pid));
  time.advance(seconds);
  meanwhile();
  await world.startHost();
}

/** Returns an expression for every day, whose next time is hours away. */
async function daily() {
  return `0 ${(new Date(await world.client.call("host/ping", {})).getUTCHours() + 12) % 24} * * *`;
}

test("a schedule runs once for missed times, in its own mode, without a pile-up, and says why it can't", async () => {
  const cwd = await world.repository();
  const added = await world.reins("schedule", "add", await daily(), "run touch nightly", "--cwd", cwd, "--json");
  expect(added.json).toMatchObject({ prompt: "run touch nightly", mode: "ask", paused: false, lastChat: null });
  const { id, next } = added.json;
  const read = async () => (await world.client.call("schedule/list", {}))[0];
  const afterRuns = (count: number) => until(async () => (await read()).runs.length === count && read());
  const chats = async () => (await world.client.call("chat/list", {})).filter((chat) => chat.cwd === cwd);
  await world.client.call("config/set", { key: "agents.claude.mode", value: "full" });

  const journal = (use) => {
    const db = new DatabaseSync(world.paths.journal);
    use(db);
    db.close();
  };
  let due = {};
  await crashFor(3 * DAY, () => journal((db) => (due = db.prepare("SELECT next, body FROM schedules").get())));
  const { runs, lastChat, next: following } = await afterRuns(1);
  expect(runs).toMatchObject([{ outcome: "started", chat: lastChat, lateFrom: next }]);
  expect(following).toBe(next + 3 * DAY * 1000);
  await until(async () => (await chats())[0].status === "waiting");

  // This is what a host leaves if it dies after it has made the chat, and before it has recorded the run.
  await crashFor(0, () => journal((db) => db.prepare("UPDATE schedules SET next = :next, body = :body").run(due)));
  expect(await afterRuns(1)).toMatchObject({ runs, lastChat, next: following });

  await pass(DAY);
  expect((await afterRuns(2)).runs[0]).toMatchObject({ outcome: "skipped", reason: expect.stringMatching(/waiting/) });
  expect(await chats()).toMatchObject([{ id: lastChat, mode: "ask" }]);

  await world.client.call("chat/delete", { chat: lastChat });
  renameSync(cwd, `${cwd}-away`);
  await pass(DAY);
  await afterRuns(3);
  expect((await world.reins("schedule", "list")).stdout).toMatch(new RegExp(`Could not start.*${cwd}`));
  renameSync(`${cwd}-away`, cwd);

  await world.client.call("schedule/pause", { schedule: id, paused: true });
  await pass(DAY);
  const resumed = await world.client.call("schedule/pause", { schedule: id, paused: false });
  expect(resumed).toMatchObject({ next: next + 6 * DAY * 1000, runs: { length: 3 } });
  const ran = await world.reins("schedule", "run", id.slice(0, 8), "--json");
  expect(await chats()).toMatchObject([{ id: ran.json.lastChat, mode: "ask" }]);
  await world.client.call("schedule/remove", { schedule: id });
  expect(await read()).toBeUndefined();
});

test("the schedule and the later messages of a revoked device start nothing", async () => {
  const service = await startPushService();
  onTestFinished(() => service.close());
  await world.client.call("config/set", { key: "pushService", value: service.url });
  const [lost, kept] = [await pairDevice(world), await pairDevice(world)];
  const inbox = service.subscribe();
  await kept.call("push/subscribe", inbox.target);
  const newChat = { cwd: world.root, prompt: "say hello" };
  const { id } = await lost.call("schedule/add", { cron: await daily(), newChat });
  const chat = await world.newChat();
  const at = Date.now() + 300 * DAY * 1000;
  await lost.call("chat/send", { chat: chat.id, prompt: "say lost", at });
  await kept.call("chat/send", { chat: chat.id, prompt: "say kept", at });
  await world.client.call("device/revoke", { device: lost.id });
  expect((await chat.state()).later).toMatchObject([{ text: "say kept" }]);
  expect(await chat.items("user")).toMatchObject([{ text: "say lost", unsent: true }]);
  await pass(DAY);
  expect(await inbox.about({}, 1)).toMatchObject([{ kind: "failed", body: expect.stringContaining("revoked") }]);
  expect(await world.client.call("schedule/remove", { schedule: id })).toMatchObject({ paused: true, lastChat: null });
  await world.client.call("device/revoke", { device: kept.id });
});

test("a later message and the agent's wake-ups outlive a crash, come once, and can be cancelled", async () => {
  const cron = await daily();
  const steps = [
    'tool ScheduleWakeup {"delaySeconds":600,"reason":"Waiting for CI","prompt":"say woken","noop":false}',
    `tool CronCreate ${JSON.stringify({ cron, prompt: "say again", durable: true })}`,
  ];
  const chat = await world.newChat({ mode: "ask", prompt: steps.join(" ;; ") });
  await chat.idle();
  expect(await chat.items("tool")).toMatchObject([{ status: "done" }, { status: "done" }]);
  expect(chat.file(".claude/scheduled_tasks.json")).toBeUndefined();
  const long = `say ${"later ".repeat(100)}end`;
  const sent = (await world.reins("send", chat.id, long, "--in", "5m", "--json")).json;
  expect(sent).toMatchObject({
    status: "idle",
    later: [{ clipped: true }, { wakeUp: { reason: "Waiting for CI" } }, { repeats: { cron } }],
  });

  const prompts = async () => (await chat.items("user")).slice(1).map(({ text }) => text);
  await crashFor(3 * DAY);
  await until(async () => (await prompts()).length === 3);
  const { later } = await chat.idle();
  expect(await prompts()).toEqual([long, "say woken", "say again"]);
  expect(await chat.reply()).toBe("again");
  expect(later).toMatchObject([{ id: sent.later[2].id, at: sent.later[2].at + 3 * DAY * 1000 }]);

  const id = later[0].id.slice(0, 8);
  await chat.turn("tool CronList {}");
  expect(await chat.reply()).toContain(id);
  await chat.turn(`tool CronDelete {"id":"${id}"}`);
  expect((await chat.state()).later).toBeUndefined();

  await chat.turn(steps[0]);
  const { id: item } = (await chat.items("user")).at(-1);
  await world.client.call("chat/send", { chat: chat.id, prompt: "mine", afterSeconds: 900 });
  const rewound = await world.client.call("chat/rewind", { chat: chat.id, item });
  expect(rewound.later).toMatchObject([{ text: "mine" }]);
  expect((await world.reins("later", chat.id, "--cancel", rewound.later[0].id, "--json")).json).toEqual([]);
});
