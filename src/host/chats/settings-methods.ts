import type { Chat } from "../../protocol/chat.ts";
import { MODE_LABELS, type Mode } from "../../protocol/mode.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { AgentCatalog } from "../agents/agent-catalog.ts";
import type { Caller } from "../rpc/caller.ts";
import type { Handlers, Services } from "../rpc/handler.ts";
import type { LiveChat } from "./live-chat.ts";

/** Changes of mode, rules, model, effort and other options. Each returns once it is in force. */
export function tuningHandlers({ chats, agents }: Services) {
  return {
    "chat/setMode": ({ chat, mode, seconds }, caller) =>
      setMode(agents, caller.drive(chats.get(chat)), mode, caller, seconds),

    "rule/revoke": async (params, caller) => {
      const chat = caller.drive(chats.get(params.chat));
      await chat.dispatch({ type: "revokeRule", rule: params.rule, by: caller.actor });
      return chat.public;
    },

    "chat/setModel": async (params, caller) => {
      const chat = caller.drive(chats.get(params.chat));
      const model = await agents.requireModel(chat.state.agent, params.model);
      const before = chat.state.model ?? (await agents.findModel(chat.state.agent, null))?.id ?? model.id;
      const refused = await chat.dispatch({ type: "setModel", model: model.id });
      if (refused) {
        void chat.dispatch({ type: "setModel", model: before });
        throw new Refusal("unavailable", `The agent did not switch to ${model.name}: ${refused}`);
      }
      const { effort } = chat.state;
      if (effort && !model.efforts.includes(effort)) await chat.dispatch({ type: "setEffort", effort: null });
      return chat.public;
    },

    "chat/setEffort": async (params, caller) => {
      const chat = caller.drive(chats.get(params.chat));
      const { agent, model, effort: before } = chat.state;
      const effort = params.effort && (await agents.requireEffort(agent, model, params.effort));
      const refused = await chat.dispatch({ type: "setEffort", effort });
      if (!refused) return chat.public;
      void chat.dispatch({ type: "setEffort", effort: before });
      throw new Refusal("unavailable", `The agent did not change its effort: ${refused}`);
    },

    "chat/setOption": async (params, caller) => {
      const chat = caller.drive(chats.get(params.chat));
      const usual = chat.state.options ?? (await agents.details(chat.state.agent)).options ?? [];
      const among = chat.state.options ?? usual;
      const { id, name, value: before, choices } = requireNamed("option", params.option, among, (each) => each.id);
      const { value } = requireNamed("value", params.value, choices, (each) => each.value);
      const refused = await chat.dispatch({ type: "setOption", id, value, among });
      if (!refused) return chat.public;
      void chat.dispatch({ type: "setOption", id, value: before, among });
      throw new Refusal("unavailable", `The agent did not change ${name}: ${refused}`);
    },
  } satisfies Partial<Handlers>;
}

/** By its id or its name, in any case. */
function requireNamed<Each extends { name: string }>(
  what: string,
  typed: string,
  all: Each[],
  idOf: (each: Each) => string,
): Each {
  const matches = (spelling: string) => spelling.toLowerCase() === typed.trim().toLowerCase();
  const found = all.find((each) => idOf(each) === typed) ?? all.find((each) => [idOf(each), each.name].some(matches));
  if (found) return found;
  const remedy = all.length ? `Use one of: ${all.map(idOf).join(", ")}.` : "The chat's agent has none.";
  throw new Refusal("invalid", `Unknown ${what} "${typed}". ${remedy}`);
}

export async function setMode(
  agents: AgentCatalog,
  chat: LiveChat,
  mode: Mode,
  caller: Caller,
  seconds?: number,
): Promise<Chat> {
  await agents.requireMode(chat.state.agent, mode);
  const refused = await chat.dispatch({ type: "setMode", mode, by: caller.actor, seconds });
  if ((chat.state.terminal?.pending ?? chat.state).mode === mode) return chat.public;
  const reason = refused ?? `it was changed to ${MODE_LABELS[chat.state.mode]} meanwhile.`;
  throw new Refusal("unavailable", `The chat did not switch to ${MODE_LABELS[mode]}: ${reason}`);
}
