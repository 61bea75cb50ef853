import { z } from "zod";
import { ROLES } from "./access.ts";
import { ACCOUNT_METHODS } from "./account-methods.ts";
import { TOO_MANY_ATTACHMENTS } from "./attachment.ts";
import { BRANCH_METHODS } from "./branch-methods.ts";
import type {
  ChangedTurn,
  Changes,
  DiffSummary,
  FilePatch,
  FileText,
  FileView,
  UndoPlan,
  WorktreeState,
} from "./changes.ts";
import type {
  Chat,
  ChatEvent,
  Deleted,
  DeletionPreview,
  ListEvent,
  Moved,
  OutsideSession,
  Page,
  SearchHit,
} from "./chat.ts";
import { COMMAND_METHODS } from "./command-methods.ts";
import type { CommitPreview, CommitResult } from "./commit.ts";
import { DEV_SERVER_METHODS } from "./dev-server-methods.ts";
import type { Device } from "./device.ts";
import { DURATION_HELP, LONGEST_LIMIT_SECONDS } from "./duration.ts";
import { FILE_METHODS } from "./file-methods.ts";
import type { AgentDetails, AgentInfo, Check, FolderInfo, FolderListing, HostInfo, SlashCommand } from "./host.ts";
import type { ContextBreakdown, McpServer } from "./inspection.ts";
import type { CommandOutput } from "./item.ts";
import type { LedgerPage } from "./ledger.ts";
import { LIMITS, promptProblem } from "./limits.ts";
import { chat, count, key, type Method, method, name, path, stream } from "./method.ts";
import { MODES, parseMode, unknownModeMessage } from "./mode.ts";
import type { PictureInfo } from "./picture.ts";
import { PREVIEW_METHODS } from "./preview-methods.ts";
import type { ProjectRules } from "./project.ts";
import type { StartingPoints } from "./project-start.ts";
import { PULL_REQUEST_METHODS } from "./pull-request-methods.ts";
import { attempts, RACE_METHODS } from "./race-methods.ts";
import { REACH_METHODS } from "./reach-methods.ts";
import { commitMessage, REVIEW_METHODS } from "./review-methods.ts";
import { scheduleMethods } from "./schedule-methods.ts";
import { SHELL_METHODS } from "./shell-methods.ts";
import { STATUSES } from "./status.ts";
import { TERMINAL_OPENING, TERMINAL_REPORT, type TerminalOpened, type TerminalReply } from "./terminal.ts";
import { BUDGET_LIMITS, CHECK_CHOICE, UNATTENDED_METHODS } from "./unattended-methods.ts";

const mode = name.transform((text, context) => {
  const parsed = parseMode(text);
  if (!parsed) context.addIssue(unknownModeMessage(text));
  return parsed ?? z.NEVER;
});

const level = mode.pipe(z.enum(MODES).exclude(["plan"], "A plan is approved into ask, edits, sandbox, auto or full."));

const message = z.string().superRefine((text, context) => {
  const problem = promptProblem(text);
  if (problem) context.addIssue(problem);
});

/** Chosen by the client, and the name of a folder on the host. */
const attachment = z.string().regex(/^[a-z0-9-]{16,64}$/, "That is not an attachment's id.");
const attachments = z.array(attachment).max(LIMITS.attachments, TOO_MANY_ATTACHMENTS).optional();

const port = z.int().min(1, "A port is a number from 1 to 65535.").max(65_535);

const title = z.string().trim().min(1, "The title is empty.").max(200);

const role = z.enum(ROLES, `Use one of these roles: ${ROLES.join(", ")}.`);

const deviceName = z
  .string()
  .trim()
  .regex(/^[^\p{Cc}\p{Bidi_Control}]{1,100}$/u, "A device's name is one line of 1 to 100 characters.");

const base64url = z.base64url().min(1).max(128);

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

const paths = z.array(path.regex(/^[^\0]*$/)).max(10_000);

/** `pick` names flagged files that go too, or `pickAll` all of them. `skip` names files that stay. */
const undoSelection = { pick: paths.optional(), pickAll: z.boolean().optional(), skip: paths.optional() };

/** `turn` is a prompt, or any item of its turn; without it, the last turn. */
const reversal = { chat, turn: name.optional(), redo: z.boolean().optional(), ...undoSelection };

const CREATE_CHAT = method<Chat>("create")({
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

/** Everything that a client can ask of the host, through either listener. `access.ts` says who may. */
export const METHODS = {
  ...ACCOUNT_METHODS,
  ...UNATTENDED_METHODS,
  ...COMMAND_METHODS,
  ...DEV_SERVER_METHODS,
  ...FILE_METHODS,
  ...PULL_REQUEST_METHODS,
  ...PREVIEW_METHODS,
  ...BRANCH_METHODS,
  ...RACE_METHODS,
  ...REACH_METHODS,
  ...REVIEW_METHODS,
  ...SHELL_METHODS,
  ...scheduleMethods(CREATE_CHAT.params),
  /** This comes first on every connection. An agent's shell sends `agent`, or `insideChat` on the stable wire. */
  "host/hello": method<HostInfo>("read")({
    wire: count,
    agent: z.strictObject({ token: name.optional() }).optional(),
    insideChat: name.optional(),
  }),
  /** The time by the host's clock. */
  "host/ping": method<number>("read")({}),
  "host/check": method<Check[]>("read")({}),
  /** Answers first, then exits. */
  "host/stop": method<null>("person")({ keepAgents: z.boolean().optional() }),
  /** The link is for another device, through Tailscale or the relay, unless it is for a browser `here`. */
  "host/pair": method<{ link: string }>("person")({ here: z.boolean().optional(), role: role.optional() }),
  /** Says whether a new device could reach the host now, and what has become of a link from `host/pair`. */
  "pairing/status": method<Pick<HostInfo, "relay" | "tailscale"> & { link?: "open" | "used" | "expired" }>("person")({
    link: z.string().max(4096).optional(),
  }),
  /** Starts the `invalidate` notifications on this connection. */
  "invalidation/subscribe": method<null>("read")({}),

  /** In the order in which they were paired. */
  "device/list": method<Device[]>("person")({}),
  /** In these two, `device` is an id, the start of one, or a name. Both cut that device's connections. */
  "device/update": method<Device>("person")({ device: name, name: deviceName.optional(), role: role.optional() }),
  "device/revoke": method<Device>("person")({ device: name }),
  /** Revokes the caller. */
  "device/leave": method<null>("own")({}),
  /** The whole id of the chat that this connection has on screen. To be repeated, as `SHOWING` says. */
  "device/showing": method<null>("own")({ chat: chat.nullable() }),

  /** Takes the place of the caller's earlier subscription. */
  "push/subscribe": method<null>("own")({
    endpoint: z.string().max(2048),
    keys: z.strictObject({ p256dh: base64url, auth: base64url }),
    vapid: z.strictObject({ publicKey: base64url, privateKey: base64url }),
  }),
  "push/unsubscribe": method<null>("own")({}),
  /** Returns once the push service has taken a notification for the caller. */
  "push/test": method<null>("own")({}),

  /** Without a key, all settings. A setting that is not set gives its default. */
  "config/get": method<unknown>("read")({ key: name.optional() }),
  "config/set": method<unknown>("person")({ key: name, value: z.string().max(4096) }),

  "agent/list": method<AgentInfo[]>("read")({}),
  /** Starts the agent briefly the first time, and again while it has a problem. */
  "agent/details": method<AgentDetails>("read")({ agent: name, account: name.optional() }),
  /** With those of the folder `path`, if it is trusted. Starts the agent briefly. */
  "agent/commands": method<SlashCommand[]>("read")({ agent: name, path: path.optional() }),

  /** Without a path, the home folder. */
  "folder/list": method<FolderListing>("read")({ path: path.optional() }),
  /** The best fuzzy matches among the paths that are not ignored, relative to `path`. */
  "folder/files": method<string[]>("read")({ path, query: z.string().max(256) }),
  "folder/inspect": method<FolderInfo>("read")({ path, agent: name, account: name.optional() }),
  /** Chats in that folder pick up its configuration from their next turn. */
  "folder/trust": method<null>("person")({ path }),

  /** Most recently updated first. Archived chats are left out unless `all`. */
  /** `cwd` takes in the folders below it, and the worktrees that were made from them. */
  "chat/list": method<Chat[]>("read")({
    all: z.boolean().optional(),
    status: z.array(z.enum(STATUSES)).optional(),
    cwd: path.optional(),
  }),
  /** Sends `list/event` notifications, starting with a reset. Archived chats are included. With `headOnly`, the reset may be partial. */
  "list/subscribe": method<null>("read")({ headOnly: z.boolean().optional() }),

  /** Each of the `attempts` gets a chat and a worktree, all with one `race`. The first of them is returned. */
  "chat/create": method<Chat>("create")({ ...CREATE_CHAT.params.shape, attempts: attempts.optional() }),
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

  /** Without `before`, the newest entries. */
  "chat/ledger": method<LedgerPage>("read")({ chat, before: count.optional() }),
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

  /** Asks the agent to end one of the chat's background `tasks`. */
  /** The output is `null` until the agent has any for the command, and once the command has ended. */
  "task/output": method<{ output: CommandOutput | null; canBackground: boolean }>("read")({ chat, item: name }),
  "task/background": method<null>("drive")({ chat, item: name }),
  "task/stop": method<Chat>("drive")({ chat, task: name }),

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

  /** Ends the agent's process now. Refused while a turn, a request or background work needs it. */
  "chat/sleep": method<Chat>("drive")({ chat }),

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
  /** The items that the rewind notice `item` stands for. */
  "chat/abandoned": method<Page>("read")({ chat, item: name, before: count.optional() }),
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

  /** The turns that changed files, oldest first. */
  "changes/turns": method<ChangedTurn[]>("read")({ chat }),
  /** Without `turn`, what stands of the whole chat's. */
  "changes/list": method<Changes>("read")({ chat, turn: name.optional() }),
  "changes/patch": method<FilePatch>("read")({ chat, turn: name.optional(), path, from: path.optional() }),
  "changes/diff": method<DiffSummary>("read")({ chat, turn: name.optional(), patches: z.boolean(), stream }),
  /** These two give a whole file and no diff, so they need the same role as `file/view`. */
  "changes/text": method<FileText>("answer")({ chat, turn: name.optional(), path }),
  "changes/picture": method<PictureInfo>("answer")({
    chat,
    turn: name.optional(),
    path,
    side: z.enum(["before", "after"]),
    offset: count,
    stream,
  }),
  /** With `onward`, of the later turns too, as a rewind undoes them. */
  "changes/preview": method<UndoPlan>("answer")({ ...reversal, onward: z.boolean().optional() }),
  /** Refused if `expect`, a preview's digest, no longer holds. */
  "changes/undo": method<UndoPlan>("answer")({ ...reversal, expect: name.optional() }),
  "changes/previewCommit": method<CommitPreview>("answer")({ chat, turn: name.optional() }),
  /** This is refused if `expect`, a preview's digest, no longer holds. */
  "changes/commit": method<CommitResult>("answer")({
    chat,
    turn: name.optional(),
    expect: name.optional(),
    message: commitMessage,
    paths: paths.min(1, "Choose the files to commit."),
  }),
  /** A file or folder in the chat's folder. Not for `watch`, as it reaches what no chat has shown, such as `.env`. */
  "file/view": method<FileView>("answer")({ chat, path: z.string().max(4096) }),
  "file/picture": method<PictureInfo>("answer")({ chat, path, offset: count, stream }),
  "project/startingPoints": method<StartingPoints>("read")({ path }),
  "worktree/inspect": method<WorktreeState | null>("read")({ chat }),

  /** This is refused as `forward/connect` would be, and touches no server. */
  "forward/check": method<null>("person")({ chat, port }),
  /** Joins the stream to a new TCP connection to that port, at the host's own 127.0.0.1 or else ::1. */
  "forward/connect": method<null>("person")({ port, stream }),

  /** Gives a chat to a terminal, once the host's own process for it has gone. */
  "terminal/open": method<TerminalOpened>("shell")(TERMINAL_OPENING.shape),
  /** Returns the flags that the chat has kept from a terminal UI, for a copy that the UI is about to make. */
  "terminal/flags": method<string[]>("shell")({ chat }),
  "terminal/report": method<TerminalReply>("shell")(TERMINAL_REPORT.shape),
  /** Ends the terminal UI that drives the chat, whatever it is doing. Returns once the host has the chat. */
  "chat/takeOver": method<Chat>("drive")({ chat }),

  /** Newest first. */
  "session/list": method<OutsideSession[]>("read")({ cwd: path.optional() }),
  /** `session` is an id or a unique prefix. If a chat continues it already, adds what is new. Reports `progress`. */
  "session/import": method<Chat>("create")({ key, session: name, fork: z.boolean().optional(), mode: mode.optional() }),

  /** Items that hold every word, anywhere and in any case. Newest first. */
  "item/search": method<SearchHit[]>("read")({
    text: z.string().max(1_000).regex(/\S/, "There is nothing to search for."),
    limit: count.min(1).max(200).default(50),
  }),
  /** The stream brings the whole item as JSON. */
  "item/read": method<null>("read")({ chat, item: name, stream }),
};

export type MethodName = keyof typeof METHODS;
export type Params<Name extends MethodName> = z.input<(typeof METHODS)[Name]["params"]>;
export type ParsedParams<Name extends MethodName> = z.output<(typeof METHODS)[Name]["params"]>;
export type Result<Name extends MethodName> =
  (typeof METHODS)[Name] extends Method<z.ZodType, infer Value> ? Value : never;

/** What the host sends unasked. */
export type Notifications = {
  "chat/event": { chat: string; event: ChatEvent };
  "list/event": ListEvent;
  /** What these methods answer has changed, so a client that shows one of their answers asks again. */
  invalidate: { methods: MethodName[]; folder?: string };
  /** How far this connection's long command with that key has come. */
  progress: { key: string; done: number; total: number };
};
