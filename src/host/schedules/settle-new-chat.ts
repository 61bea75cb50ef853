import { asOf, startingMode } from "../../core/modes.ts";
import type { StoredSchedule } from "../../journal/schedules.ts";
import type { ParsedParams } from "../../protocol/methods.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { recipeFor } from "../chats/create-chat.ts";
import type { Caller } from "../rpc/caller.ts";
import type { Services } from "../rpc/handler.ts";

/**
 * Checks a schedule's chat as if it started now, and returns parameters that no longer depend on the default mode or
 * on another chat. Trust is given once, here, so that no run accepts anything for a person.
 */
export async function settleNewChat(
  services: Services,
  params: ParsedParams<"chat/create">,
  caller: Caller,
): Promise<StoredSchedule["newChat"]> {
  const { factory, folders, workspaces, commands, invalidations } = services;
  const { key: _key, remember: _remember, like, trust, accept, ...kept } = params;
  const { agent, prompt, start, settings, flagsFrom, ...recipe } = await recipeFor(services, params, caller);
  if (!prompt) throw new Refusal("invalid", "A schedule needs a prompt.");
  if (flagsFrom?.settings.terminalArgs.length) {
    throw new Refusal(
      "invalid",
      "That chat has flags from a terminal UI, which a schedule can't keep. Leave out --like.",
    );
  }
  // A level that the other chat has only for a while must not last for ever here.
  const { mode } = asOf(startingMode(start), Infinity);
  await factory.requireStart(agent, start, caller);
  const { path: cwd, inRepository } = await folders.inspect(recipe.cwd, agent);
  if (params.worktree && !inRepository) {
    throw new Refusal("invalid", `${cwd} is not in a git repository, so it can't have a worktree.`);
  }
  if (accept) {
    commands.accept((await workspaces.of({ cwd })).project, caller.actor, accept);
    invalidations.publish("commands/get", "check/state");
  }
  if (trust) await folders.trust(cwd);
  const { model, effort, account, extraFolders } = settings;
  const inherited = like && { model: model ?? undefined, effort: effort ?? undefined, account };
  return { ...kept, ...inherited, cwd, agent, mode, extraFolders };
}
