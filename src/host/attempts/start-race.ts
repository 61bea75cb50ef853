import { createHash, randomUUID } from "node:crypto";
import type { Chat } from "../../protocol/chat.ts";
import type { ParsedParams } from "../../protocol/methods.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { Repository } from "../../workspace/repository.ts";
import { planWorktree } from "../../workspace/worktree-plan.ts";
import type { Recipe } from "../chats/chat-factory.ts";
import { requireRoomBelow } from "../chats/children.ts";
import { createChat } from "../chats/create-chat.ts";
import type { Caller } from "../rpc/caller.ts";
import type { Services } from "../rpc/handler.ts";
import { Barrier } from "./barrier.ts";

/** Starts every attempt from one commit, or none of them. Returns the first. */
export async function startRace(
  services: Services,
  { attempts = [], ...shared }: ParsedParams<"chat/create">,
  caller: Caller,
): Promise<Chat> {
  if (shared.pr) {
    throw new Refusal("invalid", "Attempts can't share a pull request's branch. Start from it with --base instead.");
  }
  const key = shared.key ?? randomUUID();
  const parent = caller.ownChat;
  if (parent && !services.factory.hasMade(`${key} 1`)) requireRoomBelow(services.journal, parent, attempts.length);
  const race = createHash("sha256").update(key).digest("hex").slice(0, 16);
  const barrier = new Barrier(attempts.length);
  let commit: Promise<string | undefined> | undefined;
  async function findCommit(cwd: string) {
    const repository = await Repository.find(await services.folders.resolve(cwd), services.histories.env);
    return (await planWorktree(repository, { base: shared.base })).start;
  }
  const sharedCommit = (cwd: string) => (commit ??= findCommit(cwd));
  // An agent that was started ahead is in another folder.
  caller.nextChatId = undefined;

  const starts = attempts.map((own, index) => {
    const number = index + 1;
    const params = {
      ...shared,
      ...own,
      model: own.model ?? shared.model,
      key: `${key} ${number}`,
      worktree: true,
      branch: shared.branch && `${shared.branch}-${number}`,
      remember: shared.remember && number === 1,
    };
    const asAttempt = async (recipe: Recipe): Promise<Recipe> => ({
      ...recipe,
      race,
      barrier,
      attempt: { number, workedMs: 0 },
      worktree: { ...recipe.worktree, number, commit: await sharedCommit(recipe.cwd) },
    });
    return barrier.follow(createChat(services, params, caller, asAttempt));
  });
  // A refusal is reported only once the others have cleared their worktrees away.
  await Promise.allSettled(starts);
  return (await Promise.all(starts))[0] as Chat;
}
