import { narrowestKnownMode } from "../../core/chat/terminal.ts";
import type { Start } from "../../core/modes.ts";
import type { ParsedParams } from "../../protocol/methods.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { chooseAccount } from "../accounts/choose-account.ts";
import { optionalPrompt } from "../prompts/new-prompt.ts";
import type { Caller } from "../rpc/caller.ts";
import type { Services } from "../rpc/handler.ts";
import { chooseCheck, requireBudgetWorks } from "../unattended/choices.ts";
import { rememberChoices } from "../workspaces/starting-points.ts";
import type { Recipe } from "./chat-factory.ts";

const DEFAULT_AGENT = "claude";

export async function createChat(
  services: Services,
  params: ParsedParams<"chat/create">,
  caller: Caller,
  amend?: (recipe: Recipe) => Promise<Recipe>,
) {
  const chat = await services.factory.make(params.key, caller, () => recipeFor(services, params, caller).then(amend));
  const hasNewChoices = params.remember && rememberChoices(services, chat, params);
  if (params.worktree || hasNewChoices) services.invalidations.publish("project/startingPoints");
  return chat;
}

/** Checks the parameters, and works out the chat that they ask for. */
export async function recipeFor(
  services: Services,
  params: ParsedParams<"chat/create">,
  caller: Caller,
): Promise<Recipe> {
  const { chats, agents, folders, attachments, worktrees, factory } = services;
  const { title, base, branch, pr, trust, accept } = params;
  if (!params.worktree && (base ?? branch ?? pr)) {
    throw new Refusal("invalid", "A base, a branch or a pull request needs a worktree of its own. Add --worktree.");
  }
  if (pr && (base ?? branch)) {
    throw new Refusal("invalid", "A pull request has its own branch and base. Leave out --base and --branch.");
  }
  const prompt = optionalPrompt(params, caller, attachments);
  const like = params.like === undefined ? undefined : chats.get(params.like).state;
  const agent = agents.get(params.agent ?? like?.agent ?? caller.ownChat?.agent ?? DEFAULT_AGENT).id;
  const cwd = params.cwd ?? like?.cwd;
  if (!cwd) throw new Refusal("invalid", "Name the folder that the chat works in.");
  if (like && !params.cwd) await worktrees.ready(like);
  const saved = factory.saved(agent);
  const choice = { saved: saved.mode, named: params.mode };
  const start: Start = like ? { how: "like", source: narrowestKnownMode(like), ...choice } : { how: "new", ...choice };
  const settings = await factory.settingsFrom(agent, like?.agent === agent ? like.settings : saved, params);
  settings.account = await chooseAccount(services, { agent, cwd, named: params.account, like }, caller);
  if (params.extraFolders?.length) {
    caller.requireAccess("person");
    agents.requireExtraFolders(agent);
    settings.extraFolders = [...new Set(await Promise.all(params.extraFolders.map((path) => folders.resolve(path))))];
  } else if (like?.agent === agent && !params.cwd) settings.extraFolders = like.settings.extraFolders;
  if (trust || accept) caller.requireAccess("person");
  const { budget } = params;
  requireBudgetWorks(services, agent, budget);
  const check = params.check && (await chooseCheck(services, await folders.resolve(cwd), params.check, caller, accept));
  const id = caller.nextChatId;
  caller.nextChatId = undefined;
  const flagsFrom = like?.agent === agent ? like : undefined;
  const worktree = params.worktree ? { base, branch, pr, task: title ?? prompt?.text } : undefined;
  return { id, agent, cwd, start, prompt, title, settings, flagsFrom, worktree, trust, accept, check, budget };
}
