import { terminalOf } from "../../core/chat/owner.ts";
import type { Chat } from "../../protocol/chat.ts";
import { MODE_LABELS, type Mode } from "../../protocol/mode.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { AgentCatalog } from "../agents/agent-catalog.ts";
import type { Caller } from "../rpc/caller.ts";
import type { LiveChat } from "./live-chat.ts";

export async function setMode(
  agents: AgentCatalog,
  chat: LiveChat,
  mode: Mode,
  caller: Caller,
  seconds?: number,
): Promise<Chat> {
  await agents.requireMode(chat.state.agent, mode);
  const refused = await chat.dispatch({ type: "setMode", mode, by: caller.actor, seconds });
  if ((terminalOf(chat.state)?.pending ?? chat.state).mode === mode) return chat.public;
  const reason = refused ?? `it was changed to ${MODE_LABELS[chat.state.mode]} meanwhile.`;
  throw new Refusal("unavailable", `The chat did not switch to ${MODE_LABELS[mode]}: ${reason}`);
}
