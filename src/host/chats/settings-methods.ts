import { Refusal } from "../../protocol/refusal.ts";
import type { Handlers, Services } from "../rpc/handler.ts";
import { setMode } from "./set-mode.ts";

/** These methods change a chat's mode, rules, model, effort and options. Each returns once the change is in force. */
export function chatSettingsMethods({ agents }: Services) {
  return {
    "chat/setMode": ({ chat, mode, seconds }, caller) => setMode(agents, chat, mode, caller, seconds),

    "rule/revoke": async ({ chat, ...params }, caller) => {
      await chat.dispatch({ type: "revokeRule", rule: params.rule, by: caller.actor });
      return chat.public;
    },

    "chat/setModel": async ({ chat, ...params }) => {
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

    "chat/setEffort": async ({ chat, ...params }) => {
      const { agent, model, effort: before } = chat.state;
      const effort = params.effort && (await agents.requireEffort(agent, model, params.effort));
      const refused = await chat.dispatch({ type: "setEffort", effort });
      if (!refused) return chat.public;
      void chat.dispatch({ type: "setEffort", effort: before });
      throw new Refusal("unavailable", `The agent did not change its effort: ${refused}`);
    },

    "chat/setOption": async ({ chat, ...params }) => {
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
