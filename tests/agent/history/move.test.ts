import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { chatFrom, contextOf } from "../../support/history.ts";
import { until } from "../../support/until.ts";
import { sharedWorld } from "../../support/world.ts";

const world = sharedWorld();

function rename(folder) {
  renameSync(folder, `${folder} new`);
  return `${folder} new`;
}

test("a chat follows its renamed folder with its history, queue and changes, and takes the others along", async () => {
  const cwd = await world.repository({ "lib/a.txt": "a\n", ".claude/settings.json": '{"hooks":{}}' });
  const chat = await world.newChat({ cwd, mode: "full", trust: true, prompt: "write made.txt one" });
  const below = await world.newChat({ cwd: join(cwd, "lib") });
  const before = await chat.idle();
  await world.client.call("changes/list", { chat: chat.id });
  for (const prompt of ["hang", "run pwd > where.txt", "say queued"]) await chat.send(prompt);
  await until(() => world.modelCalls('"hang"').length);
  // The process is still alive, in a folder that has another name now.
  const moved = rename(cwd);
  await chat.interrupt();
  expect(await chat.settled()).toMatchObject({ failure: { cause: "folder" } });

  for (const [path, cause] of [
    [cwd, "does not exist"],
    [join(moved, "hello-world.js"), "is a file"],
  ]) {
    await expect(world.client.call("chat/move", { chat: chat.id, path })).rejects.toThrow(cause);
  }
  const { stdout } = await world.reins("move", chat.id, moved);
  expect(stdout).toContain(`Moved with it: ${below.id.slice(0, 8)}`);
  expect((await below.state()).cwd).toBe(join(moved, "lib"));
  expect(await chat.state()).toMatchObject({
    cwd: moved,
    mode: before.mode,
    skippedConfig: [join(moved, ".claude/settings.json")],
  });

  await world.client.call("changes/undo", { chat: chat.id });
  expect(existsSync(join(moved, "made.txt"))).toBe(false);
  await world.client.call("changes/undo", { chat: chat.id, redo: true });
  expect(readFileSync(join(moved, "made.txt"), "utf8")).toContain("one");

  await world.client.call("chat/retry", { chat: chat.id });
  await chat.idle();
  expect(readFileSync(join(moved, "where.txt"), "utf8").trim()).toBe(moved);
  expect(await contextOf(chat)).toEqual(["write made.txt one", "hang", "run pwd > where.txt", "say queued"]);
  expect(JSON.stringify(world.modelCalls("where.txt")[0].messages)).toContain("The project has moved");

  await chat.send("hang");
  await expect(world.client.call("chat/move", { chat: chat.id, path: world.root })).rejects.toThrow("turn is running");
  expect(await chat.state()).toMatchObject({ cwd: moved, status: "running" });
});

test("chats in worktrees, also archived ones, work again once they know where their repository is", async () => {
  const source = await world.repository();
  const chat = await world.newChat({ cwd: source, worktree: true });
  const archived = await world.newChat({ cwd: source, worktree: true });
  await world.client.call("chat/archive", { chat: archived.id, archived: true });
  const lost = await world.newChat({ cwd: source, worktree: true });
  rmSync(lost.cwd, { recursive: true });
  const moved = rename(source);
  const inspect = () => world.client.call("worktree/inspect", { chat: chat.id });
  expect(await inspect()).toMatchObject({ lostRepository: true });

  const stranger = await world.repository({ "other.txt": "other" });
  for (const { id } of [chat, archived]) {
    await expect(world.client.call("chat/move", { chat: id, path: stranger })).rejects.toThrow("is not one of");
  }
  await chatFrom(world, "move", chat.id, moved);
  expect(await chat.state()).toMatchObject({ cwd: chat.cwd, worktree: { source: moved } });
  expect(await inspect()).toEqual({ state: "present", ignored: [] });
  expect(await archived.state()).toMatchObject({ archived: true, worktree: { source: moved } });
  await world.client.call("chat/archive", { chat: archived.id, archived: false });
  for (const { cwd } of [chat, archived]) {
    expect(String(execFileSync("git", ["branch", "--show-current"], { cwd, env: world.env }))).toContain("reins/");
  }

  expect((await lost.state()).cwd).toBe(lost.cwd);
  const { chat: found } = await world.client.call("chat/move", { chat: lost.id, path: moved });
  expect([found.cwd, found.worktree]).toEqual([moved, undefined]);
});

test("a project's rules follow it to a new name, but not into another project", async () => {
  const chat = await world.newChat({ prompt: "run git tag -f marker" });
  const { rules } = await chat.request();
  await chat.allow({ remember: "project" });
  await chat.idle();
  const rulesAt = async (path) => (await world.client.call("project/rules", { path })).rules.map(({ rule }) => rule);

  const moved = rename(chat.cwd);
  await world.client.call("chat/move", { chat: chat.id, path: moved });
  expect(await rulesAt(moved)).toEqual(rules);
  expect(await chat.turn("run git tag -f marker")).toMatch(/^done/);
  expect(JSON.stringify(await chat.items("notice"))).not.toContain("Revoked");

  const other = await world.newChat();
  rmSync(moved, { recursive: true });
  const { chat: joined } = await world.client.call("chat/move", { chat: chat.id, path: other.cwd });
  expect([joined.project.rules, await rulesAt(other.cwd)]).toEqual([[], []]);
});
