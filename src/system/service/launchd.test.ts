import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { launchd } from "./launchd.ts";

// What `launchctl` says here is written from its manual and from how it is known to behave, not recorded on a Mac.
const ABSENT = `echo 'Could not find service "local.reins" in domain for user gui: 501' >&2; exit 113`;
const job = (...lines) => `printf 'gui/501/local.reins = {\\n${lines.map((line) => `\\t${line}\\n`).join("")}}\\n'`;
const STOPPED = job("state = not running", "last exit code = 0");
const RUNNING = job("state = running", "pid = 812");
const IN_PROGRESS = "echo 'Boot-out failed: 36: Operation now in progress' >&2; exit 36";

/** Puts a `launchctl` on the `PATH` that gives these answers in turn. Returns a way to read the verbs it got. */
function answering(answers) {
  const folder = mkdtempSync(join(tmpdir(), "launchd-"));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });
  const calls = join(folder, "calls");
  const cases = answers.map((answer, index) => `${index + 1}) ${answer};;`).join("\n");
  const script = `#!/bin/sh\necho "$1" >> "${calls}"\nset -- $(/bin/cat "${calls}")\ncase $# in\n${cases}\nesac\n`;
  writeFileSync(join(folder, "launchctl"), script, { mode: 0o755 });
  vi.stubEnv("PATH", folder);
  return () => readFileSync(calls, "utf8").trim().replaceAll("\n", " ");
}

test("the agent's file keeps XML characters as text", () => {
  const plist = launchd("reins").render({ command: ["/a <b>/node"], env: { PATH: "/c&d" } });
  expect(plist).toContain("<string>/a &#60;b&#62;/node</string>");
  expect(plist).toContain("<key>PATH</key><string>/c&#38;d</string>");
});

test.each([
  ["start", "not loaded", [ABSENT], "print bootstrap"],
  ["start", "running", [RUNNING], "print"],
  ["start", "stopped, and slow to unload", [STOPPED, ":", STOPPED, ABSENT], "print bootout print print bootstrap"],
  ["stop", "not loaded", [ABSENT], "print"],
  ["stop", "slow to end", [RUNNING, IN_PROGRESS, RUNNING, ABSENT], "print bootout print print"],
])("%s, for an agent that is %s", async (action, _, answers, verbs) => {
  const called = answering(answers);
  await launchd("reins")[action]();
  expect(called()).toBe(verbs);
});
