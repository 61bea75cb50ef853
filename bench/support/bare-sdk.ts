import { Readable } from "node:stream";
import { type Options, query } from "@anthropic-ai/claude-agent-sdk";
import type { World } from "../../tests/support/world.ts";
import { now } from "./page.ts";

export const BARE_SDK = "the bare SDK";

/** Claude Code with no Reins around it. Its process starts with `open` or with the first turn. */
export function bareSession(world: World, cwd: string, added: Options = {}) {
  const prompts = new Readable({ objectMode: true, read() {} });
  const options = {
    cwd,
    env: world.env,
    permissionMode: "default",
    systemPrompt: { type: "preset", preset: "claude_code" },
    includePartialMessages: true,
    ...added,
  };
  let messages: ReturnType<typeof query>;
  const open = () => {
    messages ??= query({ prompt: prompts, options });
  };
  return {
    open,
    /** For a reply whose pieces hold the time: when the prompt left, and when each piece was sent and came. */
    async turn(content: string) {
      const asked = now();
      open();
      prompts.push({ type: "user", message: { role: "user", content }, parent_tool_use_id: null });
      const pieces = [];
      for (let { value } = await messages.next(); value.type !== "result"; { value } = await messages.next()) {
        const text = value.event?.delta?.text ?? "";
        for (const [sent] of text.matchAll(/\d{13}\.\d/g)) pieces.push({ sent: Number(sent), came: now() });
      }
      return { asked, pieces };
    },
    async close() {
      prompts.push(null);
      for await (const _rest of messages ?? []);
    },
  };
}
