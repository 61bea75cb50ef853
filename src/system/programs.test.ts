import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { git } from "../workspace/git.ts";
import { findProgram, nodeCommand } from "./programs.ts";

test.each([".", ""])("a folder's own git is not run when PATH begins with %j, as it does on Windows", async (first) => {
  const cwd = mkdtempSync(join(tmpdir(), "programs-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  writeFileSync(join(cwd, "git"), "#!/bin/sh\necho planted", { mode: 0o755 });
  const { output } = await git(["--version"], { cwd, env: { PATH: `${first}:${process.env.PATH}` } });
  expect(String(output)).toMatch(/^git version/);
  await expect(git(["--version"], { cwd, env: { PATH: first } })).rejects.toThrow("not installed");
  expect(findProgram("git", { PATH: cwd })).toBe(join(cwd, "git"));
});

test("no source file spawns a program by its bare name", () => {
  const source = join(import.meta.dirname, "..");
  const bareName = /(?<![.\w])(spawn|spawnSync|execSync|execFile|execFileSync)\)?\(\s*["`]\w/;
  const files = readdirSync(source, { recursive: true }).filter((file) => /(?<!\.test)\.ts$/.test(file));
  expect(files.filter((file) => bareName.test(readFileSync(join(source, file), "utf8")))).toEqual([]);
});

test("a Node command passes its arguments on unchanged", () => {
  const given = ["a b", "--", "$HOME", "'\"", ""];
  const { command, args } = nodeCommand(["-p", "JSON.stringify(process.argv.slice(1))", ...given]);
  expect(JSON.parse(execFileSync(command, args, { encoding: "utf8" }))).toEqual(given);
});
