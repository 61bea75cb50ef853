import type { EffortLevel, HookCallback, HookCallbackMatcher, Options } from "@anthropic-ai/claude-agent-sdk";
import type { Environment, Launch, RunSettings } from "../agent.ts";
import { CHILDREN_GUIDE } from "../children-guide.ts";
import type { ConnectOptions } from "./connection.ts";
import { agentEnvironment } from "./environment.ts";
import { GUARD_MATCHER, judge } from "./guard.ts";
import type { ModeControl } from "./mode-control.ts";
import { preludeVariables } from "./sandbox.ts";
import type { ResolvedSettings } from "./setup.ts";
import { PERMISSION_MODES } from "./translate/modes.ts";
import { FOR_A_PERSON } from "./translate/rules.ts";
import { WAKE_UP_TOOLS } from "./wake-ups.ts";

const EFFORTS: EffortLevel[] = ["low", "medium", "high", "xhigh", "max"];
/** This is about 24 days, the most that a timer can hold. */
const LONGEST_HOOK_S = 2_147_000;

export function launchOptions(
  launch: RunSettings & Pick<Launch, "resumeTurn">,
  env: Environment,
  { setup, flags, offers, instructions, initial }: ResolvedSettings,
): ConnectOptions {
  const custom = flags.value("--system-prompt");
  const append = [flags.value("--append-system-prompt"), instructions].filter(Boolean).join("\n\n");
  // Sandbox keeps the host's socket from the agent's commands, and a reviewer has none.
  const guide = launch.mode.level !== "sandbox" && !launch.readOnly && CHILDREN_GUIDE;
  const guided = [guide, append].filter(Boolean).join("\n\n");
  return {
    cwd: launch.cwd,
    // The SDK ends a process that does not confirm the settings in a request, which only one launched that way does.
    settingsDelivery: setup.settingsInRequest ? "initialize" : "argv",
    env: {
      // Left alone, Claude Code gives only some models the tools that keep the to-do list.
      CLAUDE_CODE_ENABLE_TODO_TOOLS: "1",
      ...agentEnvironment(env),
      ...launch.variables,
      ...flags.forHost.env,
      ...preludeVariables(env, launch.cwd),
      // Only these events tell whether a turn will follow the end of a background subagent.
      CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS: "1",
      REINS_CHAT: launch.chatId,
      ...(launch.resumeTurn && { CLAUDE_CODE_RESUME_INTERRUPTED_TURN: "1" }),
    },
    // Left out, the mode would come from a settings file.
    permissionMode: PERMISSION_MODES[launch.mode.mode],
    // This is needed for a later switch to Full access. As root, the agent would exit at once, whatever its mode.
    allowDangerouslySkipPermissions: offers.some(({ mode, unavailable }) => mode === "full" && !unavailable),
    askWhenAutoModeCannotCheck: true,
    systemPrompt:
      custom === undefined
        ? {
            type: "preset",
            preset: "claude_code",
            ...(guided && { append: guided }),
            ...(instructions && { snapshot: false }),
          }
        : [custom, append].filter(Boolean).join("\n\n"),
    // The agent itself would run a folder's hooks whether or not the folder is trusted, also those that appear later.
    settingSources: flags.settingSources.filter((source) => setup.trusted || source === "user"),
    settings: initial,
    mcpServers: flags.mcpServers,
    args: flags.forHost.args,
    includePartialMessages: true,
    forwardSubagentText: true,
    // Without this, an interrupt would end the subagents of earlier turns too.
    perTaskStopAffordance: true,
    // Without this, the model is not told when to give a question's options a preview.
    toolConfig: { askUserQuestion: { previewFormat: "markdown" } },
    ...(launch.sessionId && { resume: launch.sessionId }),
    ...(launch.leftUsd && { maxBudgetUsd: launch.leftUsd }),
    ...(launch.model && { model: launch.model }),
  };
}

/**
 * Returns hooks for few tools only, as each of these makes its call wait for the host, and for the next one if there is
 * none.
 */
export function hooksFor(
  { setup, instructions }: ResolvedSettings,
  ask: HookCallback,
  wakeUp: HookCallback,
  modes: () => ModeControl | undefined,
): Options["hooks"] {
  const after = (work: Promise<void> | undefined) => Promise.resolve(work).then(() => ({}));
  const hear: HookCallback = (event) => after(modes()?.hear(event));
  const askInPlan: HookCallback = async (...call) => (modes()?.isPlanning ? ask(...call) : {});
  const takeOver: HookCallback = (call, ...rest) =>
    ("tool_name" in call && WAKE_UP_TOOLS.includes(call.tool_name) ? wakeUp : ask)(call, ...rest);
  const guard: HookCallback = async (call) => {
    // A new host knows the bounds of Sandbox only once it has applied them.
    if (modes()?.mode === "sandbox") await modes()?.assertRules();
    const inForce = modes()?.guard;
    return inForce && call.hook_event_name === "PreToolUse" ? judge(inForce, call) : {};
  };
  const instruct: HookCallback = async () => ({
    hookSpecificOutput: { hookEventName: "SubagentStart", additionalContext: instructions },
  });
  const on = (hook: HookCallback, matcher?: string) =>
    ({
      ...(matcher && { matcher }),
      hooks: [hook],
      timeout: LONGEST_HOOK_S,
      onFailure: "block",
    }) satisfies HookCallbackMatcher;
  return {
    PreToolUse: [
      on(() => after(modes()?.beforePlan()), "EnterPlanMode"),
      // Asked any later, a plan or a question could be closed by a PermissionRequest hook from any source.
      on(takeOver, [...FOR_A_PERSON, ...WAKE_UP_TOOLS].join("|")),
      on(hear, "Skill"),
      ...(setup.guardsInHost ? [on(guard, GUARD_MATCHER)] : []),
      ...(setup.awaitsRules ? [on(() => after(modes()?.assertRules()))] : []),
    ],
    PostToolUse: [on(hear, "Skill")],
    UserPromptExpansion: [on(hear)],
    // A command in a skill's text is no tool call: it runs, or fails, without asking.
    PreSkillShellCommand: [on(askInPlan)],
    SubagentStart: [on(hear), on(async (...start) => (instructions ? instruct(...start) : {}))],
  };
}

export function effortLevel(effort: string): EffortLevel {
  const level = EFFORTS.find((known) => known === effort);
  if (!level) throw new Error(`Unknown effort "${effort}". Use one of: ${EFFORTS.join(", ")}.`);
  return level;
}
