import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { repositoryRoot } from "./repository-root.ts";

test("an empty .git folder makes no repository, and a .git file does", () => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "reins-root-")));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const inner = join(root, "inner");
  mkdirSync(join(inner, ".git"), { recursive: true });
  expect(repositoryRoot(inner)).toBeUndefined();

  execFileSync("git", ["init", "-q", root], { env: { PATH: process.env.PATH } });
  expect(repositoryRoot(inner)).toBe(root);

  rmSync(join(inner, ".git"), { recursive: true });
  writeFileSync(join(inner, ".git"), "gitdir: ../.git/worktrees/inner\n");
  expect(repositoryRoot(join(inner, "missing"))).toBe(inner);
});
