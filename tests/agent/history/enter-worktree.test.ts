import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { TestChat } from "../../support/chat.ts";
import { sharedWorld } from "../../support/world.ts";
import { reinsClaude, takeOver, typeTurn } from "../terminal/rig.ts";

const world = sharedWorld();

const ENTER = 'tool EnterWorktree {"name":"side"}';
const changed = async ({ id }, turn?) =>
  (await world.client.call("changes/list", { chat: id, turn })).files.map(({ path }) => path);

/** Returns where the agent really runs commands, once the chat has said the same. */
async function place(chat) {
  await chat.turn("run pwd");
  const { cwd } = await chat.state();
  expect(await chat.reply()).toBe(`done: ${cwd}`);
  return cwd;
}

test("a chat follows its agent into a worktree and out again, and changes are undone where they were made", async () => {
  const cwd = await world.repository({ ".claude/settings.json": '{"hooks":{}}' });
  const side = join(cwd, ".claude/worktrees/side");
  const chat = await world.newChat({ cwd, mode: "full" });
  const shell = await world.client.call("shell/open", { chat: chat.id });
  await chat.turn(`write a.txt main ;; ${ENTER} ;; run echo side > a.txt`);
  // Archiving any chat ends the shells that are no longer used, and this one still is.
  await world.client.call("chat/archive", { chat: (await world.newChat()).id, archived: true });
  (await world.client.open("shell/attach", { shell: shell.id, room: { cols: 80, rows: 24 } })).stream.close();
  const { skippedConfig } = await chat.state();
  expect(await chat.state()).toMatchObject({ cwd: side, launchedIn: { cwd }, project: { path: cwd } });
  expect(await changed(chat)).toEqual(["a.txt", join(cwd, "a.txt")]);
  const patch = await world.client.call("changes/patch", { chat: chat.id, path: join(cwd, "a.txt") });
  expect(patch.patch).toContain("+main");
  expect(await world.client.call("changes/turns", { chat: chat.id })).toMatchObject([{ files: 2 }]);

  // Trust in the worktree alone must not reach a process that starts in the main checkout.
  await world.client.call("folder/trust", { path: side });
  await world.stopAndStartHost();
  expect(await place(chat)).toBe(side);
  expect((await chat.state()).skippedConfig).toEqual(skippedConfig);
  expect(skippedConfig).toEqual([join(cwd, ".claude/settings.json")]);

  await chat.turn('tool ExitWorktree {"action":"keep"}');
  expect(await place(chat)).toBe(cwd);
  expect(await changed(chat)).toEqual(["a.txt", join(side, "a.txt")]);
  const undo = { chat: chat.id, pickAll: true };
  const { digest } = await world.client.call("changes/preview", undo);
  expect(await world.client.call("changes/undo", { ...undo, expect: digest })).toMatchObject({ writes: 2 });
  expect([cwd, side].map((folder) => existsSync(join(folder, "a.txt")))).toEqual([false, false]);
  await world.client.call("changes/undo", { ...undo, redo: true });
  expect([cwd, side].map((folder) => readFileSync(join(folder, "a.txt"), "utf8").trim())).toEqual(["main", "side"]);
});

test("a fork, an import and a rewind go on where the agent was, and a removed worktree is left", async () => {
  const source = await world.repository();
  const side = join(source, ".claude/worktrees/side");
  const chat = await world.newChat({ cwd: source, mode: "full", worktree: true });
  await chat.turn("say before");
  await chat.turn(ENTER);
  await chat.turn("run touch late.txt");
  const [, entering, late] = await chat.items("user");
  const copy = async (method, params) =>
    new TestChat(world, await world.client.call(method, { ...params, mode: "full" }));

  const fork = await copy("chat/fork", { chat: chat.id });
  const imported = await copy("session/import", { session: (await chat.state()).agentSessionId, fork: true });
  expect([fork.cwd, imported.cwd, await place(fork)]).toEqual([side, side, side]);

  await world.client.call("chat/rewind", { chat: chat.id, item: late.id, undo: { pickAll: true } });
  expect([existsSync(join(side, "late.txt")), await place(chat)]).toEqual([false, side]);
  await world.client.call("chat/rewind", { chat: chat.id, item: entering.id });
  expect(await chat.state()).toMatchObject({ cwd: chat.cwd, worktree: { path: chat.cwd } });
  expect(await place(chat)).toBe(chat.cwd);

  // The others still start their processes in the worktree that Reins made.
  await world.client.call("chat/archive", { chat: chat.id, archived: true });
  expect(existsSync(chat.cwd)).toBe(true);
  rmSync(side, { recursive: true });
  expect(await place(fork)).toBe(chat.cwd);
});

test("a chat follows a terminal UI into a worktree, and goes on there", async () => {
  const { terminal, chat } = await reinsClaude(world, [
    "--permission-mode",
    "acceptEdits",
    "--allowedTools",
    "Bash(pwd)",
    "EnterWorktree",
  ]);
  const side = join(chat.cwd, ".claude/worktrees/side");
  await typeTurn(terminal, chat, ENTER, "done: Created");
  expect((await chat.state()).cwd).toBe(side);
  await typeTurn(terminal, chat, `write ${side}/a.txt typed`, "done: File");
  expect(await changed(chat)).toEqual(["a.txt"]);
  await takeOver(world, chat);
  expect(await place(chat)).toBe(side);
});
