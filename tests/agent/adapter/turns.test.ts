import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { expect, test } from "vitest";
import { REJECTED_KEY } from "../../../src/demo/model/server.ts";
import { followVerbs } from "../../../src/demo/model/verbs.ts";
import { spawnAgent } from "../../../src/keeper/process.ts";
import { rig } from "./rig.ts";

const DONE = { type: "done" };
const STOPPED = { type: "stopped" };

test("a bare deny stops the turn, and one with a message goes on", async () => {
  const chat = (await rig()).launch();
  expect(await chat.answer(await chat.turn("run touch x"), { type: "deny" })).toEqual(STOPPED);
  expect(await chat.answer(await chat.turn("run touch x"), { type: "deny", message: "Use y" })).toEqual(DONE);
  expect(chat.items()).toMatchObject([{ status: "denied" }, { status: "denied" }, { text: "error: Use y" }]);
});

test("a stop ends a stream, a request and a command, and the process stays usable", async () => {
  const { launch, has } = await rig();
  const chat = launch({ rules: ["Bash(touch begun)", "Bash(tail:*)"] });
  const stop = () => {
    chat.run.interrupt();
    return chat.pause();
  };
  chat.send("stream 10000 20");
  await chat.next("text");
  expect(await stop()).toEqual(STOPPED);
  const request = await chat.turn("run touch x");
  expect(await stop()).toEqual(STOPPED);
  expect(chat.all("withdrawn")).toEqual([{ type: "withdrawn", requestId: request.id }]);
  chat.send("run touch begun && tail -f begun");
  await expect.poll(() => has("begun")).toBe(true);
  expect(await stop()).toEqual(STOPPED);

  expect(await chat.turn("say fine")).toEqual(DONE);
  const cut = { status: "interrupted" };
  expect(chat.items()).toMatchObject([{ text: expect.stringContaining("[0@") }, cut, cut, { text: "fine" }]);
  expect(chat.items()[0].streaming).toBeUndefined();
});

test("a stop sent together with its prompt stops it", async () => {
  const chat = (await rig()).launch();
  for (let round = 0; round < 3; round++) {
    chat.send("hang");
    chat.run.interrupt();
    expect(await chat.pause()).toEqual(STOPPED);
  }
  expect(await chat.turn("say fine")).toEqual(DONE);
  expect(chat.all("turnStarted")).toEqual([]);
});

test("a steered prompt ends with its turn, whether or not it finds a call to join", async () => {
  let isSteered = false;
  function* untilSteered() {
    while (!isSteered) yield "word ";
  }
  function* script(scene) {
    if (scene.prompts.at(-1) !== "talk") return yield* followVerbs(scene);
    return [{ type: "text", pieces: untilSteered(), pauseMs: 20 }];
  }
  const chat = (await rig({ script })).launch();
  chat.send("talk");
  await chat.next("text");
  chat.run.steer({ id: randomUUID(), text: "say late" });
  isSteered = true;
  expect(await chat.pause()).toEqual(DONE);
  expect(chat.items().at(-1).text).toBe("late");

  const request = await chat.turn("run touch x");
  chat.run.steer({ id: randomUUID(), text: "say joined" });
  expect(await chat.answer(request, { type: "allow" })).toEqual(DONE);
  expect(chat.items().at(-1).text).toBe("joined");
  expect(chat.all("turnStarted")).toEqual([]);
});

test("a background subagent asks after its turn has ended, and its end starts a turn", async () => {
  const { launch, has } = await rig();
  const chat = launch();
  chat.send("background run touch x");
  await chat.next("turnEnded");
  const { request } = await chat.next("request");
  const [subagent] = chat.items();
  const [task] = chat.all("tasks").at(-1).tasks;
  expect(subagent).toMatchObject({ category: "subagent", status: "running" });
  expect(task).toMatchObject({ kind: "subagent", itemId: subagent.id, title: request.subagent });

  await chat.run.answer(request.id, { type: "allow" });
  expect((await chat.next("turnEnded")).turn).toBe((await chat.next("turnStarted")).turn);
  expect(has("x")).toBe(true);
  expect(chat.items()[0].status).toBe("done");
  expect(chat.items().filter(({ parent }) => parent === subagent.id)).toMatchObject([
    { status: "done" },
    { kind: "assistant" },
  ]);
  expect(chat.all("tasks").at(-1).tasks).toEqual([]);
});

test("a subagent's rows name their parent, and its report is the call's output", async () => {
  const chat = (await rig()).launch();
  const request = await chat.turn("foreground run touch x >> say report");
  expect(request.subagent).toBeTruthy();
  expect(await chat.answer(request, { type: "allow" })).toEqual(DONE);
  const [subagent, ...rest] = chat.items();
  expect(subagent).toMatchObject({ status: "done", output: "report" });
  expect(rest.map(({ parent }) => parent)).toEqual([subagent.id, subagent.id, undefined]);
});

test("a resumed chat keeps its to-dos and effort, and counts only new cost", async () => {
  const { launch, model } = await rig();
  const first = launch();
  await first.turn('todo a ;; todo b ;; todo c ;; tool TaskUpdate {"taskId":"1","status":"deleted"}');
  await first.run.end();

  const chat = launch({ sessionId: first.all("session")[0].id, effort: "low", model: "sonnet" });
  await chat.turn("begin 2");
  expect(chat.all("todos").at(-1).todos).toEqual([
    { text: "b", status: "active" },
    { text: "c", status: "pending" },
  ]);
  const { usage } = chat.all("usage")[0];
  expect(usage.costUsd).toBeLessThan(first.all("usage")[0].usage.costUsd);
  expect(Math.min(usage.costUsd, usage.contextTokens)).toBeGreaterThan(0);
  const sent = () => model.requests.findLast(({ body }) => body?.tools?.length).body;
  expect(sent()).toMatchObject({ model: expect.stringContaining("sonnet"), output_config: { effort: "low" } });

  await chat.run.configure({ model: "opus" });
  await chat.run.configure({ effort: "max" });
  await chat.turn("say hi");
  expect(sent()).toMatchObject({ model: expect.stringContaining("opus"), output_config: { effort: "max" } });
});

test("compaction, a local command and /clear show, and the new session resumes", async () => {
  const { launch } = await rig();
  const chat = launch({ mode: "edits" });
  for (const prompt of ["say one", "/compact", "/model haiku", "/clear"]) expect(await chat.turn(prompt)).toEqual(DONE);
  expect(chat.items()).toMatchObject([
    { text: "one" },
    { topic: "compaction", text: "Compacted the conversation." },
    { text: expect.stringContaining("Set model") },
    { topic: "info" },
  ]);
  expect(chat.all("settings")).toEqual([{ type: "settings", change: { model: "haiku" } }]);
  expect(chat.all("session")).toHaveLength(2);
  expect(chat.all("mode")).toEqual([]);
  await chat.run.end();

  const resumed = launch({ sessionId: chat.all("session")[1].id });
  await resumed.turn("history");
  expect(resumed.items().at(-1).text).toBe('["history"]');
});

test("a turn that is killed before any reply has named its session", async () => {
  const { launch } = await rig();
  const chat = launch();
  chat.send("hang");
  const { id } = await chat.next("session");
  process.kill((await chat.next("ready")).pid, "SIGKILL");
  expect((await chat.next("exited")).failure).toMatchObject({
    cause: "agent",
    message: expect.stringContaining("SIGKILL"),
  });
  await expect(chat.run.setMode("plan")).rejects.toThrow("not running");
  const resumed = launch({ sessionId: id });
  await resumed.turn("history");
  expect(resumed.items().at(-1).text).toContain("hang");
});

test("a change of mode that the agent's death cuts short fails only once that death is reported", async () => {
  const chat = (await rig()).launch();
  const { pid } = await chat.next("ready");
  process.kill(pid, "SIGSTOP");
  const reportedByThen = chat.run.setMode("edits").catch(() => chat.all("exited"));
  process.kill(pid, "SIGKILL");
  expect(await reportedByThen).toMatchObject([{ failure: { cause: "agent" } }]);
});

test.each([
  [undefined, "has no API key"],
  [REJECTED_KEY, "rejected"],
])("with the key %s, the turn fails with the cause and the remedy", async (key, cause) => {
  const { launch, agent } = await rig({ env: { ANTHROPIC_API_KEY: key } });
  const { failure } = await launch().turn("say hi");
  expect(failure.cause).toBe("credentials");
  expect(failure.message).toMatch(new RegExp(`${cause}.*reins restart.*reins demo`));
  expect((await agent.details()).problem?.cause).toBe(key ? undefined : "credentials");
});

test("a gateway's token counts as credentials", async () => {
  const { agent } = await rig({ env: { ANTHROPIC_API_KEY: undefined, ANTHROPIC_AUTH_TOKEN: "dummy" } });
  expect((await agent.details()).problem).toBeNull();
});

test("retries share one notice, and errors name their cause", async () => {
  const chat = (await rig({ env: { CLAUDE_CODE_MAX_RETRIES: "2" } })).launch();
  expect((await chat.turn("fail 429")).failure.cause).toBe("rate-limit");
  expect(chat.items()).toMatchObject([{ topic: "retry", text: expect.stringContaining("2 times") }]);
  expect((await chat.turn("fail 400")).failure).toMatchObject({
    cause: "agent",
    message: expect.stringContaining("400"),
  });
});

test("a missing folder is named", async () => {
  const { launch, cwd } = await rig();
  expect((await launch({ cwd: join(cwd, "gone") }).next("exited")).failure.cause).toBe("folder");
});

test("the agent's shell names its own chat, and no enclosing session", async () => {
  const outer = { CLAUDE_CODE_SESSION_ID: "outer", CLAUDE_CODE_TASK_LIST_ID: "outer", REINS_CHAT: "outer" };
  const chat = (await rig({ env: outer })).launch({ mode: "full" });
  await chat.turn("run env");
  expect(chat.items()[0].output).toContain("REINS_CHAT=chat-1");
  expect(chat.items()[0].output).not.toContain("=outer");
});

test("a turn's first call counts towards a budget, though the host hears of the turn only after that call", async () => {
  function spawn(command) {
    const agent = spawnAgent(command);
    const stdout = new PassThrough();
    createInterface({ input: agent.stdout })
      .on("line", (line) => {
        if (line.includes('"subtype":"init"')) stdout.cork();
        stdout.write(`${line}\n`);
        if (/"subtype":"(can_use_tool|hook_callback)"/.test(line)) stdout.uncork();
      })
      .on("close", () => stdout.end());
    return { ...agent, stdout };
  }
  const chat = (await rig()).launch({ leftUsd: 1, spawn });
  await chat.turn("run touch x");
  expect((await chat.next("spending")).usd).toBeGreaterThan(0);
});
