import { z } from "zod";
import type { Chat, Page, SearchHit } from "./chat.ts";
import type { LedgerPage } from "./ledger.ts";
import { chat, count, method, name, path, stream } from "./method.ts";
import { STATUSES } from "./status.ts";

/** These methods read chats and follow them. */
export const TIMELINE_METHODS = {
  /**
   * Most recently updated first. Archived chats are left out unless `all`. `cwd` takes in the folders below it, and the
   * worktrees that were made from them.
   */
  "chat/list": method<Chat[]>("read")({
    all: z.boolean().optional(),
    status: z.array(z.enum(STATUSES)).optional(),
    cwd: path.optional(),
  }),
  /** Sends `list/event` notifications, starting with a reset. Archived chats are included. With `headOnly`, the reset may be partial. */
  "list/subscribe": method<null>("read")({ headOnly: z.boolean().optional() }),
  "chat/get": method<Chat>("read")({ chat }),
  /** Without `before` (a position), the end of the timeline. */
  "chat/page": method<Page>("read")({ chat, before: count.optional() }),
  /** Sends `chat/event` notifications: what changed since `after` (else a reset), then everything live. */
  "chat/subscribe": method<{ id: string }>("read")({ chat, after: count.optional() }),
  /** Sends an `older` event, in order with the subscription's others. */
  "chat/older": method<null>("read")({ chat, before: count }),
  /** Likewise, a `newer` event. */
  "chat/newer": method<null>("read")({ chat, after: count }),
  /** Likewise, a `window` event: a page to each side of a position, or without one the last page. */
  "chat/window": method<null>("read")({ chat, around: count.optional() }),
  "chat/unsubscribe": method<null>("read")({ chat }),

  /** Without `before`, the newest entries. */
  "chat/ledger": method<LedgerPage>("read")({ chat, before: count.optional() }),
  /** The items that the rewind notice `item` stands for. */
  "chat/abandoned": method<Page>("read")({ chat, item: name, before: count.optional() }),

  /** Items that hold every word, anywhere and in any case. Newest first. */
  "item/search": method<SearchHit[]>("read")({
    text: z.string().max(1_000).regex(/\S/, "There is nothing to search for."),
    limit: count.min(1).max(200).default(50),
  }),
  /** The stream brings the whole item as JSON. */
  "item/read": method<null>("read")({ chat, item: name, stream }),
};
