import type { PreToolUseHookInput, SyncHookJSONOutput } from "@anthropic-ai/claude-agent-sdk";
import { MODES, type Mode } from "../../protocol/mode.ts";
import { type Confinement, wayOut } from "./confinement.ts";
import { PERMISSION_MODES } from "./translate/modes.ts";

/**
 * Says which calls must ask although the agent would let them run. It is plain data, as a hook's command line holds it.
 */
export type Guard = {
  /** A subagent's definition can name a mode of its own. In these, its calls ask. */
  widerModes: string[];
  /**
   * This says whose calls ask in Plan, as a skill's `allowed-tools` may allow them: everyone's, or those of some
   * subagents.
   */
  inPlan: "all" | string[];
  /** In Sandbox, a call asks if it would go beyond this. */
  confinement?: Confinement;
};

/** These tools change something or reach out, and a mode or a skill can allow them. */
export const GUARDED_TOOLS = [
  "Bash",
  "PowerShell",
  "Monitor",
  "Write",
  "Edit",
  "NotebookEdit",
  "WebFetch",
  "WebSearch",
];

export const GUARD_MATCHER = `^(${GUARDED_TOOLS.join("|")}|Workflow|EnterWorktree|Cron(Create|Delete)|mcp__.*|Read|Glob|Grep)$`;

/**
 * Returns the modes that a subagent must not use in a chat that is in `mode`. From Auto on, the agent itself ignores
 * them.
 */
export function subagentModesBeyond(mode: Mode): string[] {
  if (mode === "auto") return [];
  const wider = MODES.slice(MODES.indexOf(mode) + 1).map((each) => PERMISSION_MODES[each]);
  return [...new Set(wider)].filter((each) => each !== PERMISSION_MODES[mode]);
}

/** Returns the reply of a hook to the call: `ask`, or no opinion. */
export function judge({ widerModes, inPlan, confinement }: Guard, call: PreToolUseHookInput): SyncHookJSONOutput {
  const leaves = confinement && wayOut(confinement, call);
  if (leaves) return ask(leaves);
  const { agent_id: agent, permission_mode: mode = "" } = call;
  const isWider = agent !== undefined && widerModes.includes(mode);
  let asks = isWider || (mode === "plan" && (inPlan === "all" || inPlan.includes(agent ?? "")));
  if (["Read", "Glob", "Grep"].includes(call.tool_name)) {
    const input = call.tool_input as { file_path?: string; path?: string };
    const path = (input.file_path ?? input.path ?? ".").replaceAll("\\", "/");
    const isInside = !/^([/~]|\w:)/.test(path) || `${path}/`.startsWith(`${call.cwd.replaceAll("\\", "/")}/`);
    asks = isWider && (!isInside || path.split("/").includes(".."));
  }
  if (!asks) return {};
  return ask(
    isWider
      ? "This subagent's own mode is wider than the chat's."
      : "A skill, command or policy may allow this, which does not count in Plan.",
  );
}

function ask(permissionDecisionReason: string): SyncHookJSONOutput {
  return { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "ask", permissionDecisionReason } };
}
