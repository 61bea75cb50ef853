import { execFileSync } from "node:child_process";
import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { projectFolder } from "../../src/protocol/project.ts";
import { sharedWorld } from "../support/world.ts";

const world = sharedWorld();

const git = (cwd, ...args) => String(execFileSync("git", args, { cwd, env: world.env, stdio: "pipe" })).trim();

test("ten worktrees are made at once, each with a name of its own, and none tracks its base", async () => {
  const cwd = join(world.root, "clone");
  git(world.root, "clone", await world.repository(), cwd);
  const params = { cwd, worktree: true, base: "origin/HEAD", title: "Fix the login" };
  const chats = await Promise.all(Array.from({ length: 10 }, () => world.client.call("chat/create", params)));
  const names = ["", 2, 3, 4, 5, 6, 7, 8, 9, 10].map((number) => `reins/fix-login${number && `-${number}`}`);
  expect(chats.map(({ worktree }) => worktree.branch).sort()).toEqual(names.sort());
  expect(git(cwd, "for-each-ref", "--format=%(upstream)", "refs/heads/reins")).toBe("");
  expect(new Set(chats.map(projectFolder))).toEqual(new Set([cwd]));
});

test("reins new names the chat and its branch, warns of an old base, waits, and the label follows git", async () => {
  const origin = await world.repository();
  const cwd = `${origin}-clone`;
  git(world.root, "clone", origin, cwd);
  git(origin, "-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "--allow-empty", "-m", "Newer");
  git(cwd, "fetch");
  const start = (...flags) => world.reinsWith({ cwd }, "new", "--json", ...flags);

  const flags = ["--worktree", "--title", "Tidy up", "--mode", "full", "--wait"];
  const { code, json, stderr } = await start("run git branch -m $(git branch --show-current)-now", ...flags);
  expect([code, stderr]).toEqual([0, expect.stringContaining("is 1 commit behind origin/")]);
  expect(json).toMatchObject({ title: "Tidy up", status: "idle" });
  expect((await world.client.call("chat/get", { chat: json.id })).worktree.branch).toBe("reins/tidy-up-now");
  expect((await start("run touch x", "--mode", "ask", "--wait")).code).toBe(3);

  const before = await world.client.call("chat/list", {});
  for (const [message, ...bad] of [
    ["Add --worktree", "--base", "main"],
    ["is no branch, tag or commit", "--worktree", "--base", "nope"],
    ["begins with a dash", "--worktree", "--branch=-x"],
  ]) {
    expect((await start(...bad)).stderr).toContain(message);
  }
  expect(await world.client.call("chat/list", {})).toHaveLength(before.length);
});

test("a worktree that Reins did not make belongs to its project, and is never removed", async () => {
  const cwd = await world.repository();
  const own = `${cwd}-own`;
  git(cwd, "worktree", "add", own);
  const chat = await world.newChat({ cwd: own });
  expect(projectFolder(await chat.state())).toBe(cwd);
  await world.client.call("chat/archive", { chat: chat.id, archived: true });
  expect((await world.reins("discard", chat.id, "--yes")).code).not.toBe(0);
  await world.client.call("chat/delete", { chat: chat.id });
  expect(existsSync(join(own, ".git"))).toBe(true);
});

test("a project's last choices hold no mode, and move with it", async () => {
  const cwd = await world.repository();
  const chat = await world.newChat({ cwd, worktree: true, model: "haiku", mode: "full", remember: true });
  await world.newChat({ cwd });
  const moved = `${cwd}-moved`;
  renameSync(cwd, moved);
  await world.client.call("chat/move", { chat: chat.id, path: moved });
  const { lastChoices } = await world.client.call("project/startingPoints", { path: moved });
  expect(lastChoices).toEqual({ agent: "claude", model: "haiku", worktree: true });
  expect(projectFolder(await chat.state())).toBe(moved);
});

test("a worktree that git has forgotten, as one from a backup, says so and can be archived", async () => {
  const cwd = await world.repository();
  const chat = await world.newChat({ cwd, worktree: true });
  await expect.poll(() => world.client.call("setup/state", { chat: chat.id })).toEqual({ state: "done" });
  renameSync(join(cwd, ".git/worktrees"), join(cwd, ".git/forgotten"));

  expect((await world.reins("diff", chat.id, "--uncommitted")).stderr).toContain(`Its files are still in ${chat.cwd}`);
  expect((await world.reins("archive", chat.id)).code).toBe(0);
  expect((await chat.state()).archived).toBe(true);
  expect(existsSync(join(chat.cwd, "hello-world.js"))).toBe(true);
});
