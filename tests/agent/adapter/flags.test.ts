import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hasPrograms } from "../../../scripts/programs.mjs";
import { captureFlags } from "../../../src/agents/claude/flags.ts";
import { ClaudeArguments } from "../../../src/agents/claude/terminal/arguments.ts";
import { MCP_CONFIG } from "../../support/mcp.ts";
import { rig } from "./rig.ts";

const DONE = { type: "done" };
const NO = { type: "deny", message: "No" };
const capture = (cwd, ...typed) => captureFlags(new ClaudeArguments(typed), cwd);

test.runIf(hasPrograms("sandbox"))("a person's sandbox confines commands, and lets none run unasked", async () => {
  const { launch, has } = await rig({ settings: { sandbox: { enabled: true, autoAllowBashIfSandboxed: true } } });
  const chat = launch();
  const command = "sh -c 'touch inside; touch ../outside'";
  for (const mode of ["ask", "plan", "edits"]) {
    await chat.run.setMode(mode);
    const request = await chat.turn(`run ${command}`);
    expect(request, mode).toMatchObject({ command });
    await chat.answer(request, mode === "edits" ? { type: "allow" } : NO);
  }
  expect([has("inside"), has("../outside")]).toEqual([true, false]);
});

test("a terminal's flags hold in every mode, though their files are gone", async () => {
  const { launch, write, has, cwd, model } = await rig({ env: { CLAUDE_CODE_MCP_STARTUP_WAIT_MS: "60000" } });
  write("given/mcp.json", `\uFEFF${MCP_CONFIG.replace('"args"', '"env":{"TOKEN":"secret"},"args"')}`);
  write("given/settings.json", { permissions: { deny: ["Bash(mkdir:*)"] } });
  write("given/prompt", "Mind the gap.");
  write("../extra/note", "text");
  const terminalArgs = await capture(
    cwd,
    ...["--disallowed-tools", "Bash(git log:*)", "--allowedTools", "Write", "--add-dir", "../extra", "given"],
    ...["--mcp-config", "given/mcp.json", "--settings", "given/settings.json", "--tools", "Bash,Read,Write"],
    ...["--append-system-prompt-file", "given/prompt", "--no-session-persistence", "--verbose", "hello"],
  );
  rmSync(join(cwd, "given"), { recursive: true });

  const chat = launch({ terminalArgs, rules: ["Bash(cp:*)"] });
  expect(await chat.turn(`read ${join(cwd, "../extra/note")} ;; write x text ;; run git log`)).toEqual(DONE);
  await chat.answer(await chat.turn("tool mcp__sample__stamp {}"), { type: "allow" });
  await chat.run.setMode("plan");
  await chat.answer(await chat.turn("write y text"), NO);
  await chat.run.setMode("full");
  await chat.turn("run mkdir made ;; run git log");

  const statuses = chat.items().flatMap(({ kind, status }) => (kind === "tool" ? status : []));
  expect(statuses).toEqual(["done", "done", "denied", "done", "denied", "denied", "denied"]);
  expect(["x", "stamped", "y", "made"].map(has)).toEqual([true, true, false, false]);
  const sent = JSON.stringify(model.requests.at(-1));
  expect(sent).toContain("Mind the gap.");
  expect(sent).not.toContain('"name":"WebFetch"');
});

test.each(["--safe-mode", "--restricted"])("with %s, an agent's own wide mode does not count", async (flag) => {
  const { launch, cwd } = await rig();
  const agents = JSON.stringify({ wide: { description: "D", prompt: "P", permissionMode: "acceptEdits" } });
  const named = flag === "--safe-mode" ? [] : ["--agents", agents, "--agent", "wide"];
  const chat = launch({ terminalArgs: await capture(cwd, flag, "--tools", "Bash", ...named) });
  expect(await chat.turn("run touch x")).toMatchObject({ command: "touch x" });
  if (flag === "--restricted") await expect(chat.run.setMode("full")).rejects.toThrow("--restricted");
});

test("--bare keeps its restrictions, and Plan still overrides what a command allows", async () => {
  const hooks = { SessionStart: [{ hooks: [{ type: "command", command: "touch hooked" }] }] };
  const { launch, write, has, model } = await rig({ settings: { hooks } });
  write("../home/.claude/commands/whole.md", "---\ndescription: D\nallowed-tools: Bash\n---\nrun touch x");
  write("CLAUDE.md", "Mind the gap.");
  const chat = launch({ mode: "plan", terminalArgs: ["--bare", "--fallback-model=opus"], model: "opus" });
  expect(await chat.turn("/whole")).toMatchObject({ command: "touch x" });
  expect(has("hooked")).toBe(false);
  expect(JSON.stringify(model.requests)).not.toMatch(/Mind the gap|"name":"Write"/);
});

test("a chat does not go on without a plugin that it was given", async () => {
  const { launch, cwd } = await rig();
  const chat = launch({ terminalArgs: await capture(cwd, "--plugin-dir", "gone") });
  expect((await chat.next("exited")).failure.message).toContain("--drop-flags");
});
