import { expect, test } from "vitest";
import { LIMITS } from "../../src/protocol/limits.ts";
import { connectAsAgent } from "../support/agent-token.ts";
import { TestChat } from "../support/chat.ts";
import { until } from "../support/until.ts";
import { sharedWorld } from "../support/world.ts";
import { began, crashHost, release, WAIT } from "./restarts/rig.ts";

const world = sharedWorld();

const set = (key, value) => world.client.call("config/set", { key, value });

async function childOf({ id }) {
  const find = async () => (await world.client.call("chat/list", {})).find(({ parent }) => parent === id);
  return new TestChat(world, await until(find));
}

test("with one slot, an agent waits for its grandchild, and the line keeps its order over a crash", async () => {
  await set("maxWorking", "1");
  const cwd = await world.repository({
    "parent.sh": 'reins new --wait --mode full "run sh child.sh"',
    "child.sh": `reins new --wait --mode full '${WAIT} ;; say from the deep'`,
  });
  const parent = await world.newChat({ cwd, mode: "full", prompt: "run sh parent.sh" });
  const [first, second] = [await world.newChat({ prompt: "hang" }), await world.newChat({ prompt: "say second" })];
  await began(parent);
  expect(JSON.stringify(world.modelCalls("sh parent.sh")[0].system)).toContain("reins wait");
  const grandchild = await childOf(await childOf(parent));

  await crashHost(world);
  const late = await world.reins("wait", first.id, second.id, "--timeout", "0.01");
  expect(late).toMatchObject({ code: 4, stdout: expect.stringContaining("waits for a free slot") });
  await release(grandchild);
  expect(await parent.reply()).toContain("from the deep");
  await first.until(({ agentPid }) => agentPid);
  expect(await second.state()).toMatchObject({ status: "running", agentPid: null, slotTicket: expect.any(Number) });
  const any = await world.reins("wait", first.id, parent.id, "--any", "--json");
  expect(any).toMatchObject({ code: 0, json: [{ id: parent.id }] });

  await set("maxWorking", "");
  expect(await second.reply()).toBe("second");
  await first.interrupt();
  const all = await world.reins("wait", first.id, second.id, "--json");
  expect(all).toMatchObject({ code: 0, json: [{ id: first.id }, { id: second.id }] });
});

test("children are capped, narrowed and stopped with their parent, and bounded", async () => {
  await set("agents.claude.mode", "full");
  const parent = await world.newChat({ mode: "edits", prompt: "hang" });
  const start = async (chat, params = {}) => {
    const shell = await connectAsAgent(world, chat);
    return new TestChat(world, await shell.call("chat/create", { cwd: parent.cwd, ...params }));
  };
  const line = [parent];
  while (line.length <= LIMITS.childDepth) line.push(await start(line.at(-1), { prompt: "hang" }));
  const [, child, middle, last] = line;
  expect(await last.state()).toMatchObject({ mode: "edits", parent: middle.id });
  await expect(start(last)).rejects.toThrow("levels below");

  await world.client.call("chat/delete", { chat: middle.id });
  await parent.setMode("ask");
  for (const chat of [child, last]) expect((await chat.state()).mode).toBe("ask");

  const made = await Promise.allSettled(Array.from({ length: LIMITS.descendants }, () => start(parent)));
  const refusals = made.flatMap(({ reason }) => reason?.message ?? []);
  expect(refusals).toEqual(Array(2).fill(expect.stringContaining("32 chats")));
  await world.client.call("chat/delete", { chat: made.find(({ value }) => value).value.id });
  const attempts = [{ agent: "claude" }, { agent: "claude" }];
  await expect(start(parent, { attempts })).rejects.toThrow("have started 31");

  await child.send("say queued");
  expect((await world.reins("interrupt", parent.id, "--children")).code).toBe(0);
  for (const chat of [parent, child, last]) expect((await chat.state()).status).toBe("idle");
});

test("a parent and its child spend from one budget, which stops both in the middle of their turns", async () => {
  const cwd = await world.repository({ "parent.sh": `reins new --wait --mode full 'run true ;; run true ;; hang'` });
  // Each call of the scripted model costs $0.0006, so neither chat reaches this alone.
  const budget = { usd: 0.0017 };
  const parent = await world.newChat({ cwd, mode: "full", budget, prompt: "run true ;; run sh parent.sh ;; hang" });
  for (const chat of [await childOf(parent), parent]) {
    expect((await chat.until(({ failure }) => failure)).failure.message).toContain("the chat and its family have cost");
  }
});
