import { narrowestKnownMode } from "../../core/chat/terminal.ts";
import type { Start } from "../../core/modes.ts";
import type { ParsedParams } from "../../protocol/methods.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { optionalPrompt } from "../prompts/new-prompt.ts";
import type { Caller } from "../rpc/caller.ts";
import type { Services } from "../rpc/handler.ts";

const DEFAULT_AGENT = "claude";

export function createChat(
  { chats, agents, folders, attachments, worktrees, factory }: Services,
  params: ParsedParams<"chat/create">,
  caller: Caller,
) {
  return factory.make(params.key, caller, async () => {
    const prompt = optionalPrompt(params, caller, attachments);
    const like = params.like === undefined ? undefined : chats.get(params.like).state;
    const agent = agents.get(params.agent ?? like?.agent ?? DEFAULT_AGENT).id;
    const cwd = params.cwd ?? like?.cwd;
    if (!cwd) throw new Refusal("invalid", "Name the folder that the chat works in.");
    if (like && !params.cwd) await worktrees.ready(like);
    const saved = factory.saved(agent);
    const choice = { saved: saved.mode, named: params.mode };
    const start: Start = like
      ? { how: "like", source: narrowestKnownMode(like), ...choice }
      : { how: "new", ...choice };
    const settings = await factory.settingsFrom(agent, like?.agent === agent ? like.settings : saved, params);
    if (params.extraFolders?.length) {
      caller.requireAccess("person");
      agents.requireExtraFolders(agent);
      settings.extraFolders = [...new Set(await Promise.all(params.extraFolders.map((path) => folders.resolve(path))))];
    } else if (like?.agent === agent && !params.cwd) settings.extraFolders = like.settings.extraFolders;
    if (params.trust) {
      caller.requireAccess("person");
      await factory.requireStart(agent, start, caller);
      await folders.trust(cwd);
    }
    const id = caller.nextChatId;
    caller.nextChatId = undefined;
    const flagsFrom = like?.agent === agent ? like : undefined;
    return { id, agent, cwd, start, prompt, settings, flagsFrom, worktree: params.worktree ? "clean" : undefined };
  });
}
