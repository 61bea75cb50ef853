import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { changesIn } from "./patch.ts";
import { recordedCall, withResult } from "./recorded-calls.ts";
import { recordedMode, watchModes } from "./recorded-modes.ts";

test("a mode is found in the file that going back has started, past a torn line", async () => {
  const home = mkdtempSync(join(tmpdir(), "reins-codex-"));
  onTestFinished(() => rmSync(home, { recursive: true }));
  mkdirSync(join(home, "sessions"));
  const save = (name, mode) => {
    const payload = { approval_policy: "never", sandbox_policy: { mode } };
    writeFileSync(join(home, "sessions", name), `${JSON.stringify({ type: "turn_context", payload })}\n{"timest`);
  };
  save("rollout-2-abc.jsonl", "danger-full-access");
  expect(await recordedMode(home, "abc")).toBe("full");
  const since = await watchModes(home, "abc");
  save("rollout-1-abc_def.jsonl", "read-only");
  expect(await since()).toEqual(["ask"]);
  expect(await recordedMode(home, "abc")).toBe("ask");
});

test("a patch adds, moves and deletes files", () => {
  const added = "*** Begin Patch\n*** Add File: a\n+x\n++y\n";
  const moved = "*** Update File: b\n*** Move to: c\n@@\n-1\n@@ later\n+2\n*** End of File\n";
  expect(changesIn(`${added}${moved}*** Delete File: /d\n*** End Patch`, "/w")).toEqual([
    { path: "/w/a", kind: { type: "add" }, diff: "x\n+y\n" },
    { path: "/w/b", kind: { type: "update", move_path: "/w/c" }, diff: "@@ -1,1 +1,0 @@\n-1\n@@ -1,0 +1,1 @@\n+2" },
    { path: "/d", kind: { type: "delete" }, diff: "" },
  ]);
});

test("a command's status comes from Codex's words, and never from what it printed", () => {
  const call = recordedCall({ type: "local_shell_call", action: { command: ["rg", "a b"] } }, "/w", "spare");
  expect(call).toMatchObject({ id: "spare", command: "rg 'a b'" });
  const output = "rejected by user\nExit code: 1\n";
  expect(withResult(call, `Process exited with code 0\nOutput:\n${output}`)).toMatchObject({ status: "done", output });
  expect(withResult(call, "aborted by user after 2s").status).toBe("interrupted");
  expect(withResult(call, "failed in sandbox: no").status).toBe("failed");
});
