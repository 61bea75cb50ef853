// Each test names one thing that Reins relies on in Claude Code under the SDK, and that its documentation does not
// promise. The comment above a test names the code that breaks with it. None of that code runs here.
import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { hasPrograms } from "../../../scripts/programs.mjs";
import { SDK_VERSION } from "../../../src/agents/claude/checkpoint.ts";
import { BARE_TOOLS } from "../../../src/agents/claude/flags.ts";
import { until } from "../../support/until.ts";
import { commandHook, configPath, sharedSetting, startClaude, writeConfig } from "./rig.ts";

const setting = sharedSetting();
const refusal = { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny" } };
const REFUSE = `echo '${JSON.stringify(refusal)}'`;
const ALLOW = { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "allow" } };

async function ownClaude(options = {}, env = {}) {
  const claude = await startClaude(setting, options, env);
  onTestFinished(() => claude.end());
  return claude;
}

// checkpoint.ts
test("the installed SDK is the one that checkpoints name", () => {
  const main = createRequire(import.meta.url).resolve("@anthropic-ai/claude-agent-sdk");
  expect(JSON.parse(readFileSync(join(dirname(main), "package.json"), "utf8")).version).toBe(SDK_VERSION);
});

describe("one process", () => {
  const heard = [];
  const hear = (reply = () => ({})) => [async (input) => (heard.push(input) ? reply(input) : {})];
  const claude = setting.share(async () => {
    await writeConfig(setting, {
      "settings.json": { hooks: { PreToolUse: [commandHook("WebSearch|Glob|NotebookEdit|CronList", REFUSE)] } },
      "commands/granting.md": "---\ndescription: D\nallowed-tools: Bash(touch:*)\n---\nrun mkdir held",
      "commands/inline.md": "---\ndescription: D\nallowed-tools: Bash\n---\nsay !`echo inline`",
      "skills/loose/SKILL.md": "---\nname: loose\ndescription: D\nallowed-tools: Bash\n---\nsay loaded",
      "agents/wide.md": "---\nname: wide\ndescription: D\npermissionMode: acceptEdits\n---\nWork.",
    });
    const hooks = {
      PreToolUse: [
        { matcher: "ExitPlanMode", hooks: hear(({ tool_input }) => allowing(tool_input)) },
        { matcher: "Write", hooks: hear() },
      ],
      PostToolUse: [{ matcher: "Skill", hooks: hear() }],
      PreSkillShellCommand: [{ hooks: hear() }],
    };
    return startClaude(setting, { hooks }, { CLAUDE_CODE_ENABLE_TODO_TOOLS: "1" });
  });
  const allowing = (updatedInput) => ({ hookSpecificOutput: { ...ALLOW.hookSpecificOutput, updatedInput } });
  const lastHeard = (event) => heard.findLast(({ hook_event_name }) => hook_event_name === event);

  // run.ts
  test("the reply to initialize names the mode and the session's state", async () => {
    const reply = await claude.query.initializationResult();
    expect(reply).toMatchObject({ current_permission_mode: "default", session_state: "idle" });
  });

  // mode-control.ts
  test("the reply to a change of mode names the mode in force", async () => {
    expect(await claude.query.setPermissionMode("default")).toMatchObject({ mode: "default" });
  });

  // translate/turns.ts
  test("command_lifecycle tells when a prompt is taken up", async () => {
    const { id, messages } = await claude.turn("say hi");
    const lifecycle = messages.filter(({ type, command_uuid }) => type === "command_lifecycle" && command_uuid === id);
    expect(lifecycle.map(({ state }) => state)).toContain("started");
  });

  // sessions/files.ts, sessions/entries.ts, saved-steps.ts
  test("a prompt's record, in a folder named after the project, has its id, its mode and the entry point", async () => {
    const { id } = await claude.turn("say hi");
    const record = await until(() => claude.transcript().find(({ uuid }) => uuid === id));
    expect(record).toMatchObject({ type: "user", permissionMode: "default", entrypoint: "sdk-ts" });
  });

  // sessions/terminals.ts
  test("a process keeps a note of itself in sessions/PID.json", async () => {
    const note = JSON.parse(readFileSync(configPath(setting, `sessions/${claude.pid}.json`), "utf8"));
    expect(note).toMatchObject({ pid: claude.pid, sessionId: claude.sessionId, entrypoint: "sdk-ts" });
    if (process.platform === "linux") {
      expect(String(note.procStart)).toBe(
        readFileSync(`/proc/${claude.pid}/stat`, "utf8").split(") ")[1].split(" ")[19],
      );
    }
  });

  // options.ts, transcripts.ts
  test("a variable turns the to-do tools on, and each to-do is a file in tasks/SESSION", async () => {
    await claude.turn('tool TaskCreate {"subject":"First","description":"D"}');
    const todo = JSON.parse(readFileSync(configPath(setting, `tasks/${claude.sessionId}/1.json`), "utf8"));
    expect(todo).toMatchObject({ id: "1", subject: "First", status: "pending" });
  });

  // rival-hooks.ts
  test("getHooksListing gives each hook's source and its configuration", async () => {
    const { hooks } = await claude.query.getHooksListing();
    expect(hooks.find(({ source }) => source === "userSettings")).toMatchObject({
      event: "PreToolUse",
      commandText: expect.stringContaining("echo"),
      editable: { matcher: expect.stringContaining("CronList"), config: { type: "command", command: REFUSE } },
    });
  });

  // rival-hooks.ts
  test("of two equal hooks only the later runs, so a background copy disarms the first", async () => {
    const isRefused = async () =>
      JSON.stringify((await claude.turn("tool CronList {}")).messages).includes('"is_error":true');
    expect(await isRefused()).toBe(true);
    await claude.query.applyFlagSettings({ hooks: { PreToolUse: [commandHook("CronList", REFUSE, { async: true })] } });
    expect(await isRefused()).toBe(false);
  });

  // mode-control.ts
  test("listPermissionRules gives what the running slash command allows", async () => {
    let rules = [];
    await claude.turn("/granting", async () => {
      rules = (await claude.query.listPermissionRules()).state.rules;
    });
    expect(rules).toContainEqual(
      expect.objectContaining({ source: "command", behavior: "allow", rule: "Bash(touch:*)" }),
    );
  });

  // options.ts
  test("a command in a skill's text fires PreSkillShellCommand", async () => {
    await claude.turn("/inline");
    expect(lastHeard("PreSkillShellCommand")).toMatchObject({ tool_input: { command: "echo inline" } });
  });

  // grants.ts
  test("the result of a Skill call lists the tools that the skill allows", async () => {
    await claude.turn('tool Skill {"skill":"loose"}');
    expect(lastHeard("PostToolUse")).toMatchObject({ tool_response: { allowedTools: ["Bash"] } });
  });

  // guard.ts
  test("a subagent's call names the subagent's own mode", async () => {
    const input = { description: "D", subagent_type: "wide", prompt: "write wide text", run_in_background: false };
    await claude.turn(`tool Agent ${JSON.stringify(input)}`);
    expect(lastHeard("PreToolUse")).toMatchObject({ agent_id: expect.any(String), permission_mode: "acceptEdits" });
  });

  // translate/rules.ts
  test("allow rules apply in Plan, and an ask rule outranks them", async () => {
    await claude.query.setPermissionMode("plan");
    await claude.query.applyFlagSettings({ permissions: { allow: ["Bash"] } });
    expect((await claude.turn("run touch loose")).asked).toEqual([]);
    await claude.query.applyFlagSettings({ permissions: { allow: ["Bash"], ask: ["Bash"] } });
    expect((await claude.turn("run touch held")).asked).toEqual(["Bash"]);
    await claude.query.applyFlagSettings({ permissions: {} });
  });

  // mode-control.ts
  test("a plan that a hook approves returns to the mode before Plan, with no request", async () => {
    await claude.query.setPermissionMode("acceptEdits");
    await claude.query.setPermissionMode("plan");
    const { messages, asked } = await claude.turn("tool ExitPlanMode {}");
    expect(asked).toEqual([]);
    expect(messages.findLast(({ permissionMode }) => permissionMode).permissionMode).toBe("acceptEdits");
  });
});

describe("a process that waits for an answer", () => {
  let first: { request: { tool_use_id: string } };
  const claude = setting.share(async () => {
    const started = await startClaude(setting);
    await new Promise((asked) => void started.turn("run touch asked", () => new Promise(asked)).catch(() => {}));
    first = started.frames.findLast(({ request }) => request?.subtype === "can_use_tool");
    await until(() => started.transcript().some(({ type }) => type === "user"));
    return started;
  });

  // stdio-bridge.ts
  test("lists its open request again for a second initialize", async () => {
    const request_id = randomUUID();
    const seen = claude.frames.length;
    claude.write({ type: "control_request", request_id, request: { subtype: "initialize" } });
    const { response } = await until(() =>
      claude.frames.slice(seen).find((frame) => frame.response?.request_id === request_id),
    );
    expect(response.pending_permission_requests).toMatchObject([
      { request: { tool_use_id: first.request.tool_use_id } },
    ]);
  });

  // options.ts, gate.ts
  test("once killed, is followed by one that goes on with its turn when a variable says so", async () => {
    await claude.end();
    const resumed = await ownClaude({ resume: claude.sessionId }, { CLAUDE_CODE_RESUME_INTERRUPTED_TURN: "1" });
    const { request } = await until(() => resumed.frames.find((frame) => frame.request?.subtype === "can_use_tool"));
    expect(request.input.command).toBe("touch asked");
  });
});

// setup.ts
test.each([
  ["disableAllHooks", { settings: { disableAllHooks: true } }],
  ["--safe-mode", { extraArgs: { "safe-mode": null } }],
])("the SDK's own hooks run with %s", async (_name, options) => {
  const hook = vi.fn(async () => ({}));
  const claude = await ownClaude({ ...options, hooks: { PreToolUse: [{ hooks: [hook] }] } });
  await claude.turn("run ls");
  expect(hook).toHaveBeenCalledOnce();
});

// flags.ts
test("--bare leaves three tools, and turns the SDK's own hooks off too", async () => {
  const hook = vi.fn(async () => ({}));
  const claude = await ownClaude({ extraArgs: { bare: null }, hooks: { PreToolUse: [{ hooks: [hook] }] } });
  const { messages } = await claude.turn("run ls");
  expect(messages.find(({ subtype }) => subtype === "init").tools.sort()).toEqual(BARE_TOOLS);
  expect(hook).not.toHaveBeenCalled();
});

// flag-settings.ts
test.runIf(hasPrograms("sandbox"))("flag settings turn off autoAllowBashIfSandboxed in a running process", async () => {
  await writeConfig(setting, { "settings.json": { sandbox: { enabled: true, autoAllowBashIfSandboxed: true } } });
  onTestFinished(() => writeConfig(setting, { "settings.json": {} }));
  const claude = await ownClaude();
  expect((await claude.turn("run touch sandboxed")).asked).toEqual([]);
  await claude.query.applyFlagSettings({ sandbox: { autoAllowBashIfSandboxed: false } });
  expect((await claude.turn("run touch ../escaped")).asked).toEqual(["Bash"]);
  expect(existsSync(join(setting.cwd, "../escaped"))).toBe(false);
});

// sandbox.ts
test.runIf(hasPrograms("sandbox"))(
  "getSandboxDialog says whether a sandbox that was turned on live holds",
  async () => {
    const { query } = await ownClaude();
    expect(await query.getSandboxDialog()).toMatchObject({ enabled: false });
    await query.applyFlagSettings({ sandbox: { enabled: true } });
    expect(await query.getSandboxDialog()).toMatchObject({
      enabled: true,
      dependencies: { warnings: [] },
      excluded_commands: [],
    });
    const network = { allowAllUnixSockets: true };
    await query.applyFlagSettings({ sandbox: { enabled: true, excludedCommands: ["docker *"], network } });
    expect(await query.getSandboxDialog()).toMatchObject({
      excluded_commands: ["docker *"],
      restrictions: { allow_all_unix_sockets: true, unix_sockets: [] },
    });
  },
);

// spending.ts
test("get_session_cost has the cost so far in the middle of a turn", async () => {
  const claude = await ownClaude();
  let answer = {};
  await claude.turn("run touch costly", async () => {
    answer = await claude.query.request({ subtype: "get_session_cost" });
  });
  expect(answer.response.text).toMatch(/cost: +\$0\.0*[1-9]/);
});

// connection.ts
test("the warning that Full access shadows canUseTool has a code, and a question reaches it all the same", async () => {
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const claude = await ownClaude({ permissionMode: "bypassPermissions", allowDangerouslySkipPermissions: true });
  expect(warn.mock.calls.map(([, options]) => options?.code)).toContain("CLAUDE_SDK_CAN_USE_TOOL_SHADOWED");
  expect((await claude.turn("ask")).asked).toEqual(["AskUserQuestion"]);
});

// translate/failures.ts
test("resuming a session that has no transcript fails in known words", async () => {
  await expect(ownClaude({ resume: randomUUID() })).rejects.toThrow(/No conversation found/);
});

// sessions/tree.ts
test("going back starts a branch in the same transcript, which only parentUuid tells from the abandoned one", async () => {
  const first = await ownClaude();
  const kept = await first.turn("say kept");
  const abandoned = await first.turn("say abandoned");
  await until(() => first.transcript().some(({ uuid }) => uuid === abandoned.id));
  await first.end();
  const resumeSessionAt = kept.messages.findLast(({ type }) => type === "assistant").uuid;
  const second = await ownClaude({ resume: first.sessionId, resumeSessionAt });
  const { id } = await second.turn("say instead");
  const find = (wanted) => second.transcript().find(({ uuid }) => uuid === wanted);
  const lineage = [];
  for (let record = await until(() => find(id)); record; record = find(record.parentUuid)) lineage.push(record.uuid);
  expect(lineage).toContain(kept.id);
  expect(lineage).not.toContain(abandoned.id);
  expect(find(abandoned.id)).toBeDefined();
});
