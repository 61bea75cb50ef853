import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { sandboxProblem } from "../../system/sandbox.ts";
import { wayOut } from "./confinement.ts";
import { loosening } from "./sandbox-settings.ts";

const root = realpathSync(mkdtempSync(join(tmpdir(), "reins-confinement-")));
const data = join(root, "data");
const cwd = join(data, "worktree");
mkdirSync(cwd, { recursive: true });
symlinkSync(data, join(cwd, "link"));
symlinkSync(join(root, "missing"), join(cwd, "broken"));
afterAll(() => rmSync(root, { recursive: true }));

test.each([
  ["Write", { file_path: "new/folder/file" }, false],
  ["Write", { file_path: "../file" }, true],
  ["Write", { file_path: "link/file" }, true],
  ["Write", { file_path: "broken" }, true],
  ["NotebookEdit", { notebook_path: "~/notes.ipynb" }, true],
  ["Read", { file_path: "file" }, false],
  ["Read", { file_path: join(root, "elsewhere") }, false],
  ["Read", { file_path: "link/journal.db" }, true],
  ["Grep", { pattern: "x" }, false],
  ["Grep", { pattern: "x", path: root }, true],
  ["Glob", { pattern: "**/*.ts" }, false],
  ["Glob", { pattern: `${data}/*.db` }, true],
  ["Bash", { command: "ls" }, false],
  ["Bash", { command: "ls", dangerouslyDisableSandbox: true }, true],
  ["EnterWorktree", {}, true],
])("%s with %j leaves the sandbox: %s", (tool_name, tool_input, leaves) => {
  const confinement = { writable: [cwd], hidden: [data], readable: [cwd] };
  expect(wayOut(confinement, { tool_name, tool_input, cwd }) !== undefined).toBe(leaves);
});

test.each([
  [
    "settings.json",
    { sandbox: { enabled: false, excludedCommands: [] }, permissions: { allow: ["Edit(src/**)"] } },
    false,
  ],
  ["settings.json", { sandbox: { filesystem: { allowRead: ["~"] } } }, true],
  ["settings.json", { permissions: { allow: ["Edit(../**)"] } }, true],
  ["managed-settings.json", { sandbox: { enabled: false } }, true],
])("%s with %j would open the sandbox: %s", (source, settings, opens) => {
  expect(loosening(new Map([[source, settings]])) !== undefined).toBe(opens);
});

test.runIf(process.platform === "linux")("without bubblewrap, the refusal names the fix", async () => {
  expect(await sandboxProblem({ PATH: root })).toContain("apt install bubblewrap socat");
});
