import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Repository } from "./repository.ts";

function scratch() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "reins-repository-")));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const env = { PATH: process.env.PATH, HOME: root };
  const git = (...args) => execFileSync("git", args, { cwd: root, env });
  git("init", "-q");
  return { root, env, git };
}

test("git does not follow a commondir file that appears in .git", async () => {
  const { root, env, git } = scratch();
  cpSync(join(root, ".git"), join(root, "other"), { recursive: true });
  git("config", "--file", "other/config", "filter.mark.clean", "touch ran; cat");
  writeFileSync(join(root, ".gitattributes"), "file filter=mark\n");
  writeFileSync(join(root, "file"), "text");
  const early = await Repository.find(root, env);
  const config = await early.withoutFilters();
  writeFileSync(join(root, ".git/commondir"), "../other");

  for (const repository of [early, await Repository.find(root, env)]) {
    await repository.inert(["hash-object", "file"], { config });
    await expect(repository.run(["add", "file"])).rejects.toThrow("commondir points git at");
  }
  expect(existsSync(join(root, "ran"))).toBe(false);
});

test("a person's hook does not inherit where this repository is", async () => {
  const { root, env, git } = scratch();
  git("config", "--global", "core.hooksPath", root);
  writeFileSync(join(root, "pre-commit"), '#!/bin/sh\necho "common=$GIT_COMMON_DIR" > seen\n', { mode: 0o755 });
  const config = { "user.name": "A", "user.email": "a@example.invalid" };
  await (await Repository.find(root, env)).run(["commit", "--allow-empty", "-m", "First"], { config });
  expect(readFileSync(join(root, "seen"), "utf8")).toBe("common=\n");
});
