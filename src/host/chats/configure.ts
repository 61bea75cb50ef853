import { resolve } from "node:path";
import type { SettingsChange } from "../../core/chat/launch-spec.ts";
import type { ChatState } from "../../core/chat/state.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { Actor } from "../../protocol/request.ts";
import type { AgentCatalog } from "../agents/agent-catalog.ts";
import type { HandlerParams, Services } from "../rpc/handler.ts";
import { expandHome } from "../workspaces/folders.ts";
import type { LiveChat } from "./live-chat.ts";

type Asked = Omit<HandlerParams<"chat/configure">, "chat">;

/** Resolves once the change is in force. */
export async function configureChat(agents: AgentCatalog, { chat, ...asked }: HandlerParams<"chat/configure">) {
  await applyChange(chat, await checkChange(agents, chat.state, asked));
}

export async function addFolder({ agents, folders }: Services, chat: LiveChat, typed: string, by: Actor) {
  agents.requireExtraFolders(chat.state.agent);
  const path = await folders.resolve(fullPath(chat, folders.home, typed));
  await applyChange(chat, { folder: { path, added: true, by } });
  return chat.public;
}

/** The folder may be gone by now, so it is first looked for as it was typed. */
export async function removeFolder({ folders }: Services, chat: LiveChat, typed: string, by: Actor) {
  const full = fullPath(chat, folders.home, typed);
  const { extraFolders = [] } = chat.state.settings;
  const path = extraFolders.includes(full) ? full : await folders.resolve(full).catch(() => full);
  if (!extraFolders.includes(path)) {
    throw new Refusal("not-found", `${full} is not one of the chat's extra folders. \`reins folders\` lists them.`);
  }
  await applyChange(chat, { folder: { path, added: false, by } });
  return chat.public;
}

function fullPath({ state }: LiveChat, home: string, typed: string): string {
  return resolve(state.cwd, expandHome(typed, home));
}

async function applyChange(chat: LiveChat, change: SettingsChange): Promise<void> {
  const refused = await chat.dispatch({ type: "configure", change });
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
    const { id, name, choices, models } = requireNamed("option", asked.option.id, among, (each) => each.id);
    const { value } = requireNamed("value", asked.option.value, choices, (each) => each.value);
    const model = models && value !== "off" ? await agents.findModel(agent, change.model ?? settings.model) : undefined;
    if (model && !models?.includes(model.id)) {
      throw new Refusal("invalid", `${name} needs one of these models: ${models?.join(", ")}.`);
    }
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
