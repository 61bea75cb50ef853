import { mkdirSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { isAlive, processTable } from "../../../src/system/process-table.ts";
import { REINS } from "../../support/cli.ts";
import { Desk, LIVE_VIEW } from "../../support/desk.ts";
import { until } from "../../support/until.ts";
import { ownWorld, sharedWorld } from "../../support/world.ts";
import {
  asked,
  desk,
  drivenChat,
  hears,
  reinsClaude,
  returned,
  said,
  takeOver,
  trustedFolder,
  typeTurn,
} from "./rig.ts";

const world = sharedWorld();

const childOf = (pid) => processTable().find(({ parent }) => parent === pid);

test("under a shell, it suspends and resumes, and a UI that is stuck or orphaned is ended", async () => {
  const cwd = await trustedFolder(world);
  const env = { ...world.env, PS1: "ready> ", NODE: process.execPath, REINS };
  const shell = new Desk("bash", ["--norc", "-i"], { env, cwd });
  await shell.tellShell('"$NODE" "$REINS" claude');
  await shell.ready();
  const chat = await drivenChat(world, cwd);
  await typeTurn(shell, chat, "one");
  shell.press("\x1a");
  await shell.shows(/Stopped.*\nready> ?$/);
  await shell.tellShell("fg");
  await shell.ready();
  await typeTurn(shell, chat, "two");

  shell.press("\x1a");
  await shell.shows(/Stopped.*\nready> ?$/);
  const suspended = childOf(childOf(shell.pid).pid);
  await world.client.call("chat/takeOver", { chat: chat.id });
  expect(isAlive(suspended)).toBe(false);
  await shell.tellShell("fg");
  await shell.takeBack();

  await typeTurn(shell, chat, "three");
  const wrapper = childOf(shell.pid);
  const orphan = childOf(wrapper.pid);
  process.kill(wrapper.pid, "SIGKILL");
  await returned(chat);
  expect(isAlive(orphan)).toBe(false);
  expect(JSON.parse(await chat.turn("history"))).toEqual(["one", "two", "three", "history"]);
});

test("going back, to-dos, the model, effort and cost travel, and a second terminal takes the chat from the first", async () => {
  const { terminal, chat } = await reinsClaude(world);
  await typeTurn(terminal, chat, "kept");
  await typeTurn(terminal, chat, "dropped");
  await terminal.submit("/rewind");
  await terminal.choose("❯ (current)", "\x1b[A");
  await terminal.choose("(current)", "\r");
  await terminal.choose("Restore conversation", "\r");
  await expect.poll(() => terminal.draft()).toBe("dropped");
  await typeTurn(terminal, chat, " not", "echo: dropped not");
  expect(await said(chat)).toEqual(["kept", "echo: kept", "dropped not", "echo: dropped not"]);

  await terminal.submit("/effort low");
  await terminal.shows("Set effort level");
  const second = desk(world, chat.cwd, "terminal", chat.id);
  await terminal.shows(LIVE_VIEW);
  await second.shows("echo: dropped not");
  await second.ready();
  const { effort, usage } = await chat.state();
  expect([effort, usage.costUsd > 0]).toEqual(["low", true]);
  await second.submit("/model haiku");
  await second.choose("Switch model", "\r");
  await chat.until(({ model }) => model === "haiku");
  await typeTurn(second, chat, "todo Sweep", "done:");
  await expect.poll(async () => (await chat.state()).todos).toEqual([{ text: "Sweep", status: "pending" }]);
  // The second UI starts from the session's total, which must not count again.
  const added = (await chat.until((now) => now.usage.costUsd > usage.costUsd)).usage.costUsd - usage.costUsd;
  expect(added).toBeLessThan(usage.costUsd);
});

test("the picker finds the chat and its mode, and a copy becomes a chat of its own", async () => {
  const { terminal, chat } = await reinsClaude(world, ["--permission-mode", "plan"]);
  await typeTurn(terminal, chat, "original");
  await terminal.exit();
  const picker = desk(world, chat.cwd, "claude", "--resume");
  await picker.choose("Resume session", "\r");
  expect((await drivenChat(world, chat.cwd)).id).toBe(chat.id);
  // The process that picked it runs in Ask, and may still be on the screen.
  await expect.poll(() => picker.mode()).toBe("plan");

  // The UI takes keys a moment before its mod hears of them. After a turn, it does.
  await typeTurn(picker, chat, "resumed");
  await picker.switchTo("ask");
  await picker.submit("/branch");
  expect((await returned(chat)).mode).toBe("ask");
  const branch = await drivenChat(world, chat.cwd);
  await until(
    () => said(branch),
    (texts) => texts.includes("echo: original"),
  );
  expect((await branch.state()).mode).toBe("ask");
  process.kill(picker.pid, "SIGTERM");
  await returned(branch);

  const { agentSessionId } = await chat.state();
  const forked = desk(world, chat.cwd, "claude", "-r", agentSessionId, "--fork-session", "copied");
  const fork = await drivenChat(world, chat.cwd);
  await hears(fork, "echo: copied");
  expect(await forked.ready()).toBe("ask");
  const shared = ["original", "echo: original", "resumed", "echo: resumed"];
  expect(await said(fork)).toEqual([...shared, "copied", "echo: copied"]);
  expect((await said(chat)).filter((text) => !text.includes("ranch"))).toEqual(shared);
  expect(new Set([chat.id, branch.id, fork.id]).size).toBe(3);
});

test("with hooks off, the timeline, the mode and handing over still work", async () => {
  const { terminal, chat } = await reinsClaude(world, [], { disableAllHooks: true });
  await typeTurn(terminal, chat, "unheard");
  expect((await chat.state()).terminal).toMatchObject({ observed: false, unsent: "unknown" });
  await terminal.switchTo("edits");
  await chat.send("taken");
  await hears(chat, "echo: taken");
  expect((await chat.state()).mode).toBe("edits");

  // With no mod, the transcript tells. Claude Code writes no mode that it has written last, however long ago.
  for (const mode of ["edits", "ask"]) {
    await chat.setMode("ask");
    await chat.turn(`before ${mode}`);
    expect(await terminal.takeBack()).toBe("ask");
    await terminal.switchTo(mode);
    expect(await takeOver(world, chat)).toBe(mode);
  }
});

test("under a policy, which keeps the mod from requests, hooks in settings still answer no question", async () => {
  const decision = { behavior: "deny", message: "A hook answered" };
  const reply = JSON.stringify({ hookSpecificOutput: { hookEventName: "PermissionRequest", decision } });
  let calls = 0;
  const server = createServer((_request, response) => {
    calls++;
    response.end(reply);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  const hooks = [{ type: "http", url: `http://127.0.0.1:${server.address().port}/` }];
  hooks.push({ type: "command", command: `echo '${reply}'` });
  const args = ["--managed-settings", JSON.stringify({ permissions: { deny: ["WebFetch"] } })];
  const { terminal, chat } = await reinsClaude(world, args, {
    hooks: { PermissionRequest: [{ matcher: "*", hooks }] },
  });
  await terminal.submit("ask");
  await asked(chat);
  await terminal.shows("Cool");
  await chat.answer({ type: "choose", choices: [["Blue"]] });
  await hears(chat, "done:");
  expect(calls).toBe(0);
});

test("a conversation that no host ever heard of becomes a chat later", async () => {
  const world = await ownWorld({ host: false });
  // A folder in the journal's place keeps any host from starting.
  mkdirSync(world.paths.journal, { recursive: true });
  const cwd = await trustedFolder(world);
  const terminal = desk(world, cwd, "claude", "alone");
  await terminal.shows("echo: alone");
  await terminal.switchTo("edits");
  await terminal.exit();
  expect(terminal.output).toContain("The terminal goes on alone");

  rmSync(world.paths.journal, { recursive: true });
  await world.startHost();
  const list = () => world.client.call("chat/list", {});
  await expect.poll(list).toMatchObject([{ title: "alone", cwd, mode: "edits", driver: "host" }]);
});
