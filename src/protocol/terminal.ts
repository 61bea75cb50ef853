import { z } from "zod";
import type { Chat } from "./chat.ts";
import type { ChatSettings } from "./chat-settings.ts";
import { MODES } from "./mode.ts";
import type { Answer, Request } from "./request.ts";

const name = z.string().min(1).max(256);
const mode = z.enum(MODES);
const identity = z.strictObject({ pid: z.number().int().min(2), start: z.string().max(256) });
const request = z.custom<Request>(
  (value) =>
    z.object({ id: name, kind: z.enum(["permission", "plan", "question"]), title: z.string() }).safeParse(value)
      .success,
);

/** Asks to begin a terminal session, which is one chat in one process of an agent's terminal UI. */
export const TERMINAL_OPENING = z.strictObject({
  /**
   * This is the terminal session's id, and the chat's too if one has to be made. The field keeps the name that the first
   * release gave it, as that release's notes and running commands outlive an upgrade.
   */
  stay: z.uuid(),
  /** The `reins` command that runs the UI. */
  wrapper: identity,
  agent: name,
  /** Where that command's agent keeps its sessions. The host has to see the same ones. */
  store: z.string().max(4096),
  /** The UI runs with this account's variables. */
  account: name.optional(),
  cwd: z.string().min(1).max(4096),
  /** A chat, or an agent session that a chat may continue. With neither, a new chat. */
  chat: name.optional(),
  session: name.optional(),
  /** The mode that a person named. */
  mode: mode.optional(),
  /** These are the limits of the chat that this one is a copy of. */
  timeLimits: z.array(z.strictObject({ until: z.number(), back: mode.exclude(["plan"]) })).optional(),
  /** The session had recorded this mode before a terminal opened it. */
  recorded: mode.optional(),
  /** The chat keeps these flags of the UI's command line, as well as those that it has. */
  flags: z.array(z.string()).optional(),
  /** The person has agreed to lose the flags that the chat has. */
  dropFlags: z.boolean().optional(),
  /** The UI runs already. */
  running: z.boolean().optional(),
  /** This stops whatever the chat is doing. */
  now: z.boolean().optional(),
});

/**
 * Reports all that is known of a terminal session. It is sent whole, so it can be sent again, and to a host that has
 * missed the rest.
 */
export const TERMINAL_REPORT = z.strictObject({
  stay: z.uuid(),
  chat: name,
  process: identity.nullable(),
  /** Whether the UI tells of its turns, requests and mode. */
  observed: z.boolean(),
  busy: z.boolean(),
  unsent: z.enum(["paste", "unknown"]).optional(),
  /** This is what all the turns of this process have cost. */
  costUsd: z.number().min(0).optional(),
  /** These are in the order that the UI has had them. */
  sessions: z.array(name),
  /** These five are sent only if the UI has told of them since the last report. */
  mode: mode.optional(),
  model: name.optional(),
  effort: name.nullable().optional(),
  addedFolders: z.array(z.string().min(1).max(4096)).optional(),
  todos: z.array(z.strictObject({ text: z.string(), status: z.enum(["pending", "active", "done"]) })).optional(),
  requests: z.array(z.strictObject({ request, fingerprint: z.string() })),
  /** Requests that were answered in the terminal, with the answer where it is known. */
  settled: z.array(z.strictObject({ request, answer: z.custom<Answer>().optional() })),
  /**
   * The UI's process is gone. `recorded` is the mode that it last wrote down, which is `exact` if it did so as it left.
   */
  ended: z.strictObject({ recorded: mode.optional(), exact: z.boolean(), background: z.boolean() }).optional(),
});

export type TerminalOpening = z.infer<typeof TERMINAL_OPENING>;
export type TerminalReport = z.infer<typeof TERMINAL_REPORT>;

/** With `waitsFor`, the terminal has not got the chat, and that is why. Otherwise it gets `settings`. */
export type TerminalOpened = {
  chat: Chat;
  waitsFor?: string;
  settings?: ChatSettings;
  variables?: Record<string, string>;
};

/**
 * `chat` is `null` once the terminal session is over, and `wasTaken` if that came before this report. `answers` are by
 * request.
 */
export type TerminalReply = { chat: Chat | null; wasTaken: boolean; answers: Record<string, Answer> };
