import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readAtStart } from "./read-at-start.ts";

test("a switch of branch changes what a process starts with, in a main checkout and in a worktree", async () => {
  const root = mkdtempSync(join(tmpdir(), "at-start-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const env = { PATH: process.env.PATH, HOME: root };
  const git = (folder, ...args) => execFileSync("git", ["-C", join(root, folder), ...args], { env });
  git(".", "init", "-q", "main");
  git("main", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--allow-empty", "-m", "First");
  git("main", "worktree", "add", "-q", "../linked");
  for (const checkout of ["main", "linked"]) {
    const cwd = join(root, checkout, "inner");
    // Codex's sandbox leaves such a folder.
    mkdirSync(join(cwd, ".git"), { recursive: true });
    const before = await readAtStart(env, cwd, false);
    expect(await readAtStart(env, cwd, false)).toEqual(before);
    git(checkout, "switch", "-qc", `other-${checkout}`);
    expect(await readAtStart(env, cwd, false)).not.toEqual(before);
  }
});
