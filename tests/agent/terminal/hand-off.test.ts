import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isAlive, processTable } from "../../../src/system/process-table.ts";
import { TestChat } from "../../support/chat.ts";
import { REINS } from "../../support/cli.ts";
import { Desk, LIVE_VIEW } from "../../support/desk.ts";
import { until } from "../../support/until.ts";
import { ownWorld, sharedWorld } from "../../support/world.ts";
import { desk, drivenChat, hears, reinsClaude, returned, said, trustedFolder, typeTurn, uiOf } from "./rig.ts";

const world = sharedWorld();

const echoes = (...prompts) => prompts.flatMap((prompt) => [prompt, `echo: ${prompt}`]);
const WAIT = "run until [ -e go ]; do sleep 0.1; done; rm go";
const release = (chat) => writeFileSync(join(chat.cwd, "go"), "");
const runsTool = (chat) => until(async () => (await chat.items("tool")).at(-1)?.status === "running");

test("five hand-offs lose nothing, each key arrives once, and the terminal is left as it was", async () => {
  const cwd = await trustedFolder(world);
  const script = 'stty -g > before; "$@"; echo "exit $?"; stty -g > after; read line; echo "then $line"; read line';
  const terminal = new Desk("sh", ["-c", script, "sh", process.execPath, REINS, "claude"], { env: world.env, cwd });
  await terminal.ready();
  const chat = await drivenChat(world, cwd);
  const prompts = [];
  for (let round = 1; round <= 5; round++) {
    prompts.push(`desk ${round}`, `phone ${round}`);
    await typeTurn(terminal, chat, `desk ${round}`);
    await chat.send(`phone ${round}`);
    await terminal.shows(new RegExp(`\necho: phone ${round}\n+.*${LIVE_VIEW}.*$`));
    const { agentPid } = await chat.state();
    await terminal.takeBack();
    expect(processTable().some(({ pid }) => pid === agentPid)).toBe(false);
  }
  prompts.push("abc xyz 123 你好世界 こんにちは");
  for (const key of prompts.at(-1)) terminal.press(key);
  await terminal.shows(/こ ?ん ?に ?ち ?は/);
  terminal.press("\r");
  await hears(chat, "echo: abc");
  await terminal.submit("/exit");
  await terminal.shows("exit 0");
  await terminal.tellShell("typed");
  await terminal.shows("then typed");

  expect(chat.file("after")).toBe(chat.file("before"));
  expect(JSON.parse(await chat.turn("history"))).toEqual([...prompts, "history"]);
  expect((await said(chat)).slice(0, -2)).toEqual(echoes(...prompts));
  expect((await chat.state()).title).toBe("desk 1");
});

test("what was typed and not sent comes back with the terminal, or is printed on leaving", async () => {
  const { terminal, chat } = await reinsClaude(world, ["--dangerously-skip-permissions"]);
  await typeTurn(terminal, chat, "first");
  await terminal.compose('half "a" thought 你好');
  await chat.send("phone");
  await hears(chat, "echo: phone");
  await terminal.takeBack();
  await terminal.holds('half "a" thought 你好');
  await typeTurn(terminal, chat, ", finished", 'echo: half "a" thought 你好, finished');

  // Only the UI's process holds a folded paste, so a message waits until that is sent or deleted.
  const paste = async () => {
    await terminal.compose("look at ");
    terminal.press(`\x1b[200~${"a line\r".repeat(30)}\x1b[201~`);
    await chat.until(({ terminal, status }) => terminal.unsent === "paste" && status === "idle");
  };
  await paste();
  expect((await world.reins("send", chat.id, "patient")).stderr).toContain("waits for the terminal");
  terminal.press("\r");
  await hears(chat, "echo: patient");
  expect((await said(chat)).at(-4)).toMatch(/^look at .*(a line\s+){29}/s);

  await terminal.takeBack();
  await paste();
  terminal.press("\x15");
  await chat.until(({ terminal }) => !terminal.unsent);
  await paste();
  await world.reins("takeover", chat.id);
  await terminal.showsLiveView();
  terminal.press("\x03");
  await terminal.shows("You had typed, and not sent:\nlook at [paste this again]");
});

test("a busy side keeps the chat until its turn ends, or a person insists", async () => {
  const cwd = await trustedFolder(world);
  const chat = await world.newChat({ cwd, mode: "full", prompt: WAIT });
  await runsTool(chat);
  const terminal = desk(world, world.root, "terminal", chat.id.slice(0, 8));
  await terminal.shows("Waiting, because a turn is running");
  release(chat);
  expect(await terminal.ready()).toBe("full");

  await terminal.submit(`${WAIT} # 2`);
  await runsTool(chat);
  const fork = new TestChat(world, await world.client.call("chat/fork", { chat: chat.id }));
  expect(await fork.state()).toMatchObject({ mode: "full", driver: "host" });
  expect(JSON.parse(await fork.turn("history"))).toEqual([WAIT, "history"]);
  for (const args of [["sleep"], ["effort", "low"], ["rewind", (await chat.items("user"))[0].id]]) {
    expect((await world.reins(args[0], chat.id, ...args.slice(1))).stderr).toContain("terminal drives");
  }
  expect((await chat.send("spawn sleep 600")).chat).toMatchObject({ terminal: { leaving: "idle" } });
  release(chat);
  await hears(chat, "done: Command running in background");
  expect((await chat.items("tool")).map(({ status }) => status)).toEqual(["done", "done", "running"]);

  await terminal.showsLiveView();
  terminal.press("\r");
  await terminal.shows("Waiting, because background work is running");
  terminal.press("\x1b");
  await terminal.ready();
  await terminal.submit(`${WAIT} # 3`);
  await runsTool(chat);
  await chat.send("now");
  expect((await world.reins("takeover", chat.id, "--json")).json.driver).toBe("host");
  await hears(chat, "echo: now");
  expect((await chat.items("tool")).at(-1).status).not.toBe("running");
  await terminal.showsLiveView();
  terminal.press("\x03");
  expect(await terminal.exited).toBe(0);
});

test("the chat follows subagents, compaction, /clear and /resume", async () => {
  const { terminal, chat } = await reinsClaude(world);
  await typeTurn(terminal, chat, "foreground read hello-world.js >> say found", "done:");
  const { agentSessionId: first } = await chat.state();
  const [call] = await chat.items("tool");
  await expect.poll(() => chat.items("tool")).toMatchObject([{}, { tool: "Read", parent: call.id, status: "done" }]);

  await terminal.submit("/compact");
  await until(async () => (await chat.items("notice")).some(({ topic }) => topic === "compaction"));
  await chat.until(({ status }) => status === "idle");
  await terminal.shows("Compacted");
  await terminal.submit("/clear");
  await chat.until(({ agentSessionId }) => agentSessionId !== first);
  // The chat hears of a session before the UI shows it, and what is typed in between may be dropped.
  await until(() => !terminal.text().includes("Compacted"));
  await typeTurn(terminal, chat, "fresh");
  await terminal.submit(`/resume ${first}`);
  await chat.until(({ agentSessionId }) => agentSessionId === first);
  await terminal.shows("Compacted");
  await typeTurn(terminal, chat, "back");

  const other = await world.newChat({ cwd: chat.cwd, mode: "plan", prompt: "other" });
  await terminal.switchTo("edits");
  await terminal.submit(`/resume ${(await other.idle()).agentSessionId}`);
  await other.until(({ driver }) => driver === "terminal");
  await terminal.shows("plan mode on");
  await typeTurn(terminal, other, "moved");
  expect(await said(other)).toEqual(echoes("other", "moved"));
  expect(await chat.state()).toMatchObject({ driver: "host", mode: "edits", agentSessionId: first });
  await chat.turn("on");
  const prompts = (await chat.items("user")).map(({ text }) => text).filter((text) => !text.startsWith("/"));
  expect(prompts).toEqual(["foreground read hello-world.js >> say found", "fresh", "back", "on"]);
});

test("however the terminal dies, the chat returns whole", async () => {
  const cwd = await trustedFolder(world);
  const chat = await world.newChat({ cwd, mode: "ask" });
  const ends = {
    "hung up": [(terminal) => process.kill(-terminal.pid, "SIGHUP"), "edits"],
    "UI killed": [(terminal) => process.kill(uiOf(terminal).pid, "SIGKILL"), "ask"],
    "reins killed": [(terminal) => process.kill(terminal.pid, "SIGKILL"), "ask"],
  };
  for (const [name, [end, mode]] of Object.entries(ends)) {
    await chat.setMode("ask");
    const terminal = desk(world, cwd, "terminal", chat.id);
    await terminal.ready();
    await typeTurn(terminal, chat, name);
    await terminal.switchTo("edits");
    const ui = uiOf(terminal);
    end(terminal);
    expect(await returned(chat)).toMatchObject({ mode, status: "idle" });
    expect(isAlive(ui)).toBe(false);
    if (name === "UI killed") expect(await terminal.exited).toBe(137);
  }
  expect(await said(chat)).toEqual(echoes(...Object.keys(ends)));
  expect(JSON.parse(await chat.turn("history"))).toEqual([...Object.keys(ends), "history"]);
});

test("the terminal works on while the host is down, and the chat catches up", async () => {
  const world = await ownWorld();
  const { terminal, chat } = await reinsClaude(world);
  await typeTurn(terminal, chat, "before");
  process.kill(world.host.pid, "SIGKILL");
  await terminal.submit("during ;; ");
  await terminal.shows("echo: during");
  await terminal.submit("run touch x");
  await terminal.shows("Do you want to proceed");
  await world.startHost();
  await chat.until(({ requests }) => requests.length);
  await chat.allow();
  await hears(chat, "done:");
  expect(await chat.items("tool")).toMatchObject([{ status: "done" }]);

  await world.reins("stop");
  await terminal.submit("/clear");
  await until(() => !terminal.text().includes("echo: during"));
  await terminal.submit("after");
  await terminal.shows("echo: after");
  await terminal.switchTo("edits");
  expect(await terminal.exit()).toBe(0);
  await world.startHost();
  expect((await returned(chat)).mode).toBe("edits");
  const prompts = (await chat.items("user")).map(({ text }) => text.replace(" ;;", "").trim());
  expect(prompts).toEqual(["before", "during", "run touch x", "/clear", "after"]);
  expect(JSON.parse(await chat.turn("history")).slice(-2)).toEqual(["after", "history"]);
});

test("it is a drop-in: arguments, settings, hooks and exit codes pass through", async () => {
  const log = join(world.root, "hooks.log");
  const hooks = (word) => ({ hooks: { Stop: [{ hooks: [{ type: "command", command: `echo ${word} >> ${log}` }] }] } });
  const own = join(world.root, "own.json");
  writeFileSync(own, `\uFEFF${JSON.stringify(hooks("flag"))}`);
  const args = ["--settings", own, "--append-system-prompt", "MARKER-7", "first words"];
  const { terminal, chat } = await reinsClaude(world, args, hooks("user"));
  const settings = () => readFileSync(join(world.env.CLAUDE_CONFIG_DIR, "settings.json"), "utf8");
  const before = settings();
  await hears(chat, "echo: first words");
  await expect.poll(() => readFileSync(log, "utf8").split("\n").sort()).toEqual(["", "flag", "user"]);

  await world.client.call("chat/takeOver", { chat: chat.id });
  await terminal.takeBack();
  await typeTurn(terminal, chat, "second words");
  expect(JSON.stringify(world.modelCalls("second words").at(-1))).toContain("MARKER-7");
  expect(await said(chat)).toEqual(echoes("first words", "second words"));
  await world.client.call("chat/delete", { chat: chat.id });
  await terminal.submit("alone");
  await terminal.shows("echo: alone");
  expect(await terminal.exit()).toBe(0);
  expect(settings()).toBe(before);

  const chats = await world.client.call("chat/list", {});
  const wrong = desk(world, chat.cwd, "claude", "--no-such-flag");
  expect(await wrong.exited).toBe(1);
  await wrong.shows("unknown option");
  const version = desk(world, chat.cwd, "claude", "--version");
  await version.shows("Claude Code");
  expect(await world.reinsWith({ cwd: chat.cwd }, "claude", "-p", "hi")).toMatchObject({ stdout: "echo: hi\n" });
  const inside = await world.reinsWith({ env: { REINS_CHAT: chat.id } }, "claude", "--dangerously-skip-permissions");
  expect(inside).toMatchObject({ code: 1, stderr: expect.stringContaining("An agent can't") });
  expect(await world.client.call("chat/list", {})).toHaveLength(chats.length);
});
