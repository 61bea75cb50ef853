import type { SDKAssistantMessage } from "@anthropic-ai/claude-agent-sdk";
import type { AgentEvent } from "../../../core/agent-event.ts";
import { fieldsOf, textOf } from "../../fields.ts";
import { FAST_MODE_OFF } from "../fast-mode.ts";

/** Reins has its own way to do what these commands of the terminal UI do. */
const EQUIVALENTS: Record<string, string> = {
  "add-dir": "Type /add-dir in the app, or run `reins folders CHAT --add DIR`.",
  fast: "Type /fast in the app, or run `reins option CHAT fast on`.",
  permissions: "The chat's ledger has its rules, and so does `reins rules`.",
  plan: "Choose Plan as the chat's mode, or run `reins mode CHAT plan`.",
  resume: "The app lists your terminal sessions, and so does `reins sessions`.",
  rewind: "Rewind from an earlier prompt in the app, or run `reins rewind`.",
  diff: "Open the chat's Changes, or run `reins diff`.",
  export: "Export from the chat's menu, or run `reins export`.",
};

const IN_A_TERMINAL = "It works in Claude Code's terminal UI, where `reins terminal` opens this chat.";

/** Reads a command's reply. `null` leaves the effort to the agent. */
export function effortSetBy(said: string): string | null | undefined {
  const level = /(?:Set effort level|Effort level set) to (low|medium|high|xhigh|max|auto)\b/.exec(said)?.[1];
  return level === "auto" ? null : level;
}

/** Returns what follows from the reply to a slash command. That reply is the only sign of a changed setting. */
export function commandEvents(reply: SDKAssistantMessage): AgentEvent[] {
  const { local_command_run: run, local_command_source: source, local_command_outcome: outcome } = fieldsOf(reply);
  const { command, args } = fieldsOf(run);
  const said = textOf(source);
  const lead = (name: string): AgentEvent[] => {
    const text = EQUIVALENTS[name] ?? IN_A_TERMINAL;
    return [{ type: "item", item: { id: `${reply.uuid}-instead`, kind: "notice", topic: "info", text } }];
  };
  if (fieldsOf(outcome).kind === "unavailable_headless") return lead(/>\/([\w-]+)/.exec(said)?.[1] ?? "");
  switch (command) {
    case "model": {
      const model = textOf(args).trim();
      return model && said.includes("Set model to") ? [{ type: "settings", change: { model } }] : [];
    }
    case "effort": {
      const effort = effortSetBy(said);
      return effort === undefined ? [] : [{ type: "settings", change: { effort } }];
    }
    case "fast":
      // Under the SDK, this command can only turn it off.
      if (said.includes("not available in the Agent SDK")) return lead("fast");
      return said.includes("Fast mode OFF") ? [FAST_MODE_OFF] : [];
    default:
      return [];
  }
}
