import type { DiscardPreview } from "./branch.ts";
import type { Chat } from "./chat.ts";

export const MOST_ATTEMPTS = 8;

/** A chat's place in its race, from 1, and how long its agent has worked. `workingSince` is set while that time runs. */
export type Attempt = { number: number; workedMs: number; workingSince?: number };

/** `stops` says that work is under way in that worktree, and is stopped first. */
export type AttemptDiscard = DiscardPreview & { chat: string; label: string; stops: boolean };

/** The digest stands for exactly what all the discards would lose. */
export type KeepPreview = { kept: string; label: string; discards: AttemptDiscard[]; digest: string };

export function attemptsOf(chats: Chat[], race: string | undefined): Chat[] {
  return chats
    .filter((chat) => race && chat.race === race)
    .sort((a, b) => (a.attempt?.number ?? 0) - (b.attempt?.number ?? 0));
}

export function attemptLabel({ attempt, agent, model }: Chat): string {
  return `Attempt ${attempt?.number} (${model ? `${agent}:${model}` : agent})`;
}
