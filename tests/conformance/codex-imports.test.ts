import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { TestChat } from "../support/chat.ts";
import {
  call,
  patchApplied,
  prompt,
  reply,
  rolledBack,
  STARTED,
  saveRollout,
  search,
  settings,
} from "./codex-rollouts.ts";
import { codex, worldWith } from "./subjects.ts";
import { lastSent } from "./suite.ts";

const world = worldWith(codex);
const imported = async (session) => new TestChat(world, await world.client.call("session/import", { session }));

test("a session of `codex exec` is listed, and comes with its calls", async () => {
  const cwd = await world.repository();
  const args = ["exec", "--sandbox", "danger-full-access", "run echo hi; exit 3 ;; write a.txt x ;; say done"];
  const running = promisify(execFile)(join(world.root, "bin/codex"), args, { env: world.env, cwd });
  running.child.stdin.end();
  await running;
  const [session] = await world.client.call("session/list", { cwd });
  expect(session).toMatchObject({ agent: "codex", title: args[3] });
  // Sessions that begin within a minute of each other share a shorter start.
  expect((await world.reins("sessions", "--cwd", cwd)).stdout).toContain(session.id.slice(0, 13));
  expect(await (await imported(session.id)).items("user", "assistant", "tool")).toMatchObject([
    { text: args[3] },
    { command: "echo hi; exit 3", status: "failed", exitCode: 3, output: "hi\n" },
    { path: join(cwd, "a.txt"), status: "done" },
    { text: "done" },
  ]);
});

test("an older session comes with its calls and dates, goes on, and can be rewound", async () => {
  const cwd = await world.repository();
  const id = "019d4d6a-7e00-7000-8000-000000000001";
  const patch = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");
  const wrapped = (output, exit_code) => JSON.stringify({ output, metadata: { exit_code, duration_seconds: 0.1 } });
  const [patching, patched] = call("c5", "apply_patch", patch("*** Add File: b.txt", "+b"), wrapped("Success.", 0));
  saveRollout(join(world.env.HOME, ".codex"), { id, cwd, model_provider: "scripted" }, [
    prompt("look around"),
    settings(cwd, { type: "workspace-write" }),
    call("c1", "shell", { command: ["bash", "-lc", "ls -a"] }, wrapped("a.txt\n", 0)),
    reply("On it."),
    call("c2", "shell_command", { command: "make" }, "Exit code: 2\nWall time: 1 seconds\nOutput:\nno rule\n"),
    call("c3", "exec_command", { cmd: "rm x" }, "exec command rejected by user"),
    reply("Looked."),
    prompt("a wrong turn"),
    call("gone", "exec_command", { cmd: "true" }, ""),
    reply("On it."),
    rolledBack(1),
    prompt("change it"),
    reply("On it."),
    call(
      "c4",
      "apply_patch",
      patch("*** Update File: a.txt", "@@ def f", " keep", "-old", "+new"),
      wrapped("Done!", 0),
    ),
    [patching, patchApplied("c5", { [join(cwd, "b.txt")]: { type: "add", content: "b\n" } }), patched],
    call("c6", "mcp__docs__find", { query: "x" }, [{ type: "input_text", text: "found" }]),
    search("herons"),
    call("c7", "exec_command", { cmd: "sleep 9" }),
  ]);
  expect(await world.client.call("session/list", { cwd })).toMatchObject([{ id, title: "look around" }]);
  await world.client.call("config/set", { key: "agents.codex.mode", value: "full" });
  const chat = await imported(id);
  const rows = await chat.items("user", "assistant", "tool");
  expect(rows).toMatchObject([
    { text: "look around" },
    { command: "ls -a", status: "done", output: "a.txt\n" },
    { text: "On it." },
    { command: "make", status: "failed", exitCode: 2, output: "no rule\n" },
    { command: "rm x", status: "denied" },
    { text: "Looked." },
    { text: "change it" },
    { text: "On it." },
    { status: "done", diffs: [{ path: join(cwd, "a.txt"), patch: "@@ -1,2 +1,2 @@\n keep\n-old\n+new" }] },
    { status: "done", diffs: [{ path: join(cwd, "b.txt"), created: true }] },
    { category: "mcp", text: "docs: find", output: "found" },
    { category: "web", text: "Search the web: herons" },
    { command: "sleep 9", status: "interrupted" },
  ]);
  expect(rows.map(({ at }) => (at - STARTED) / 60_000)).toEqual([2, 4, 6, 8, 10, 12, 22, 23, 25, 27, 30, 32, 33]);
  expect((await chat.state()).mode).toBe("edits");

  expect(await chat.turn("history")).toContain("change it");
  await world.reins("sleep", chat.id);
  await imported(id);
  expect(await chat.items("user", "assistant", "tool")).toHaveLength(rows.length + 2);

  await world.client.call("chat/rewind", { chat: chat.id, item: rows[6].id, prompt: "say instead" });
  expect(await chat.reply()).toBe("instead");
  expect(lastSent(world, "say instead")).toContain("look around");
  expect(lastSent(world, "say instead")).not.toContain("change it");
});
