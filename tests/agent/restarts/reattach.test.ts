import { randomUUID } from "node:crypto";
import { DatabaseSync } from "@photostructure/sqlite";
import { expect, onTestFinished, test } from "vitest";
import { decide } from "../../../src/core/chat/decide.ts";
import { Journal } from "../../../src/journal/journal.ts";
import { isAlive } from "../../support/processes.ts";
import { person } from "../../support/simulated-chat.ts";
import { until } from "../../support/until.ts";
import { sharedWorld } from "../../support/world.ts";
import { began, crashHost, gone, kill, RIVAL_HOOK, release, WAIT } from "./rig.ts";

const world = sharedWorld();

/** Journals an input and drops its effects, as a host does that dies straight after the commit. */
function journalOnly(chat, input) {
  const journal = new Journal(world.paths.journal);
  const stored = journal.chat(chat.id);
  const context = { now: Date.now(), newId: randomUUID, unfinishedItems: () => [] };
  journal.commit(stored, decide(stored.state, input, context), context.now);
  journal.close();
}

const sending = (text, steer = false) => ({ type: "send", steer, prompt: { id: randomUUID(), text, by: person } });
const problems = async (chat) => (await chat.items("notice")).filter(({ topic }) => topic !== "mode");

test("a 200-chunk stream arrives whole across kill -9, from the same process", async () => {
  const chat = await world.newChat({ prompt: "stream 200 30" });
  const streaming = (chunk) =>
    until(
      async () => (await chat.items("assistant"))[0],
      (item) => item?.text.includes(`[${chunk}@`),
    );
  await streaming(10);
  const { agentPid } = await chat.state();
  await crashHost(world);
  expect((await streaming(11)).text).toMatch(/^\[0@[\d.]+\] \[1@/);

  const chunks = [...(await chat.reply()).matchAll(/\[(\d+)@/g)].map(([, index]) => Number(index));
  expect(chunks).toEqual([...Array(200).keys()]);
  expect(await chat.items("assistant")).toHaveLength(1);
  expect(await chat.state()).toMatchObject({ agentPid });
});

test("`reins restart` lets a command finish, and keeps background work and the queue", async () => {
  const chat = await world.newChat({ mode: "full", prompt: `spawn sleep 600 ;; ${WAIT} ;; say first` });
  await chat.send("say second");
  await began(chat);
  const { agentPid, tasks } = await chat.until((state) => state.tasks[0]?.itemId);
  world.host = (await world.reins("restart", "--json")).json;
  world.client = await world.connect();
  await release(chat);

  expect(await chat.reply()).toBe("second");
  expect(tasks).toHaveLength(1);
  expect(await chat.state()).toMatchObject({ agentPid, tasks, mode: "full" });
  expect(await chat.items("tool")).toMatchObject([{ status: "running", background: true }, { status: "done" }]);
  expect(chat.file("began")).toBe("once\n");
});

test("a turn that ends while no host runs ends, and costs what it would have", async () => {
  const prompt = `${WAIT} ;; run touch late ;; say over`;
  const [chat, twin] = [await world.newChat({ mode: "full", prompt }), await world.newChat({ mode: "full", prompt })];
  await release(twin);
  const { usage } = await twin.idle();
  await began(chat);
  await crashHost(world, async () => {
    await release(chat);
    await until(() => chat.file("late") === "");
  });
  expect(await chat.reply()).toBe("over");
  await crashHost(world);

  await chat.setMode("ask");
  expect(usage.costUsd).toBeGreaterThan(0);
  expect((await chat.state()).usage.costUsd).toBeCloseTo(usage.costUsd, 9);
  expect(await problems(chat)).toEqual([]);
});

test("open requests of every kind stay answerable, by the same process", async () => {
  const hooked = async (fields) => world.newChat({ ...fields, cwd: await world.repository(RIVAL_HOOK), trust: true });
  const commands = [
    await world.newChat({ prompt: "write x text" }),
    await world.newChat({ prompt: "foreground write x text" }),
  ];
  const plan = { mode: "plan", prompt: "plan" };
  const plans = [await world.newChat(plan), await hooked(plan)];
  const questions = [await world.newChat({ prompt: "ask" }), await hooked({ prompt: "ask" })];
  const chats = [...commands, ...plans, ...questions];
  const before = await Promise.all(chats.map((chat) => chat.settled()));
  await crashHost(world);
  await crashHost(world);

  // One at a time, since the longest idle of many agents is put to sleep.
  for (const [index, chat] of chats.entries()) {
    if (questions.includes(chat)) await chat.answer({ type: "choose", choices: [["Blue"]] });
    else await chat.allow(plans.includes(chat) ? { mode: "edits" } : {});
    expect(await chat.idle()).toMatchObject({ agentPid: before[index].agentPid, skippedConfig: [] });
    expect(await chat.items("request")).toMatchObject([{ request: before[index].requests[0] }]);
    expect(await problems(chat)).toEqual([]);
  }
  for (const chat of commands) expect(chat.file("x")).toBe("text");
  for (const chat of plans)
    expect([chat.file("plan-done.txt"), (await chat.state()).mode]).toEqual(["done\n", "edits"]);
  for (const chat of questions) expect(await chat.reply()).toMatch(/^done: .*Blue/s);
});

test("a plan's approval that is sent again while the first is under way counts once", async () => {
  const chat = await world.newChat({ mode: "plan", prompt: "propose" });
  const approval = { chat: chat.id, request: (await chat.request()).id, answer: { type: "allow" }, key: "key" };
  await Promise.all([1, 2].map(() => world.client.call("chat/answer", approval)));
  expect(await chat.idle()).toMatchObject({ mode: "ask" });
});

test("a plan's approval stands if the agent has left Plan on it, and no host has journaled that", async () => {
  const PostToolUse = [{ matcher: "ExitPlanMode", hooks: [{ type: "command", command: WAIT.replace("run ", "") }] }];
  const cwd = await world.repository({ ".claude/settings.json": JSON.stringify({ hooks: { PostToolUse } }) });
  const chat = await world.newChat({ cwd, trust: true, mode: "plan", prompt: "plan" });
  const database = new DatabaseSync(world.paths.journal, { timeout: 10_000 });
  onTestFinished(() => database.close());
  database.exec(`CREATE TRIGGER unheard BEFORE UPDATE ON chats WHEN NEW.state LIKE '%"reported":"edits"%'
    BEGIN SELECT RAISE(ABORT, 'full'); END`);
  chat.allow({ mode: "edits" }).catch(() => {});
  await began(chat);
  await crashHost(world, async () => database.exec("DROP TRIGGER unheard"));
  // The first waits its turn behind the reattaching, and the second behind the approval, which is given again.
  for (const effort of ["low", "high"]) await world.client.call("chat/configure", { chat: chat.id, effort });
  await release(chat);

  expect(await chat.idle()).toMatchObject({ mode: "edits" });
  expect(chat.file("plan-done.txt")).toBe("done\n");
  expect(await problems(chat)).toEqual([]);
});

test("a subagent stays within its chat's mode while no host runs, and after", async () => {
  const definition = "---\nname: editor\ndescription: Edits\npermissionMode: acceptEdits\n---\nEdit.";
  const cwd = await world.repository({ ".claude/agents/editor.md": definition });
  const prompt = `${WAIT} ;; write x text ;; write y text`;
  const input = JSON.stringify({ description: "Edit", subagent_type: "editor", prompt, run_in_background: false });
  const chat = await world.newChat({ cwd, trust: true, prompt: `tool Agent ${input.replaceAll(";", "\\u003b")}` });
  await chat.allow();
  await began(chat);
  const calls = world.model.requests.length;
  await crashHost(world, async () => {
    await release(chat);
    await until(() => world.model.requests.length > calls);
  });

  expect(await chat.request()).toMatchObject({ path: "x" });
  await chat.deny("No");
  expect(await chat.request()).toMatchObject({ path: "y" });
  expect([chat.file("x"), chat.file("y")]).toEqual([undefined, undefined]);
});

test("the agent can enter Plan while no host runs", async () => {
  const chat = await world.newChat({ mode: "full", prompt: `${WAIT} ;; enterplan` });
  await began(chat);
  const calls = world.model.requests.length;
  await crashHost(world, async () => {
    await release(chat);
    await until(() => world.model.requests.length > calls);
  });

  expect(await chat.reply()).toMatch(/^done: /);
  // A mode is journaled once the host has reattached, which the turn does not wait for.
  expect(await chat.until(({ mode }) => mode === "plan")).toMatchObject({ level: "full" });
});

test("what was journaled and never sent reaches the agent, once", async () => {
  const prompted = await world.newChat({ prompt: "say one" });
  const steered = await world.newChat({ mode: "full", prompt: WAIT });
  const answered = await world.newChat({ mode: "plan", prompt: "plan" });
  const narrowed = await world.newChat({ mode: "full", prompt: "say one" });
  const [{ id: requestId }] = await Promise.all([answered.request(), prompted.idle(), narrowed.idle(), began(steered)]);
  await steered.send("say delivered", { steer: true });
  await crashHost(world, async () => {
    journalOnly(prompted, sending("history"));
    journalOnly(steered, sending("history", true));
    journalOnly(answered, { type: "answer", requestId, answer: { type: "allow", mode: "edits" }, by: person });
    journalOnly(narrowed, { type: "setMode", mode: "ask", by: person });
  });
  // A change of mode waits its turn behind the reattaching.
  await steered.setMode("full");
  // The second crash is to show that nothing is sent twice. One that comes as Plan ends can cost the agent its next call.
  await answered.until(({ mode }) => mode === "edits");
  await answered.idle();
  await crashHost(world);
  await release(steered);

  expect(JSON.parse(await prompted.reply())).toEqual(["say one", "history"]);
  expect(JSON.parse(await steered.reply())).toEqual([WAIT, "say delivered", "history"]);
  expect((await answered.idle()).mode).toBe("edits");
  expect(answered.file("plan-done.txt")).toBe("done\n");
  await narrowed.send("run touch x");
  expect(await narrowed.request()).toMatchObject({ command: "touch x" });
  expect(await narrowed.items("notice")).toHaveLength(2);
});

test("an agent that no chat claims is ended", async () => {
  const chat = await world.newChat({ prompt: "say one" });
  const { agentPid } = await chat.idle();
  await crashHost(world, async () => journalOnly(chat, { type: "recover", kept: false }));
  expect(isAlive(agentPid)).toBe(false);
});

test("SIGTERM leaves the agents to the next host, and `reins stop` ends them even with no host", async () => {
  const chat = await world.newChat({ prompt: "say one" });
  const { agentPid } = await chat.idle();
  await kill(world.host.pid, "SIGTERM");
  await world.startHost();
  expect(await chat.turn("say two")).toBe("two");
  expect(await chat.state()).toMatchObject({ agentPid });

  await crashHost(world, async () => {
    await world.reins("stop");
    await gone(agentPid);
  });
  expect(await chat.turn("history")).toBe('["say one","say two","history"]');
});

test("output that can't be journaled waits in the keeper, also while a host starts on the full disk", async () => {
  const chat = await world.newChat({ mode: "full", prompt: `${WAIT} ;; say kept ;; run touch late ;; say over` });
  await began(chat);
  const { agentPid } = await chat.until((state) => state.agentSessionId);
  const database = new DatabaseSync(world.paths.journal, { timeout: 10_000 });
  onTestFinished(() => database.close());
  const fill = () =>
    database.exec("CREATE TRIGGER no_room BEFORE UPDATE ON chats BEGIN SELECT RAISE(ABORT, 'full'); END");
  const free = () => database.exec("DROP TRIGGER no_room");

  fill();
  await release(chat);
  await until(() => chat.file("late") === "");
  await expect(chat.send("say refused")).rejects.toThrow();
  free();
  expect(await chat.reply()).toBe("over");
  expect(await chat.items("assistant", "tool")).toMatchObject([
    { status: "done" },
    { text: "kept" },
    { status: "done" },
    {},
  ]);

  await chat.send("stream 20 20");
  await crashHost(world, async () => fill());
  free();
  expect((await chat.reply()).match(/@/g)).toHaveLength(20);
  expect(await chat.state()).toMatchObject({ agentPid });
});
