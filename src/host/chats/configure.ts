import type { SettingsChange } from "../../core/chat/launch-spec.ts";
import type { ChatState } from "../../core/chat/state.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { AgentCatalog } from "../agents/agent-catalog.ts";
import type { HandlerParams } from "../rpc/handler.ts";

type Asked = Omit<HandlerParams<"chat/configure">, "chat">;

/** Resolves once the change is in force. */
export async function configureChat(agents: AgentCatalog, { chat, ...asked }: HandlerParams<"chat/configure">) {
  const refused = await chat.dispatch({ type: "configure", change: await checkChange(agents, chat.state, asked) });
  if (refused) throw new Refusal("unavailable", `The agent did not take the change: ${refused}`);
}

async function checkChange(
  agents: AgentCatalog,
  { agent, settings }: ChatState,
  asked: Asked,
): Promise<SettingsChange> {
  const change: SettingsChange = {};
  if (asked.model) {
    const { id, efforts } = await agents.requireModel(agent, asked.model);
    change.model = id;
    if (settings.effort && !efforts.includes(settings.effort)) change.effort = null;
  }
  if (asked.effort !== undefined) {
    change.effort = asked.effort && (await agents.requireEffort(agent, change.model ?? settings.model, asked.effort));
  }
  if (asked.option) {
    const among = settings.options ?? (await agents.details(agent)).options ?? [];
    const { id, choices } = requireNamed("option", asked.option.id, among, (each) => each.id);
    const { value } = requireNamed("value", asked.option.value, choices, (each) => each.value);
    change.option = { id, value, among };
  }
  return change;
}

/** Finds one by its id or its name, in any case. */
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
