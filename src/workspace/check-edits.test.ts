import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { writeFiles } from "../demo/repository.ts";
import { editsToCheck } from "./check-edits.ts";
import { Repository } from "./repository.ts";

test("only changes to what the check reaches are named, committed or not", async () => {
  const cwd = mkdtempSync(join(tmpdir(), "reins-check-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const env = { PATH: process.env.PATH, HOME: cwd, GIT_CONFIG_GLOBAL: devNull };
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=A", "-c", "user.email=a@example.com", ...args], { cwd, env });
  const scripts = { test: "npm run lint && vitest", lint: "sh ./lint.sh", dev: "vite" };
  const manifest = (changes) => JSON.stringify({ scripts: { ...scripts, ...changes } });
  await writeFiles(cwd, { "package.json": manifest(), "api/package.json": manifest(), "lint.sh": "lint\n" });
  git("init", "-qb", "main");
  git("add", ".");
  git("commit", "-qm", "Start");
  git("switch", "-qc", "work");
  const repository = await Repository.find(cwd, env);
  const edits = (command) => editsToCheck(repository, "main", command);

  await writeFiles(cwd, { "package.json": `\uFEFF${manifest({ dev: "other" })}`, "lint.sh": "lint\r\n", "a.js": "" });
  expect(await edits("npm test")).toEqual([]);

  await writeFiles(cwd, { "package.json": manifest({ lint: "true", pretest: "rm a.js" }), "lint.sh": "true\n" });
  git("commit", "-qam", "Weaken");
  const uncommitted = { "reins.json": '{ /* Quick. */ "check": "true", }', "vitest.config.ts": "export default {}" };
  await writeFiles(cwd, { ...uncommitted, "api/package.json": manifest({ test: "true" }) });
  expect(await edits("npm test")).toEqual([
    "reins.json: the check",
    "package.json: the pretest script",
    "package.json: the lint script",
    "lint.sh",
    "vitest.config.ts",
  ]);
  expect(await edits("cd './api' && npm test")).toEqual(["reins.json: the check", "api/package.json: the test script"]);
});
