import type { CanUseTool, HookCallback, Options, PreToolUseHookInput } from "@anthropic-ai/claude-agent-sdk";
import type { StandInRule } from "../../keeper/stand-in.ts";
import { type Announced, CALL_WAIT_MS, type CallWatcher } from "../agent.ts";
import { type Fields, fieldsOf, listOf } from "../fields.ts";

const CHANGING = /^(Bash|PowerShell|Write|Edit|NotebookEdit|mcp__.*)$/;

/** Holds each changing call back until the host has looked at its files, and again once a person has allowed it. */
export function withAnnouncing<Given extends Options & { canUseTool: CanUseTool }>(
  options: Given,
  watcher: CallWatcher | undefined,
): Given {
  if (!watcher) return options;
  // The shell stays where the last command left it, which only the hook is told.
  const folders = new Map<string | undefined, string>();
  // The hook comes before the request, and a person may edit files for hours before they answer that.
  const canUseTool: CanUseTool = async (tool_name, tool_input, details) => {
    if (!CHANGING.test(tool_name)) return options.canUseTool(tool_name, tool_input, details);
    watcher.waits(details.toolUseID);
    const result = await options.canUseTool(tool_name, tool_input, details);
    if (result?.behavior === "allow")
      await watcher.before(details.toolUseID, announced({ tool_name, tool_input }, folders.get(details.agentID)));
    return result;
  };
  const hook: HookCallback = async (call) => {
    if (call.hook_event_name !== "PreToolUse") return {};
    folders.set(call.agent_id, call.cwd);
    await watcher.before(call.tool_use_id, announced(call, call.cwd));
    return {};
  };
  const others = options.hooks?.PreToolUse ?? [];
  const matcher = { matcher: CHANGING.source, hooks: [hook], timeout: others[0]?.timeout };
  return { ...options, canUseTool, hooks: { ...options.hooks, PreToolUse: [...others, matcher] } };
}

/** Given the request that sets a process's hooks, says how to let a call go ahead in the host's place. */
export function standInRule(initialize: Fields): StandInRule | undefined {
  const own = listOf(fieldsOf(initialize.hooks).PreToolUse).find(({ matcher }) => matcher === CHANGING.source);
  if (!own) return undefined;
  const callback = `"subtype":"hook_callback","callback_id":"${own.hookCallbackIds}"`;
  const response = { subtype: "success", request_id: "$1", response: {} };
  return {
    request: `^\\{"type":"control_request","request_id":"([^"]+)",[^{]*"request":\\{${callback}`,
    reply: JSON.stringify({ type: "control_response", response }),
    patienceMs: CALL_WAIT_MS + 5_000,
  };
}

function announced(call: Pick<PreToolUseHookInput, "tool_name" | "tool_input">, folder?: string): Announced {
  const input = call.tool_input as { file_path?: string; notebook_path?: string; command?: string };
  if (/^(Bash|PowerShell)$/.test(call.tool_name)) return { command: input.command, folder };
  return /^(Write|Edit|NotebookEdit)$/.test(call.tool_name) ? { file: input.file_path ?? input.notebook_path } : {};
}
