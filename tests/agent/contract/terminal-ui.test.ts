// Each test names one thing that Reins relies on in Claude Code's terminal UI, and that its documentation does not
// promise. The comment above a test names the code that breaks with it. The tests share one UI, and run in order.
import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { claudeBinary } from "../../../src/agents/claude/binary.ts";
import { Desk } from "../../support/desk.ts";
import { transcriptText, trustedFolder } from "../../support/outside.ts";
import { until } from "../../support/until.ts";
import { commandHook, configPath, sharedSetting } from "./rig.ts";

const setting = sharedSetting();
const reply = (hookSpecificOutput) => `echo '${JSON.stringify({ hookSpecificOutput })}'`;
const ask = reply({ hookEventName: "PreToolUse", permissionDecision: "ask" });
const allow = reply({ hookEventName: "PermissionRequest", decision: { behavior: "allow" } });
const hooks = {
  PreToolUse: [commandHook("Write", ask)],
  PermissionRequest: [commandHook("Write", `cat > request; until [ -e answered ]; do sleep 0.05; done; ${allow}`)],
};

const has = (name) => existsSync(join(ui.cwd, name));
const note = () => JSON.parse(readFileSync(configPath(setting, `sessions/${ui.terminal.pid}.json`), "utf8"));

const ui = setting.share(async () => {
  const { env } = setting;
  const session = { id: randomUUID(), cwd: await trustedFolder({ env, repository: async () => setting.cwd }) };
  const args = ["--session-id", session.id, "--allow-dangerously-skip-permissions", "--permission-mode", "plan"];
  const onEnd = (end) => Object.assign(session, { end });
  const terminal = new Desk(claudeBinary(), [...args, "--settings", JSON.stringify({ hooks })], { ...setting, onEnd });
  await terminal.ready();
  return { ...session, terminal };
});

// terminal/guard.ts
test("with a skip flag, Plan runs a command unasked", async () => {
  await ui.terminal.submit("run touch unasked");
  await until(() => has("unasked"));
});

// terminal/observer.ts, sessions/terminals.ts
test("its note names its session and folder, and says when it is idle", async () => {
  await expect.poll(note).toMatchObject({ sessionId: ui.id, cwd: ui.cwd, entrypoint: "cli", status: "idle" });
});

// terminal/guard.ts, terminal/observer.ts
test("a hook's `ask` opens a dialog in that Plan, and its note then says that it waits", async () => {
  await ui.terminal.submit("write asked text");
  await expect.poll(note).toMatchObject({ status: "waiting" });
  expect(has("asked")).toBe(false);
});

// terminal/dialogs.ts
test("a PermissionRequest hook runs while the dialog shows, and its reply closes it", async () => {
  const request = () => JSON.parse(readFileSync(join(ui.cwd, "request"), "utf8"));
  await expect.poll(request).toMatchObject({ tool_name: "Write", permission_mode: "plan" });
  writeFileSync(join(ui.cwd, "answered"), "");
  await until(() => has("asked"));
  await expect.poll(note).toMatchObject({ status: "idle" });
});

// terminal/observer.ts, sessions/sessions.ts
test("as it exits it records its mode, though no prompt followed the Shift+Tab", async () => {
  await ui.terminal.switchTo("edits");
  await ui.terminal.exit();
  const records = transcriptText(setting, ui.id)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(records.findLast(({ type }) => type === "permission-mode").permissionMode).toBe("acceptEdits");
});
