import { z } from "zod";
import type { Chat, Deleted, DeletionPreview, Moved } from "./chat.ts";
import { DURATION_HELP, LONGEST_LIMIT_SECONDS } from "./duration.ts";
import type { SlashCommand } from "./host.ts";
import type { ContextBreakdown, McpServer } from "./inspection.ts";
import type { CommandOutput } from "./item.ts";
import { chat, count, key, method, name, path } from "./method.ts";
import { MODES } from "./mode.ts";
import { attachments, message, mode, paths } from "./params.ts";
import type { ProjectRules } from "./project.ts";
import { attempts } from "./race-methods.ts";
import { BUDGET_LIMITS, CHECK_CHOICE } from "./unattended-methods.ts";

const level = mode.pipe(z.enum(MODES).exclude(["plan"], "A plan is approved into ask, edits, sandbox, auto or full."));

const title = z.string().trim().min(1, "The title is empty.").max(200);

const answer = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("allow"),
    remember: z.literal([true, false, "project"]).optional(),
    mode: level.optional(),
    plan: message.optional(),
  }),
  z.strictObject({ type: z.literal("deny"), message: message.optional() }),
  z.strictObject({ type: z.literal("choose"), choices: z.array(z.array(message)) }),
]);

export const CREATE_CHAT = method<Chat>("create")({
  key,
  cwd: path.optional(),
  agent: name.optional(),
  mode: mode.optional(),
  model: name.optional(),
  effort: name.optional(),
  /** Only a person can name one. Otherwise it is that of `like`, or the project's. */
  account: name.optional(),
  /** Takes its folder, agent, model and mode from this chat, where they are not named. */
  like: chat.optional(),
  trust: z.boolean().optional(),
  /** Accepts these texts of the project's commands, unless the chat can't be made. */
  accept: z.record(z.string(), z.string()).optional(),
  /** Only a person can name these. */
  extraFolders: z.array(path).max(100).optional(),
  /** In a new worktree and branch of that folder's repository. */
  worktree: z.boolean().optional(),
  /** The worktree's new branch starts from this branch, tag or commit. */
  base: name.optional(),
  /** The worktree checks out this branch, which is made unless it exists. */
  branch: name.optional(),
  /** The worktree checks out this pull request. */
  pr: z
    .int()
    .positive()
    .max(2 ** 31 - 1)
    .optional(),
  title: title.optional(),
  /** Reins runs this check after each turn. An agent's shell can't choose one. */
  check: CHECK_CHOICE.optional(),
  budget: BUDGET_LIMITS.optional(),
  /** The project keeps the agent, model, effort, worktree and base that are named here for its next New chat. */
  remember: z.boolean().optional(),
  prompt: message.optional(),
  attachments,
});

/** These methods create a chat, steer its agent, and put it away. */
export const CHAT_METHODS = {
  /** Each of the `attempts` gets a chat and a worktree, all with one `race`. The first of them is returned. */
  "chat/create": method<Chat>("create")({ ...CREATE_CHAT.params.shape, attempts: attempts.optional() }),
  /** Without `request`, the only open one. */
  "chat/answer": method<Chat>("answer")({ key, chat, request: name.optional(), answer }),
  /** These two return once the change is in force. While a terminal drives, a mode becomes its `pendingMode`. */
  "chat/setMode": method<Chat>("drive")({
    chat,
    mode,
    /** After this long, the chat returns to its earlier level. */
    seconds: z.number().min(1, DURATION_HELP).max(LONGEST_LIMIT_SECONDS, DURATION_HELP).optional(),
  }),
  "chat/configure": method<Chat>("drive")({
    chat,
    model: name.optional(),
    effort: name.nullable().optional(),
    option: z.strictObject({ id: name, value: name }).optional(),
  }),
  /** Returns once the turn has ended. With `pauseQueue`, what is queued waits for `queue/resume`. */
  "chat/interrupt": method<Chat>("drive")({
    chat,
    pauseQueue: z.boolean().optional(),
    /** Also stops the chats that its agent has started, at any depth, and pauses their queues. */
    children: z.boolean().optional(),
  }),
  /** Takes back one of the chat's `rules`. Returns once the agent has dropped it, or has been ended. */
  "rule/revoke": method<Chat>("drive")({ chat, rule: message }),
  /** These two are about the project that the folder `path` lies in. */
  "project/rules": method<ProjectRules>("read")({ path }),
  "project/revokeRule": method<ProjectRules>("answer")({ path, rule: message }),
  /** These two return once the change is in force. A relative path starts at the chat's folder. */
  "chat/addFolder": method<Chat>("person")({ chat, path }),
  "chat/removeFolder": method<Chat>("drive")({ chat, path }),

  /** These ask the chat's agent, and start it if the chat sleeps. */
  "chat/context": method<ContextBreakdown>("answer")({ chat }),
  "mcp/list": method<McpServer[]>("answer")({ chat }),
  "mcp/prompts": method<SlashCommand[]>("answer")({ chat }),
  "mcp/reconnect": method<McpServer[]>("answer")({ chat, server: name }),
  "mcp/switch": method<McpServer[]>("person")({ chat, server: name, on: z.boolean() }),

  /** The output is `null` until the agent has any for the command, and once the command has ended. */
  "task/output": method<{ output: CommandOutput | null; canBackground: boolean }>("read")({ chat, item: name }),
  "task/background": method<null>("drive")({ chat, item: name }),
  /** Asks the agent to end one of the chat's background `tasks`. */
  "task/stop": method<Chat>("drive")({ chat, task: name }),

  /** Ends the agent's process now. Refused while a turn, a request or background work needs it. */
  "chat/sleep": method<Chat>("drive")({ chat }),
  "chat/rename": method<Chat>("drive")({ chat, title }),
  /** Points a chat at its folder's new place. If the old one is gone, its other chats come along, unless `alone`. */
  "chat/move": method<Moved>("person")({ chat, path, alone: z.boolean().optional() }),
  /** Archiving stops the turn and ends the process. A new message brings the chat back. */
  "chat/archive": method<Chat>("drive")({
    chat,
    archived: z.boolean(),
    /** The ignored files of its worktree that a person has agreed to lose. */
    deleteIgnored: paths.optional(),
  }),
  /** `seen` is the `updatedAt` that was on screen, so that what has happened since stays unread. */
  "chat/markRead": method<null>("answer")({ chat, seen: count }),
  "chat/mark": method<Chat>("answer")({ chat, pinned: z.boolean().optional(), unread: z.boolean().optional() }),
  /** `keptWorktree` tells a person where the chat's worktree is and why, if it had to stay. */
  "chat/delete": method<Deleted>("person")({ chat, keepTranscript: z.boolean().optional() }),
  "chat/previewDeletion": method<DeletionPreview>("person")({ chat }),
  "chat/declineMode": method<Chat>("drive")({ chat }),
};
