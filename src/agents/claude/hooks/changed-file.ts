import type { PreToolUseHookInput } from "@anthropic-ai/claude-agent-sdk";

/** Returns the one file that a call changes, if it has one. */
export function changedFile(call: Pick<PreToolUseHookInput, "tool_name" | "tool_input">): string | undefined {
  const input = call.tool_input as { file_path?: string; notebook_path?: string };
  return /^(Write|Edit|NotebookEdit)$/.test(call.tool_name) ? (input.file_path ?? input.notebook_path) : undefined;
}
