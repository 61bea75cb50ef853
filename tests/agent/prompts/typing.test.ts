import { expect, test } from "vitest";
import { writeFiles } from "../../../src/demo/repository.ts";
import { keeperOf } from "../../../src/host/agents/keeper-client.ts";
import { TestChat } from "../../support/chat.ts";
import { pairDevice } from "../../support/devices.ts";
import { contextOf } from "../../support/history.ts";
import { continueOutside, runningAgents } from "../../support/outside.ts";
import { isAlive } from "../../support/processes.ts";
import { until } from "../../support/until.ts";
import { ownWorld, sharedWorld } from "../../support/world.ts";

const world = sharedWorld();

const STARTED = { started: true };
const NOT_STARTED = { started: false };
const HOOK = {
  ".claude/settings.json": JSON.stringify({
    hooks: { SessionStart: [{ hooks: [{ type: "command", command: "touch hook-ran" }] }] },
  }),
};

/** Types for a chat, or for a new one, and returns the pid of the agent that this starts. */
async function type(client, params, where = world) {
  const before = runningAgents(where);
  const method = params.chat ? "typing/chat" : "typing/newChat";
  expect(await client.call(method, params.chat ? params : { agent: "claude", ...params })).toEqual(STARTED);
  const isNew = (pid) => !before.includes(pid);
  return (
    await until(
      () => runningAgents(where),
      (pids) => pids.some(isNew),
    )
  ).find(isNew);
}

const gone = (pid) => until(() => !isAlive(pid));
const create = async (client, params) => new TestChat(world, await client.call("chat/create", params));

async function sleep(chat) {
  await world.client.call("chat/sleep", { chat: chat.id });
  return chat.state();
}

test("a new chat, and then a sleeping one, takes the agent that typing started, which asks and records as any", async () => {
  const client = await world.connect();
  const cwd = await world.repository();
  const first = await type(client, { cwd });
  expect(await client.call("typing/newChat", { cwd, agent: "claude" })).toEqual(STARTED);
  const chat = await create(client, { cwd, prompt: "run touch x" });
  await client.call("typing/stop", {});
  await chat.allow();
  expect((await chat.idle()).agentPid).toBe(first);
  await until(
    () => client.call("changes/list", { chat: chat.id }),
    ({ files }) => files.length === 1,
  );
  expect(await client.call("typing/chat", { chat: chat.id })).toEqual(NOT_STARTED);

  const asleep = await sleep(chat);
  const second = await type(client, { chat: chat.id });
  expect(await chat.state()).toEqual(asleep);
  expect(await contextOf(chat)).toEqual(["run touch x"]);
  expect((await chat.state()).agentPid).toBe(second);
});

test("a message runs in the mode and with the instructions at Send, whatever they were while it was typed", async () => {
  const client = await world.connect();
  const cwd = await world.repository();
  const wide = await type(client, { cwd, mode: "full" });
  const chat = await create(client, { cwd, mode: "ask", prompt: "run touch x" });
  await chat.deny("No");
  await chat.idle();
  expect(isAlive(wide)).toBe(false);

  await sleep(chat);
  await chat.setMode("full");
  await type(client, { chat: chat.id });
  await chat.setMode("ask");
  await chat.send("run touch x");
  await chat.deny("No");
  await chat.idle();
  expect(chat.file("x")).toBeUndefined();

  await sleep(chat);
  await type(client, { chat: chat.id });
  await writeFiles(cwd, { "CLAUDE.md": "Written while typing." });
  await chat.turn("say instructed");
  expect(JSON.stringify(world.modelCalls("say instructed").at(-1))).toContain("Written while typing.");
});

test("typing runs no untrusted folder's configuration, and trust that is given meanwhile counts", async () => {
  const client = await world.connect();
  const cwd = await world.repository(HOOK);
  expect(await client.call("typing/newChat", { cwd, agent: "claude" })).toEqual(NOT_STARTED);

  const chat = await create(client, { cwd });
  const untrusted = await type(client, { chat: chat.id });
  await chat.turn("say one");
  expect((await chat.state()).agentPid).toBe(untrusted);
  expect(chat.file("hook-ran")).toBeUndefined();

  await sleep(chat);
  await type(client, { chat: chat.id });
  await client.call("folder/trust", { path: cwd });
  await chat.turn("say two");
  expect(chat.file("hook-ran")).toBe("");
});

test("a turn that happens elsewhere during the typing reaches the model", async () => {
  const chat = await world.newChat({ prompt: "say one" });
  await chat.idle();
  const { agentSessionId: id } = await sleep(chat);
  await type(world.client, { chat: chat.id });
  await continueOutside(world, { id, cwd: chat.cwd }, "say two");
  expect(await contextOf(chat)).toEqual(["say one", "say two"]);
});

test("few agents wait, and one that gets no message ends with no chat and no session left", async () => {
  const [one, two, three] = [await world.connect(), await world.connect(), await world.connect()];
  const counts = async () => [
    (await world.client.call("chat/list", {})).length,
    (await world.client.call("session/list", {})).length,
  ];
  const cwd = await world.repository();
  const archived = await world.newChat({ cwd });
  const before = await counts();

  const replaced = await type(one, { cwd });
  const oldest = await type(one, { cwd: await world.repository() });
  await gone(replaced);
  const closed = await type(two, { cwd });
  const ofArchived = await type(three, { chat: archived.id });
  await gone(oldest);
  two.close();
  await gone(closed);
  expect(await counts()).toEqual(before);
  await three.call("chat/archive", { chat: archived.id, archived: true });
  await gone(ofArchived);
});

test("a device starts nothing that its role could not", async () => {
  const wish = { cwd: await world.repository(), agent: "claude", mode: "full" };
  for (const role of ["watch", "approve"]) {
    const device = await pairDevice(world, { role });
    await expect(device.call("typing/newChat", wish)).rejects.toMatchObject({ reason: "forbidden" });
  }
});

test("a waiting agent does not outlast a restart or a crash of the host", async () => {
  const own = await ownWorld();
  const cwd = await own.repository();
  const first = await type(own.client, { cwd }, own);
  await own.client.call("host/stop", { keepAgents: true });
  await gone(own.host.pid);
  expect(isAlive(first)).toBe(false);

  await own.startHost();
  const second = await type(own.client, { cwd }, own);
  process.kill(own.host.pid, "SIGKILL");
  await gone(own.host.pid);
  await own.startHost();
  expect([isAlive(second), await keeperOf(own.paths, "").held()]).toEqual([false, []]);
  expect(await own.client.call("chat/list", {})).toEqual([]);
});
