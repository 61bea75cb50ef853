import { z } from "zod";
import type { DiscardPreview, MergeEntry, PushResult, UpdateResult } from "./branch.ts";
import type { Chat } from "./chat.ts";
import { chat, key, method, name } from "./method.ts";
import type { Overview } from "./overview.ts";
import type { BranchState } from "./workspace.ts";

/** These methods take the branch of a chat's workspace to its base. */
export const BRANCH_METHODS = {
  /** This is `null` outside a repository, and for a worktree that is not there. It never uses the network. */
  "branch/state": method<BranchState | null>("read")({ chat }),
  /** This answers at once, by each chat's `cwd`, with what was last known. `recheck` also looks for changes made outside Reins. */
  "workspace/overviews": method<Record<string, Overview>>("read")({ recheck: z.boolean().optional() }),
  /** This drafts a message for the uncommitted work, from the prompts that led to it. */
  "branch/draftMessage": method<{ message: string }>("read")({ chat }),
  /** This fetches, and merges the base and the remote's new commits on the branch into it. */
  "branch/update": method<UpdateResult>("answer")({ chat }),
  /** `force` replaces only commits that this branch once had, and `base` pushes its base. Both need the Full role. */
  "branch/push": method<PushResult>("answer")({ chat, force: z.boolean().optional(), base: z.boolean().optional() }),
  /** This concludes the operation under way. A rebase may then stop at further conflicts. */
  "branch/finish": method<{ conflicts: string[] }>("answer")({ chat }),
  /** The commit `saved` keeps the files as they were just before. */
  "branch/abort": method<{ saved: string }>("answer")({ chat }),
  /** This sends the agent a prompt about the conflicts or the failed check. */
  "branch/resolve": method<Chat>("answer")({ key, chat }),

  /** This returns at once. `expect` is the `head` that was reviewed, and the chat does not land if it has another. */
  "merge/start": method<MergeEntry[]>("person")({
    chats: z
      .array(z.strictObject({ chat, expect: name.optional() }))
      .min(1, "Name a chat to merge.")
      .max(100),
    squash: z.boolean().optional(),
    skipCheck: z.boolean().optional(),
  }),
  /** This lists the last entry of each workspace, oldest first. */
  "merge/queue": method<MergeEntry[]>("read")({}),
  /** This returns once the entry has landed or failed. */
  "merge/wait": method<MergeEntry>("read")({ id: name }),
  /** This takes a chat out of the queue and stops its check, or dismisses its result. */
  "merge/cancel": method<null>("person")({ chat }),

  "discard/preview": method<DiscardPreview>("person")({ chat }),
  /** This is refused if `expect`, a preview's digest, no longer holds. Cleaning up merged work is a discard too. */
  "discard/run": method<DiscardPreview>("person")({ chat, expect: name }),
};
