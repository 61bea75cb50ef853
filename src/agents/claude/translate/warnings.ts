import { stripVTControlCharacters } from "node:util";
import type { SDKMessage } from "@anthropic-ai/claude-agent-sdk";
import type { AgentEvent } from "../../../core/agent-event.ts";
import { fieldsOf, textOf } from "../../fields.ts";

/** A notification may end with a hint at a key of the terminal UI. */
const KEY_HINT = / · (?:ctrl|shift|alt|esc)\b.*$/i;
const DETAIL_CHARS = 4_000;

/** Returns a notice for a message that the terminal UI would show as a warning, outside the conversation. */
export function warningFrom(message: SDKMessage): AgentEvent[] {
  const warn = (text: string, said = ""): AgentEvent[] => {
    const detail = stripVTControlCharacters(said).trim().slice(0, DETAIL_CHARS) || undefined;
    return [{ type: "item", item: { id: String(message.uuid), kind: "notice", topic: "info", text, detail } }];
  };
  if (message.type !== "system") return [];
  // The SDK does not declare this message. The next turn tries the chat's own model again.
  if (String(message.subtype) === "model_fallback") return warn(textOf(fieldsOf(message).content));
  switch (message.subtype) {
    case "hook_response":
      return message.outcome === "error" ? warn(`The ${message.hook_name} hook failed.`, message.output) : [];
    case "plugin_install":
      if (message.status !== "failed") return [];
      return warn(`Plugins from ${message.name ?? "a marketplace"} could not be installed.`, message.error);
    case "notification":
      if (message.priority !== "high" && message.priority !== "immediate") return [];
      return warn(`Claude Code: ${message.text.replace(KEY_HINT, "")}`);
    default:
      return [];
  }
}
