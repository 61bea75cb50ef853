import type { PermissionMode } from "@anthropic-ai/claude-agent-sdk";
import { MODES, type Mode } from "../../../protocol/mode.ts";

export const PERMISSION_MODES: Record<Mode, PermissionMode> = {
  plan: "plan",
  ask: "default",
  edits: "acceptEdits",
  auto: "auto",
  full: "bypassPermissions",
};

export const MODE_SUMMARIES: Record<Mode, string> = {
  plan: "Reads and proposes a plan. Asks before any change.",
  ask: "Reads this folder freely. Asks before edits and before commands that change anything.",
  edits: "Edits files and runs simple file commands in this folder. Asks before other commands.",
  auto: "Edits files. Claude Code's reviewer allows or blocks other actions, and asks when it can't check.",
  full: "Runs any command and edits any file without asking. Plans and questions still reach you.",
};

/** Returns `undefined` for a mode that Reins lacks, such as `dontAsk`. */
export function modeFrom(permissionMode: unknown): Mode | undefined {
  return MODES.find((mode) => PERMISSION_MODES[mode] === permissionMode);
}
