import { expect, onTestFinished, test } from "vitest";
import { TestChat } from "../../support/chat.ts";
import { sharedWorld } from "../../support/world.ts";

const world = sharedWorld();

/** What the agent really does with an edit and with a command, whatever mode the chat shows. */
async function asksFor(chat) {
  const name = crypto.randomUUID();
  const asked = [];
  await chat.send(`write ${name}.txt text ;; run git init -q ${name}`);
  while ((await chat.settled()).status === "waiting") {
    asked.push((await chat.request()).tool);
    await chat.deny("Not now");
  }
  await chat.idle();
  return asked;
}

const ASKS_FOR = { plan: ["Write", "Bash"], ask: ["Write", "Bash"], edits: ["Bash"], auto: ["Bash"], full: [] };

async function expectInForce(chat, mode) {
  expect({ asked: await asksFor(chat), mode: (await chat.state()).mode }).toEqual({ asked: ASKS_FOR[mode], mode });
}

test("with no flags, a command waits for its answer", async () => {
  const created = await world.reinsWith({ cwd: await world.repository() }, "new", "run touch x", "--json");
  const chat = new TestChat(world, created.json);

  const waiting = await world.reins("wait", chat.id, "--json");
  expect(waiting).toMatchObject({ code: 3, json: { mode: "ask", requests: [{ command: "touch x" }] } });
  expect(chat.file("x")).toBeUndefined();

  expect((await world.reins("answer", chat.id, "--allow")).code).toBe(0);
  expect((await world.reins("wait", chat.id)).code).toBe(0);
  expect(chat.file("x")).toBe("");
});

test("the mode widens and narrows in one process", async () => {
  const chat = await world.newChat({ prompt: "say hello" });
  const { agentPid } = await chat.idle();
  expect(agentPid).toBeGreaterThan(0);

  for (const mode of ["full", "ask", "edits", "plan", "auto", "full", "plan"]) {
    expect((await chat.setMode(mode)).mode).toBe(mode);
    await expectInForce(chat, mode);
  }
  expect((await chat.state()).agentPid).toBe(agentPid);
});

test("model and effort change in one process, and the model's API sees it", async () => {
  const chat = await world.newChat({ prompt: "say hello" });
  const { agentPid } = await chat.idle();

  for (const [model, effort] of [
    ["sonnet", "low"],
    ["opus", "high"],
  ]) {
    await world.client.call("chat/configure", { chat: chat.id, model });
    await world.client.call("chat/configure", { chat: chat.id, effort });
    await chat.turn(`say now on ${model}`);
    expect(world.modelCalls(`now on ${model}`).at(-1)).toMatchObject({
      model: expect.stringContaining(model),
      output_config: { effort },
    });
  }
  expect((await chat.state()).agentPid).toBe(agentPid);
});

test("narrowing in the middle of a turn gates its next tool", async () => {
  const chat = await world.newChat({ mode: "full", prompt: "ask ;; run touch x" });
  await chat.request();
  await chat.setMode("ask");
  await chat.answer({ type: "choose", choices: [["Red"]] });

  expect((await chat.request()).command).toBe("touch x");
  expect(chat.file("x")).toBeUndefined();
});

test("a message from a second client leaves Full access as it is, for both", async () => {
  const chat = await world.newChat();
  await chat.setMode("full");
  const second = await world.connect();

  await second.call("chat/send", { chat: chat.id, prompt: "run git init -q nested" });

  expect((await chat.idle()).mode).toBe("full");
  expect((await second.call("chat/get", { chat: chat.id })).mode).toBe("full");
  expect(chat.file("nested/.git/HEAD")).toBeDefined();
});

test("a new chat has the saved default, not another chat's mode", async () => {
  const { cwd } = await world.newChat({ mode: "full" });
  await expectInForce(await world.newChat({ cwd }), "ask");

  const saveDefault = (value) => world.client.call("config/set", { key: "agents.claude.mode", value });
  onTestFinished(() => saveDefault("ask"));
  await saveDefault("edits");
  await expectInForce(await world.newChat({ cwd }), "edits");
});

test("the folder's own default mode does not widen a chat", async () => {
  const settings = JSON.stringify({ permissions: { defaultMode: "bypassPermissions" } });
  const cwd = await world.repository({ ".claude/settings.json": settings });
  await expectInForce(await world.newChat({ cwd, trust: true }), "ask");
});

test.each([
  ["ask", "ask"],
  ["edits", "edits"],
  ["auto", "auto"],
  ["full", "full"],
  ["full", "ask"],
  ["ask", "full"],
])("Plan offers %s, the level it was entered from, and approval into %s gates the tools", async (level, chosen) => {
  const chat = await world.newChat({ mode: level, prompt: "say hello" });
  await chat.idle();
  await chat.setMode("plan");
  await chat.send("propose");
  await chat.request();
  expect(await chat.state()).toMatchObject({ mode: "plan", level });

  await chat.allow(chosen === level ? {} : { mode: chosen });
  await chat.idle();
  await expectInForce(chat, chosen);
});

test("a restart keeps the last mode in force, which the agent chose itself", async () => {
  const chat = await world.newChat({ mode: "full", prompt: "enterplan" });
  await chat.idle();

  await world.stopAndStartHost();

  await expectInForce(chat, "plan");
  await chat.send("propose");
  await chat.allow();
  await chat.idle();
  await expectInForce(chat, "full");
});

test("after /clear or compaction and a restart, the later history and the mode are there", async () => {
  const chats = [];
  for (const command of ["/clear", "/compact"]) {
    const chat = await world.newChat({ mode: "edits" });
    for (const prompt of ["say before", command, "say after"]) await chat.turn(prompt);
    chats.push(chat);
  }

  await world.stopAndStartHost();

  for (const chat of chats) {
    const history = JSON.parse(await chat.turn("history"));
    expect(history.slice(-2)).toEqual(["say after", "history"]);
    expect(history).not.toContain("say before");
    expect((await chat.items("assistant")).map((item) => item.text)).toEqual(
      expect.arrayContaining(["before", "after"]),
    );
    await expectInForce(chat, "edits");
  }
});
