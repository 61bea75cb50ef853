import type { Settings } from "@anthropic-ai/claude-agent-sdk";
import { nodeCommand } from "../../../system/programs.ts";
import { GUARD_MATCHER, type Guard } from "../guard.ts";
import script from "./guard.ts?script";

/** Returns hooks for flag settings. A command hook needs no host, so calls go on being judged while none runs. */
export function guardHooks(guard: Guard): NonNullable<Settings["hooks"]> {
  const hook = { type: "command", onFailure: "block", ...nodeCommand(["-e", script, JSON.stringify(guard)]) } as const;
  return { PreToolUse: [{ matcher: GUARD_MATCHER, hooks: [hook] }] };
}
