import { expect, test } from "vitest";
import { writeFiles } from "../../../src/demo/repository.ts";
import { until } from "../../support/until.ts";
import { sharedWorld } from "../../support/world.ts";

const world = sharedWorld();

test("each of several calls in one message gets one card, keyed by its call", async () => {
  const chat = await world.newChat({ prompt: "par run touch a || write b text || run touch c" });
  while ((await chat.settled()).status === "waiting") await chat.allow();

  const calls = (await chat.items("tool")).map((item) => item.id);
  expect(calls).toHaveLength(3);
  expect((await chat.items("request")).map((item) => item.request.id)).toEqual(calls);
  expect(["a", "b", "c"].map((name) => chat.file(name))).toEqual(["", "text", ""]);
});

test("Deny with a message lets the agent go on with it", async () => {
  const chat = await world.newChat({ prompt: "run touch x" });
  await chat.deny("Use another name");

  expect(await chat.reply()).toMatch(/^error: .*Use another name/s);
  expect(await chat.items("tool")).toMatchObject([{ status: "denied" }]);
  expect(chat.file("x")).toBeUndefined();
});

test("a bare Deny stops the turn, and the chat goes on", async () => {
  const chat = await world.newChat({ prompt: "run touch x ;; say went on" });
  await chat.deny();

  expect(await chat.reply()).toBeUndefined();
  expect(chat.file("x")).toBeUndefined();
  expect(await chat.turn("say next")).toBe("next");
});

test("a subagent's request is one top-level card that names it", async () => {
  const chat = await world.newChat({ prompt: "subagent run touch x" });
  expect(await chat.request()).toMatchObject({ command: "touch x", subagent: "Scripted subagent" });
  expect((await chat.items("request")).map((item) => item.parent)).toEqual([undefined]);

  await chat.allow();
  await chat.idle();
  expect(chat.file("x")).toBe("");
});

test("a background subagent can ask after its turn has ended", async () => {
  const cwd = await world.repository({ "wait.sh": "until [ -e go ]; do sleep 0.05; done" });
  const chat = await world.newChat({ cwd, prompt: "background run sh wait.sh >> run touch x ;; say started" });
  await chat.until((state) => state.requests.length);
  await chat.allow();
  await chat.until((state) => state.onlySubagents);

  await writeFiles(cwd, { go: "" });
  const { requests } = await chat.until((state) => state.requests.length);
  expect(requests).toMatchObject([{ command: "touch x", subagent: "Scripted subagent" }]);

  await chat.allow();
  await chat.until((state) => state.status === "idle" && state.tasks.length === 0);
  expect(chat.file("x")).toBe("");
});

test("two late clients both see the card, one answer counts, and the tool runs once", async () => {
  const chat = await world.newChat({ prompt: "run echo ran >> log" });
  const { id } = await chat.request();
  const clients = [await world.connect(), await world.connect()];
  const views = clients.map((client) => client.openChat(chat.id).view);
  for (const view of views) expect((await until(view.get)).chat.requests).toMatchObject([{ id }]);

  const answers = await Promise.allSettled(
    clients.map((client) => client.call("chat/answer", { chat: chat.id, request: id, answer: { type: "allow" } })),
  );

  const refusals = answers.filter(({ status }) => status === "rejected").map(({ reason }) => reason);
  expect(refusals).toMatchObject([{ reason: "conflict", message: expect.stringContaining("already allowed by") }]);
  for (const view of views) await until(view.get, (seen) => seen.chat.status === "idle");
  expect(chat.file("log")).toBe("ran\n");
});

test("when the agent dies, its card stays until Stop, and the chat goes on", async () => {
  const chat = await world.newChat({ prompt: "run touch x" });
  const { id } = await chat.request();

  process.kill((await chat.until((state) => state.agentSessionId)).agentPid, "SIGKILL");

  expect(await chat.until((state) => !state.agentPid)).toMatchObject({ status: "waiting", requests: [{ id }] });
  expect(await chat.interrupt()).toMatchObject({ status: "idle", requests: [] });
  expect(await chat.items("request")).toMatchObject([{ outcome: { type: "withdrawn" } }]);
  const late = world.client.call("chat/answer", { chat: chat.id, request: id, answer: { type: "allow" } });
  await expect(late).rejects.toThrow(/withdrawn/);
  expect(await chat.turn("say back")).toBe("back");
  expect(chat.file("x")).toBeUndefined();
});

test("Stop withdraws an open card", async () => {
  const chat = await world.newChat({ prompt: "run touch x" });
  await chat.request();

  expect(await chat.interrupt()).toMatchObject({ status: "idle", requests: [] });
  expect(chat.file("x")).toBeUndefined();
});

test("the model receives a picked and a typed answer to two questions", async () => {
  const question = (text, header, labels) => ({
    question: text,
    header,
    multiSelect: false,
    options: labels.map((label) => ({ label, description: label })),
  });
  const questions = [question("Which store?", "Data", ["Files", "SQL"]), question("What name?", "Title", ["A", "B"])];
  const chat = await world.newChat({ prompt: `tool AskUserQuestion ${JSON.stringify({ questions })}` });
  expect((await chat.request()).questions).toMatchObject(questions);

  expect((await world.reins("answer", chat.id, "--choice", "SQL", "--choice", "my own words")).code).toBe(0);

  expect(await chat.reply()).toMatch(/Which store\?\W+SQL.*What name\?\W+my own words/s);
});

test("the context used shows while the first turn still waits", async () => {
  const chat = await world.newChat({ mode: "ask", prompt: "run touch x" });
  await chat.request();
  expect((await chat.until(({ usage }) => usage.contextTokens > 0)).status).toBe("waiting");
});
