import { z } from "zod";
import type { Chat, OutsideSession } from "./chat.ts";
import { chat, key, method, name, path } from "./method.ts";
import { attachments, message, mode, undoSelection } from "./params.ts";

/** These methods fork and rewind chats, and import agent sessions that were started outside Reins. */
export const HISTORY_METHODS = {
  /** Keeps all up to the end of the turn of item `at`, else every turn that has ended. Reports `progress`. */
  "chat/fork": method<Chat>("create")({
    key,
    chat,
    at: name.optional(),
    agent: name.optional(),
    mode: mode.optional(),
    worktree: z.boolean().optional(),
    /** The fork leaves out the flags that the chat has kept from a terminal UI. Only a person can ask for that. */
    dropFlags: z.boolean().optional(),
  }),
  /** Stops a running turn and goes back to just before the prompt `item`. Then sends `prompt`, if there is one. */
  "chat/rewind": method<Chat>("drive")({
    key,
    chat,
    item: name,
    prompt: message.optional(),
    attachments,
    /** Also undoes the file changes of those turns. */
    undo: z.strictObject({ ...undoSelection, expect: name.optional() }).optional(),
  }),

  /** Newest first. */
  "session/list": method<OutsideSession[]>("read")({ cwd: path.optional() }),
  /** `session` is an id or a unique prefix. If a chat continues it already, adds what is new. Reports `progress`. */
  "session/import": method<Chat>("create")({ key, session: name, fork: z.boolean().optional(), mode: mode.optional() }),
};
