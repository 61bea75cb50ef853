import type { CanUseTool, HookCallback, Options, Settings } from "@anthropic-ai/claude-agent-sdk";
import { nodeCommand } from "../../system/programs.ts";
import { CALL_WAIT_MS, type CallWatcher } from "../agent.ts";
import script from "./hooks/announce.ts?script";
import { changedFile } from "./hooks/changed-file.ts";

const CHANGING = /^(Bash|PowerShell|Write|Edit|NotebookEdit|mcp__.*)$/;
const HOOK_S = CALL_WAIT_MS / 1000 + 5;

type Hooks = NonNullable<Settings["hooks"]>;

/**
 * Adds a command hook that holds each changing call back until the host has looked at the folder. With no host it lets
 * the call go at once, where a callback would keep it waiting or, on a time-out, refuse it.
 */
export function withAnnouncingHook(hooks: Hooks, chat: string, watcher: CallWatcher | undefined): Hooks {
  if (!watcher) return hooks;
  const hook = { type: "command" as const, ...nodeCommand(["-e", script, watcher.socket, chat]), timeout: HOOK_S };
  return { ...hooks, PreToolUse: [...(hooks.PreToolUse ?? []), { matcher: CHANGING.source, hooks: [hook] }] };
}

/** Announces a call again once it is allowed. `inHost` is for settings that turn command hooks off. */
export function withAnnouncing<Given extends Options & { canUseTool: CanUseTool }>(
  options: Given,
  watcher: CallWatcher | undefined,
  inHost: boolean,
): Given {
  if (!watcher) return options;
  // The hook comes before the request, and a person may edit files for hours before they answer that.
  const canUseTool: CanUseTool = async (tool_name, tool_input, details) => {
    if (!CHANGING.test(tool_name)) return options.canUseTool(tool_name, tool_input, details);
    watcher.waits(details.toolUseID);
    const result = await options.canUseTool(tool_name, tool_input, details);
    if (result?.behavior === "allow") await watcher.before(details.toolUseID, changedFile({ tool_name, tool_input }));
    return result;
  };
  if (!inHost) return { ...options, canUseTool };
  const hook: HookCallback = async (call) => {
    if (call.hook_event_name === "PreToolUse") await watcher.before(call.tool_use_id, changedFile(call));
    return {};
  };
  const others = options.hooks?.PreToolUse ?? [];
  const matcher = { matcher: CHANGING.source, hooks: [hook], timeout: others[0]?.timeout };
  return { ...options, canUseTool, hooks: { ...options.hooks, PreToolUse: [...others, matcher] } };
}
