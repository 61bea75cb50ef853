import { namesPrompt } from "../../core/chat/short-ids.ts";
import type { Timeline } from "../../journal/timeline.ts";
import type { Item } from "../../protocol/item.ts";
import { Refusal } from "../../protocol/refusal.ts";

/** Finds an item by its id, or a prompt by a short form of its id. */
export function requireItem(timeline: Timeline, chat: string, id: string): Item {
  const item = timeline.get(chat, id);
  if (item) return item;
  const [prompt, another] = timeline.turnsFrom(chat, 0).filter((turn) => namesPrompt(id, turn.id));
  if (another) throw new Refusal("invalid", `More than one prompt starts with "${id}". Give more of the id.`);
  if (prompt) return requireItem(timeline, chat, prompt.id);
  throw new Refusal("not-found", `The chat's timeline has no item "${id}". \`reins show\` has the prompts' ids.`);
}

/** Returns the prompts from that position on, and whether any came before. */
export function cutAt(timeline: Timeline, chat: string, position: number): { leftOut: string[]; hasPast: boolean } {
  const leftOut = timeline.turnsFrom(chat, position).map(({ id }) => id);
  return { leftOut, hasPast: timeline.turnsFrom(chat, 0).length > leftOut.length };
}
