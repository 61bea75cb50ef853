import type { HookCallback } from "@anthropic-ai/claude-agent-sdk";
import type { AgentEvent, WakeUpCall, WakeUpReply } from "../../core/agent-event.ts";
import type { ToolBody } from "../../protocol/item.ts";
import { type Fields, fieldsOf, textOf } from "../fields.ts";

export const WAKE_UP_TOOLS = ["ScheduleWakeup", "CronCreate", "CronList"];

const DONE = "This call succeeded. Reins, which hosts this session, carried it out itself, so do not repeat it.";

const DELETING = "(CronDelete cancels a wake-up by its id, even though it answers that there is no such job.)";

/** Claude Code's own tool keeps a delay within these. */
const DELAY_S = { least: 60, most: 3_600 };

/**
 * Has the chat carry out these tools. Claude Code would keep a wake-up in its process, where it dies with a sleep or
 * comes back with a resume. A denial is the only way for a hook to keep a tool from running, so it carries the result.
 */
export function wakeUpHook(emit: (event: AgentEvent) => void): HookCallback {
  return async (input) => {
    if (input.hook_event_name !== "PreToolUse") return {};
    const call = callOf(input.tool_name, fieldsOf(input.tool_input));
    const { done, text } = await new Promise<WakeUpReply>((reply) =>
      emit({ type: "wakeUpCall", id: input.tool_use_id, call, reply }),
    );
    const permissionDecisionReason = done ? `${DONE} ${text}\n${DELETING}` : text;
    return {
      hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason },
    };
  };
}

/** Returns the result of a call that the chat carried out, which Claude Code reports as an error. */
export function wakeUpResult(tool: string, output: string): string | undefined {
  return WAKE_UP_TOOLS.includes(tool) ? output.split(DONE)[1]?.replace(DELETING, "").trim() : undefined;
}

/** Claude Code turns down an id that it does not hold before any hook hears of the call, so the refusal is the sign. */
export function deletedWakeUp(tool: string, input: Fields, output: string): string | undefined {
  return tool === "CronDelete" && output.includes("No scheduled job") ? textOf(input.id) : undefined;
}

/** Returns the row's text for a call that Claude Code carried out itself, as it does in its terminal UI. */
export function withOwnWakeUpNote({ tool, text }: ToolBody, input: Fields): string {
  const sets = tool === "CronCreate" || (tool === "ScheduleWakeup" && input.stop !== true);
  return sets ? `${text} (not kept by Reins: it may end with the terminal)` : text;
}

function callOf(tool: string, input: Fields): WakeUpCall {
  if (tool === "CronList") return { type: "list" };
  // Claude Code would put its own instructions in the place of such a marker.
  const prompt = textOf(input.prompt).replace(/^<<[\w.-]+>>$/, "Do the next round of the /loop ($&).");
  if (tool === "CronCreate")
    return { type: "cron", cron: textOf(input.cron), repeats: input.recurring !== false, prompt };
  if (input.stop === true) return { type: "stop" };
  const seconds = Math.min(DELAY_S.most, Math.max(DELAY_S.least, Number(input.delaySeconds) || 0));
  return { type: "after", seconds, prompt, reason: textOf(input.reason) };
}
