import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { writeFiles } from "../demo/repository.ts";
import { gemini } from "./acp/profiles/gemini.ts";
import { inspectFolder } from "./codex/folder-config.ts";

async function homeWith(files) {
  const HOME = mkdtempSync(join(tmpdir(), "toml-"));
  onTestFinished(() => rmSync(HOME, { recursive: true }));
  await writeFiles(HOME, files);
  return { HOME };
}

test.each([
  ["\uFEFF[projects.'/app']\r\n# Mine\r\ntrust_level='trusted'", true],
  ['projects = { "/app" = { trust_level = "trusted" } }', true],
  ['notes = """\n[projects."/app"]\ntrust_level = "trusted"\n"""', false],
  ["[projects", false],
])("Codex's trust is read from %j as %s", async (text, trusted) => {
  const env = await homeWith({ ".codex/config.toml": text });
  expect((await inspectFolder(env, "/app")).trustedInAgent).toBe(trusted);
});

test("a Gemini CLI policy is listed if it has an allow rule, however that is written", async () => {
  const env = await homeWith({
    ".gemini/policies/inline.toml": 'rule = [{ toolName = "glob", decision = "allow" }]',
    ".gemini/policies/deny.toml": '[[rule]]\ndecision = "deny"\ndenyMessage = """\ndecision = "allow"\n"""',
  });
  expect((await gemini.ownSettings(env, "/app")).rules).toEqual([expect.stringContaining("inline.toml")]);
});
