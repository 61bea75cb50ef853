import { z } from "zod";
import type { Chat } from "./chat.ts";
import { chat, key, method, name } from "./method.ts";
import type { Opinion } from "./opinion.ts";
import { type KeepPreview, MOST_ATTEMPTS } from "./race.ts";

const named = z.string().min(1, "Name an attempt as AGENT or AGENT:MODEL, such as claude:opus.").max(256);

/** What an attempt does not name is as in the rest of `chat/create`. */
export const attempts = z
  .array(z.strictObject({ agent: named, model: named.optional(), effort: name.optional(), account: name.optional() }))
  .min(1, "Name an agent for each attempt.")
  .max(MOST_ATTEMPTS, `A race has at most ${MOST_ATTEMPTS} attempts.`);

/** These methods put several agents on one task: as rival attempts, or as author and reviewer. */
export const RACE_METHODS = {
  "race/previewKeep": method<KeepPreview>("person")({ chat }),
  /** This discards the other attempts, or none if `expect`, a preview's digest, no longer holds. */
  "race/keep": method<KeepPreview>("person")({ chat, expect: name }),

  /** This starts a chat that reviews the workspace of `chat` and can't write. Archiving it dismisses its opinion. */
  "opinion/ask": method<Chat>("answer")({
    key,
    chat,
    agent: name,
    model: name.optional(),
    focus: z.string().max(10_000).optional(),
  }),
  /** This reads the last reply of the reviewer `chat`. */
  "opinion/read": method<Opinion>("read")({ chat }),
};
