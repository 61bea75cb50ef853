import type { PermissionMode } from "@anthropic-ai/claude-agent-sdk";
import { MODES, type Mode } from "../../../protocol/mode.ts";

export const PERMISSION_MODES: Record<Mode, PermissionMode> = {
  plan: "plan",
  ask: "default",
  edits: "acceptEdits",
  sandbox: "acceptEdits",
  auto: "auto",
  full: "bypassPermissions",
};

export const MODE_SUMMARIES: Record<Mode, string> = {
  plan: "Reads and proposes a plan. Asks before any change.",
  ask: "Reads this folder freely. Asks before edits and before commands that change anything.",
  edits: "Edits files and runs simple file commands in this folder. Asks before other commands.",
  sandbox:
    "Edits and runs commands unasked, in a sandbox that writes only here. Asks before a new host, and to leave it.",
  auto: "Edits files. Claude Code's reviewer allows or blocks other actions, and asks when it can't check.",
  full: "Runs any command and edits any file without asking. Plans and questions still reach you.",
};

/** Returns `undefined` for a mode that Reins lacks, such as `dontAsk`. To Claude Code, Sandbox is Accept edits. */
export function modeFrom(permissionMode: unknown, isSandboxed = false): Mode | undefined {
  if (isSandboxed && permissionMode === PERMISSION_MODES.sandbox) return "sandbox";
  return MODES.find((mode) => PERMISSION_MODES[mode] === permissionMode);
}
