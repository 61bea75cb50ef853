import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { findBase } from "./base.ts";
import { Repository } from "./repository.ts";

test("the base is the branch that was recorded, else the remote's default", async () => {
  const root = mkdtempSync(join(tmpdir(), "reins-base-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const env = { PATH: process.env.PATH, HOME: root };
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=A", "-c", "user.email=a@example.com", ...args], { cwd: root, env });
  git("init", "-q", "-b", "release/2", "origin");
  git("-C", "origin", "commit", "-q", "--allow-empty", "-m", "First");
  git("-C", "origin", "branch", "next");
  git("clone", "-q", "origin", "clone");
  git("-C", "clone", "branch", "main");
  const repository = await Repository.find(join(root, "clone"), env);
  const bases = await Promise.all(
    [undefined, "gone", "main", "next", "origin/release/2"].map((name) => findBase(repository, name)),
  );
  expect(bases.map(({ branch, ref, remote }) => [branch, ref, remote])).toEqual([
    ["release/2", "refs/heads/release/2", "origin"],
    ["release/2", "refs/heads/release/2", "origin"],
    ["main", "refs/heads/main", undefined],
    ["next", "refs/remotes/origin/next", "origin"],
    ["release/2", "refs/remotes/origin/release/2", "origin"],
  ]);
});
