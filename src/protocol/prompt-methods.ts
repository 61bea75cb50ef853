import { z } from "zod";
import type { Chat } from "./chat.ts";
import { DURATION_HELP, LONGEST_LIMIT_SECONDS } from "./duration.ts";
import { LIMITS } from "./limits.ts";
import { chat, count, key, method, name, path, stream } from "./method.ts";
import { attachment, attachments, message, mode } from "./params.ts";

/** These methods send prompts, and change those that wait in the queue. */
export const PROMPT_METHODS = {
  /** `promptId` is the id of the queue entry, and later of the user item. */
  "chat/send": method<{ promptId: string; chat: Chat }>("drive")({
    key,
    chat,
    prompt: message,
    attachments,
    steer: z.boolean().optional(),
    /** The message waits until this time, or for this many seconds by the host's clock. */
    at: count.optional(),
    afterSeconds: z.number().min(1, DURATION_HELP).max(LONGEST_LIMIT_SECONDS, DURATION_HELP).optional(),
  }),
  /** Goes on after a failure: sends the failed prompt again, if there is one, and then the queue. */
  "chat/retry": method<Chat>("drive")({ key, chat }),

  /**
   * These two start the agent ahead of a message that is being typed, where that is safe. It takes the place of the
   * caller's earlier one, and ends with the connection or after `PREWARM_LIFE_MS`, unless the call is repeated.
   */
  "typing/chat": method<{ started: boolean }>("answer")({ chat }),
  /** The caller's next `chat/create` gets the process, if it asks for the same. */
  "typing/newChat": method<{ started: boolean }>("answer")({
    cwd: path,
    agent: name,
    account: name.optional(),
    mode: mode.optional(),
    model: name.optional(),
    effort: name.optional(),
  }),
  "typing/stop": method<null>("answer")({}),

  /** The whole text of a queued prompt. `id` may be a unique prefix. */
  "queue/read": method<{ text: string }>("read")({ chat, id: name }),
  /** Keeps a prompt from starting while it is edited. An edit ends the hold, and so does `release`. */
  "queue/hold": method<Chat>("drive")({ chat, id: name, release: z.boolean().optional() }),
  "queue/edit": method<Chat>("drive")({ chat, id: name, prompt: message }),
  "queue/resume": method<Chat>("drive")({ chat }),
  "queue/remove": method<Chat>("drive")({ chat, id: name }),
  /** Joins the running turn, or else moves to the front. */
  "queue/steer": method<Chat>("drive")({ chat, id: name }),

  /** The client writes the file from `received` on. Once it is whole, the host writes its `Attachment` as JSON. */
  "attachment/write": method<{ received: number }>("drive")({
    id: attachment,
    name: path,
    size: count.max(LIMITS.attachmentBytes, "The file is over the limit of 20 MB for an attachment."),
    stream,
  }),
  "attachment/read": method<null>("read")({ id: attachment, offset: count, stream }),
  /** Does nothing to one that a chat has. */
  "attachment/discard": method<null>("drive")({ id: attachment }),
};
