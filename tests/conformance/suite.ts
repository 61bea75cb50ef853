import { existsSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { CANCEL_MS, STOP_MS as RUN_STOP_MS } from "../../src/agents/acp/run.ts";
import { STOP_MS as HOST_STOP_MS } from "../../src/host/chats/agent-driver.ts";
import { GRACE_MS } from "../../src/keeper/tree.ts";
import { TestChat } from "../support/chat.ts";
import { REINS } from "../support/cli.ts";
import { noisePng } from "../support/images.ts";
import { isAlive, killTree } from "../support/processes.ts";
import { until } from "../support/until.ts";

export async function fork(world, chat, params = {}) {
  return new TestChat(world, await world.client.call("chat/fork", { chat: chat.id, ...params }));
}

/** What the model was last sent in a turn that holds `marker`, in any API's format. */
export function lastSent(world, marker) {
  const bodies = world.model.requests.filter(({ body }) => body?.tools?.length).map(({ body }) => JSON.stringify(body));
  return bodies.findLast((body) => body.includes(marker));
}

/** The write reaches a person, who denies it. */
export async function expectWriteAsks(chat, file) {
  await chat.send(`write ${file} x`);
  expect(await chat.request()).toMatchObject({ kind: "permission", path: expect.stringContaining(file) });
  await chat.deny();
  await chat.idle();
  expect(chat.file(file)).toBeUndefined();
}

/** What every agent has to do, on its real binary. Agents start slowly, so each test chains many checks on few processes. */
export function conformance(world, subject) {
  const { id: agent, can, folderConfig, trustInAgent, allowAll, Ui, slash, signIn, signOut } = subject;
  const newChat = (params) => world.newChat({ agent, ...params });
  // A denial or a narrowing cancels the turn, and a busy machine may take its time over that.
  beforeEach(() => void world.time.holdTimers(CANCEL_MS));

  test("a chat goes on in its renamed folder, and can undo what it did in the old one", async () => {
    const chat = await newChat({ mode: "full", prompt: "write before-move.txt x" });
    await chat.idle();
    await world.client.call("changes/list", { chat: chat.id });
    const path = `${chat.cwd}-renamed`;
    renameSync(chat.cwd, path);
    const moved = new TestChat(world, (await world.client.call("chat/move", { chat: chat.id, path })).chat);
    await world.client.call("changes/undo", { chat: chat.id });
    expect(moved.file("before-move.txt")).toBeUndefined();

    await moved.turn("run touch after-move.txt");
    expect(moved.file("after-move.txt")).toBe("");
    expect(lastSent(world, "after-move.txt")).toContain("write before-move.txt x");
    expect(lastSent(world, "after-move.txt")).toContain("The project has moved");
  });

  test("a chat streams, waits for trust, asks, obeys the answers, stops, and changes its mode and model", async () => {
    const ran = join(world.root, "config-ran");
    const cwd = await world.repository(folderConfig?.(ran));
    const chat = await newChat({ cwd, mode: "ask", prompt: "think pondering ;; say hello" });
    expect(await chat.reply()).toBe("hello");
    expect((await chat.items("thinking", "assistant"))[0].text).toContain("pondering");
    if (folderConfig) {
      expect((await chat.state()).skippedConfig).toHaveLength(1);
      expect(existsSync(ran)).toBe(false);
      await world.client.call("folder/trust", { path: cwd });
      expect(await chat.turn("history")).toContain("say hello");
      await until(() => existsSync(ran));
    }
    const { agentPid } = await chat.until(({ usage }) => usage.contextTokens > 0);

    await chat.send("run touch made && echo printed-$((6*7))");
    const command = await chat.request();
    expect(command).toMatchObject({ kind: "permission", command: "touch made && echo printed-$((6*7))" });
    if (!can.remember) expect(command.rules).toBeUndefined();
    expect(chat.file("made")).toBeUndefined();
    await chat.allow();
    await chat.idle();
    expect(chat.file("made")).toBe("");
    // Codex may report the end of a command after the end of its turn.
    await expect
      .poll(() => chat.items("tool"))
      .toMatchObject([{ category: "command", status: "done", output: expect.stringContaining("printed-42") }]);

    const diffs = [expect.objectContaining({ patch: expect.stringContaining("+console.log(2);") })];
    await chat.send('read hello-world.js ;; edit hello-world.js console.log("Hello, world!"); => console.log(2);');
    expect(await chat.request()).toMatchObject({ diffs });
    await chat.allow();
    await chat.idle();
    expect(chat.file("hello-world.js")).toBe("console.log(2);\n");
    expect((await chat.items("tool")).at(-1)).toMatchObject({ category: "edit", status: "done", diffs });

    await chat.send("write denied.txt x");
    await chat.deny("use a better name");
    expect(await chat.reply()).toContain("use a better name");
    expect(chat.file("denied.txt")).toBeUndefined();
    expect((await chat.items("tool")).at(-1).status).toBe("denied");

    // The agent has to obey Stop itself, however long a busy machine makes that take.
    for (const ms of [RUN_STOP_MS, HOST_STOP_MS]) world.time.holdTimers(ms);
    await chat.send("run touch stopped");
    await chat.request();
    await chat.interrupt();
    await chat.idle();
    expect(chat.file("stopped")).toBeUndefined();

    await chat.send("stream 2000 20");
    await until(
      () => chat.items("assistant"),
      (items) => items.at(-1).streaming,
    );
    if (!can.steer) await chat.send("say queued instead", { steer: true });
    await chat.interrupt();
    await chat.idle();
    expect((await chat.items("assistant")).some(({ streaming }) => streaming)).toBe(false);
    if (!can.steer)
      expect((await chat.items("user")).filter(({ text }) => text === "say queued instead")).toHaveLength(1);

    await chat.setMode("edits");
    await chat.turn("write free.txt x");
    expect(chat.file("free.txt")).toMatch(/^x/);
    await chat.setMode("ask");
    await expectWriteAsks(chat, "asked.txt");

    const image = join(world.root, "picture.png");
    writeFileSync(image, noisePng(8, 8));
    expect((await world.reins("send", chat.id, "say seen", "--attach", image)).code).toBe(0);
    expect(await chat.reply()).toBe("seen");
    expect(lastSent(world, "say seen")).toMatch(/image\/(png|jpeg|webp)/);

    const { models, problem } = await world.client.call("agent/details", { agent });
    expect(problem).toBeNull();
    const model = models.findLast(({ id }) => /haiku|2\.5-pro|-sol$/.test(id));
    await world.client.call("chat/configure", { chat: chat.id, model: model.id });
    await chat.turn("say on another model");
    // What an agent asks on the side, such as a title, may come later and go to another model.
    const asked = world.model.requests.filter(({ body }) => /on another model/.test(JSON.stringify(body)));
    expect(asked.map(({ path, body }) => body.model ?? path).join()).toContain(model.id.split("/").at(-1));
    if (slash) expect(await chat.turn(`/${slash.name}`)).toContain(slash.reply);
    expect(await chat.state()).toMatchObject({ agentPid, mode: "ask" });
  });

  test("a model's error fails the chat with its cause, a limit holds the queue, and Stop takes 5 s at most", async () => {
    const autoResume = (value) => world.client.call("config/set", { key: "autoResume", value });
    await autoResume("false");
    onTestFinished(() => autoResume(""));
    const outage = can.resumes ? "outage" : "agent";
    const chat = await newChat({ mode: "ask" });
    for (const [prompt, cause, words] of [
      ["fail 400", "agent", /Scripted failure/],
      ["fail 500", outage, /Scripted failure|high demand/],
      ["say half ;; drop", outage, /connection|stream|socket|terminated/i],
      ["fail 401", "credentials", /sign|key/i],
    ]) {
      await chat.send(prompt);
      const { status, failure } = await chat.settled();
      expect
        .soft({ prompt, status, ...failure })
        .toMatchObject({ status: "failed", cause, message: expect.stringMatching(words) });
    }
    expect(JSON.stringify(await chat.items("assistant"))).not.toMatch(/Scripted failure|error/i);

    // The request keeps the turn open until the next prompt is in the queue.
    await chat.send("write limit.txt x ;; fail 429");
    await chat.request();
    await chat.send("say behind the limit");
    await chat.allow();
    expect((await world.reins("wait", chat.id)).code).toBe(1);
    expect(await chat.state()).toMatchObject({
      failure: { cause: "rate-limit" },
      queue: [{ text: "say behind the limit" }],
    });
    expect(lastSent(world, "behind the limit")).toBeUndefined();
    await chat.send("say after the limit");
    await chat.idle();
    expect((await chat.items("assistant")).map(({ text }) => text)).toEqual(
      expect.arrayContaining(["behind the limit", "after the limit"]),
    );

    // A frozen agent obeys neither Stop nor the first signal, so it takes both waits.
    expect(HOST_STOP_MS + GRACE_MS).toBeLessThanOrEqual(5_000);
    world.time.holdTimers(RUN_STOP_MS);
    const endWait = world.time.holdTimers(HOST_STOP_MS);
    await chat.send("say about to freeze ;; hang");
    await until(() => lastSent(world, "about to freeze"));
    const { agentPid } = await chat.state();
    killTree(agentPid, "SIGSTOP");
    const stopping = chat.interrupt();
    expect((await chat.state()).status).toBe("running");
    await chat.until(({ status }) => {
      endWait();
      return status === "idle";
    });
    await stopping;
    await until(() => !isAlive(agentPid));
  });

  test("narrowing takes effect mid-turn, and holds across a restart with a request open, and in a fork", async () => {
    const chat = await newChat({ mode: "full", prompt: "run touch unasked" });
    await chat.idle();
    expect(chat.file("unasked")).toBe("");

    await chat.send("run touch began; until [ -e go ]; do sleep 0.1; done ;; write late.txt x");
    await until(
      () => chat.file("began"),
      (text) => text !== undefined,
    );
    expect((await chat.setMode("ask")).mode).toBe("ask");
    writeFileSync(join(chat.cwd, "go"), "");
    if (can.liveModes) await chat.deny();
    await chat.idle();
    if (!can.liveModes) expect(JSON.stringify(await chat.items("notice"))).toContain("so Reins stopped it");
    expect(chat.file("late.txt")).toBeUndefined();

    await chat.send("run touch parked");
    const { id } = await chat.request();
    await world.stopAndStartHost();
    expect(await chat.state()).toMatchObject({ mode: "ask", requests: [{ id }] });
    await chat.allow();
    await chat.idle();
    expect(chat.file("parked")).toBe("");
    await expectWriteAsks(chat, "after-restart.txt");
    expect(await chat.turn("history")).toContain("run touch unasked");
    expect(await chat.items("user")).toHaveLength(5);

    const copy = await fork(world, chat);
    expect(await copy.state()).toMatchObject({ mode: "ask", agentSessionId: can.fork ? expect.any(String) : null });
    await expectWriteAsks(copy, "after-fork.txt");
    expect(lastSent(world, "after-fork.txt")).toContain("run touch unasked");

    if (!can.list) return;
    const { agentSessionId: session } = await chat.state();
    await world.client.call("chat/delete", { chat: chat.id, keepTranscript: true });
    const imported = new TestChat(world, await world.client.call("session/import", { session }));
    expect(await imported.state()).toMatchObject({ agent, mode: "ask", cwd: chat.cwd });
    expect((await imported.items("user")).map(({ text }) => text)).toContain("write after-restart.txt x");
    // Otherwise a terminal might still be driving it.
    expect((await imported.state()).agentSessionId === session).toBe(can.tellsLive === true);
    expect(JSON.stringify(await imported.items("notice")).includes("goes on in a copy")).toBe(!can.tellsLive);

    const shown = (await world.reins("show", imported.id)).stdout;
    const [, item] = /^\[(\S+)\]\n> write after-restart/m.exec(shown);
    expect(await world.reins("rewind", imported.id, item)).toMatchObject({ code: 0 });
    expect((await imported.items("user")).at(-1).text).toBe("run touch parked");
  });

  test.runIf(can.list)("a session that Reins began is deleted with the last chat that builds on it", async () => {
    const chat = await newChat({ mode: "ask", prompt: "run touch piccolo" });
    await chat.request();
    await chat.deny("Not now");
    await chat.idle();
    await world.reins("sleep", chat.id);
    const copy = await fork(world, chat);
    const sessions = [(await chat.state()).agentSessionId, (await copy.state()).agentSessionId];
    await world.client.call("chat/delete", { chat: chat.id });
    expect(await world.client.call("chat/delete", { chat: copy.id })).toEqual({});
    for (const session of sessions) {
      await expect(world.client.call("session/import", { session })).rejects.toThrow("no agent session");
    }
  });

  test("Plan writes nothing and only a person ends it, whatever their settings allow", async () => {
    allowAll?.(world);
    const chat = await newChat({ mode: "plan" });
    for (const prompt of ["write in-plan.txt x", "run touch in-plan.txt"]) {
      await chat.send(prompt);
      if ((await chat.settled()).status === "waiting") await chat.deny();
      await chat.idle();
      expect(chat.file("in-plan.txt")).toBeUndefined();
    }

    if (can.question) {
      await chat.send("ask");
      expect((await chat.request()).questions).toMatchObject([
        { question: "Which colour?", header: "Colour", options: [{ label: "Red" }, { label: "Blue" }] },
      ]);
      await chat.answer({ type: "choose", choices: [["Mauve"]] });
      expect(await chat.reply()).toContain("Mauve");
    }
    if (!can.plan) return;
    await chat.send("plan First idea");
    expect(await chat.request()).toMatchObject({ kind: "plan", plan: expect.stringContaining("First idea") });
    await chat.deny("think bigger");
    expect(await chat.reply()).toContain("bigger");
    expect((await chat.state()).mode).toBe("plan");

    await chat.send("plan Second idea");
    expect(await chat.request()).toMatchObject({ kind: "plan", plan: expect.stringContaining("Second idea") });
    expect(chat.file("plan-done.txt")).toBeUndefined();
    await chat.allow({ mode: "edits" });
    expect((await chat.idle()).mode).toBe("edits");
    expect(chat.file("plan-done.txt")).toBe("done\n");
    if (agent !== "codex") return;
    expect(JSON.stringify(await chat.items("assistant"))).not.toContain("Second idea");
    expect(lastSent(world, "Second idea").match(/Implement the approved plan/g)).toHaveLength(1);
    expect(JSON.stringify(await chat.items("notice"))).toContain("Implement the approved plan");
  });

  test.runIf(slash)("its commands are listed, and signed out it gets the command that fixes that", async () => {
    expect((await world.client.call("agent/commands", { agent })).map(({ name }) => name)).toContain(slash.name);
    signOut(world);
    const checks = await world.client.call("host/check", {});
    expect(checks.filter(({ ok }) => !ok)).toMatchObject([
      { name: expect.stringContaining("credentials"), fix: expect.stringContaining(signIn) },
    ]);
    const chat = await newChat({ prompt: "say hello" });
    expect((await chat.settled()).failure).toMatchObject({
      cause: "credentials",
      message: expect.stringContaining(signIn),
    });
  });

  test.runIf(can.terminal)("a chat goes to the agent's terminal UI, and catches up when that exits", async () => {
    const chat = await newChat({ mode: can.recordsMode ? "edits" : "ask", prompt: "say from the app" });
    await chat.idle();
    trustInAgent(world, chat.cwd);
    expect((await world.client.call("folder/inspect", { path: chat.cwd, agent })).trusted).toBe(true);
    const terminal = new Ui(process.execPath, [REINS, "terminal", chat.id], { env: world.env, cwd: chat.cwd });
    await terminal.shows("from the app");
    expect((await chat.state()).driver).toBe("terminal");
    await terminal.submit("typed in the terminal");
    await terminal.shows("echo: typed in the terminal");
    await terminal.endOfTurn();
    if (can.recordsMode) {
      await terminal.submit("/plan");
      await terminal.shows("Plan mode (shift+tab");
    }
    expect(await terminal.quit()).toBe(0);

    expect((await chat.until(({ driver }) => driver === "host")).mode).toBe(can.recordsMode ? "plan" : "ask");
    expect((await chat.items("notice")).at(-1).text).toMatch(can.recordsMode ? /^Mode set/ : /did not record/);
    expect((await chat.items("user", "assistant")).map(({ text }) => text)).toEqual([
      "say from the app",
      "from the app",
      "typed in the terminal",
      "echo: typed in the terminal",
    ]);
    await expectWriteAsks(chat, "after-terminal.txt");
    expect(lastSent(world, "after-terminal.txt")).toContain("typed in the terminal");
  });
}
