import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { writeFiles } from "../../../demo/repository.ts";
import { planProblem } from "./gemini-settings.ts";

const ALLOWS = { ".gemini/settings.json": '{"tools": {"allowed": ["run_shell_command"]}}' };
const SYSTEM = { "system/policies/company.toml": "" };

test.each([
  ["allow rules alone", ALLOWS, undefined],
  ["system policies alone", SYSTEM, undefined],
  ["both", { ...ALLOWS, ...SYSTEM }, expect.stringContaining("run_shell_command")],
])("Plan is refused only where it would not hold: %s", async (_, files, problem) => {
  const home = mkdtempSync(join(tmpdir(), "reins-gemini-"));
  onTestFinished(() => rmSync(home, { recursive: true }));
  await writeFiles(home, files);
  expect(await planProblem({ GEMINI_CLI_HOME: home }, join(home, "system"))).toEqual(problem);
});
