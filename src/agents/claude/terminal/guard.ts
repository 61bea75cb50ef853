import { resolve, sep } from "node:path";
import type { PreToolUseHookInput } from "@anthropic-ai/claude-agent-sdk";
import { cappedAt, isWider } from "../../../core/modes.ts";
import { MODE_LABELS, type Mode, type TimeLimit } from "../../../protocol/mode.ts";
import { type Fields, fieldsOf, textOf } from "../../fields.ts";
import type { Confinement } from "../confinement.ts";
import { GUARD_MATCHER, judge, subagentModesBeyond } from "../guard.ts";
import { isUsualPlanFile } from "../plan-file.ts";
import { modeFrom } from "../translate/modes.ts";
import { FOR_A_PERSON, overriddenInPlan } from "../translate/rules.ts";

export type Guarded = {
  configFolder: string;
  /** This is the UI's last known mode. A subagent's call names the subagent's own. */
  mode: Mode;
  /** These tools would run unasked in Plan. With a skip flag the terminal UI lets all of them. */
  looseInPlan: "all" | string[];
  pendingMode: Mode | null;
  timeLimits: TimeLimit[];
  /** These tools have a rule that was revoked, and that the process still has. */
  revoked: string[];
  /** The process was started for Sandbox, and runs commands unasked in every mode. */
  confinement?: Confinement;
};

/**
 * Replies `ask` to a call that must reach a person, whatever would otherwise let it run. The UI has no dialog
 * for a command in a skill's text, so that one does not run.
 */
export function guard(call: Fields, guarded: Guarded): object {
  const reason = reasonToAsk(call, guarded);
  if (reason === undefined) {
    const isJudged = call.hook_event_name === "PreToolUse" && new RegExp(GUARD_MATCHER).test(textOf(call.tool_name));
    const confinement = guarded.mode === "sandbox" ? guarded.confinement : undefined;
    return isJudged
      ? judge({ widerModes: subagentModesBeyond(guarded.mode), inPlan: [], confinement }, call as PreToolUseHookInput)
      : {};
  }
  const why = reason && { permissionDecisionReason: reason };
  return { hookSpecificOutput: { hookEventName: call.hook_event_name, permissionDecision: "ask", ...why } };
}

function reasonToAsk(
  call: Fields,
  { configFolder, mode: known, looseInPlan, pendingMode, timeLimits, revoked, confinement }: Guarded,
): string | undefined {
  const tool = textOf(call.tool_name);
  // It outranks another hook's `allow`.
  if (FOR_A_PERSON.includes(tool)) return "";
  const mode = modeFrom(call.permission_mode, known === "sandbox") ?? known;
  const left = cappedAt(mode, timeLimits, Date.now());
  const isHarmless = tool === "EnterPlanMode" || !overriddenInPlan([tool]).length;
  const wayTo = (wanted: Mode) =>
    wanted === "sandbox" && !confinement
      ? "Sandbox begins when the chat leaves this terminal UI."
      : `Switch to ${MODE_LABELS[wanted === "sandbox" ? "edits" : wanted]} with Shift+Tab.`;
  if (left !== mode && (!isHarmless || readsElsewhere(call))) {
    return `The time limit on ${MODE_LABELS[mode]} has run out. ${wayTo(left)}`;
  }
  const wasAllowed = revoked.some((family) => tool === family || isToolOf(family, tool));
  if (mode !== "full" && wasAllowed && (!isHarmless || readsElsewhere(call))) {
    return "A rule for this tool was revoked, so it asks until this terminal UI ends.";
  }
  if (isHarmless) return undefined;
  if (pendingMode && isWider(mode, pendingMode)) {
    return `${MODE_LABELS[pendingMode]} was chosen on another device. ${pendingMode === "sandbox" ? wayTo(pendingMode) : "Switch to it with Shift+Tab."}`;
  }
  if (confinement && isWider("sandbox", known) && (tool === "Bash" || tool === "Monitor")) {
    return `In ${MODE_LABELS[known]}, a sandboxed command asks too.`;
  }
  const path = resolve(textOf(fieldsOf(call.tool_input).file_path));
  const isPlanFile = isUsualPlanFile(configFolder, path);
  const isLoose = looseInPlan === "all" || looseInPlan.some((loose) => tool === loose || isToolOf(loose, tool));
  return mode === "plan" && isLoose && !isPlanFile ? "Plan asks before any change." : undefined;
}

function readsElsewhere({ tool_input, cwd }: Fields): boolean {
  const { file_path, path } = fieldsOf(tool_input);
  const given = textOf(file_path ?? path);
  return given.startsWith("~") || !`${resolve(textOf(cwd), given)}${sep}`.startsWith(`${resolve(textOf(cwd))}${sep}`);
}

/** A rule for `Edit` covers every edit, and one for an MCP server covers its tools. */
function isToolOf(family: string, tool: string): boolean {
  if (family === "Read") return tool === "Grep" || tool === "Glob";
  if (family === "Edit") return tool === "Write" || tool === "NotebookEdit";
  return family.startsWith("mcp__") && tool.startsWith(family.replace(/\*$/, ""));
}
