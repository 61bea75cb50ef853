import type { Attachment } from "./attachment.ts";
import type { Worktree } from "./changes.ts";
import type { AgentOption } from "./host.ts";
import type { Item } from "./item.ts";
import type { Level, Mode, TimeLimit } from "./mode.ts";
import type { Project } from "./project.ts";
import type { Attempt } from "./race.ts";
import type { Request } from "./request.ts";
import type { LaterPrompt } from "./schedule.ts";
import type { STATUSES } from "./status.ts";
import type { AutoCheck, Budget } from "./unattended.ts";

export type Todo = { text: string; status: "pending" | "active" | "done" };

/** Work that goes on after its turn: a background command or subagent. */
export type Task = { id: string; title: string; kind: "command" | "subagent" | "other"; itemId?: string };

export type Usage = { costUsd: number; contextTokens?: number; contextLimit?: number };

/** A window limits a subscription's usage over some time. `used` is a share, from 0 to 1. */
export type UsageWindow = { name: string; used: number; resetsAt?: number };

/** A subscription pays for the chat, so its cost is not billed. `extraUsage` is billed, past the windows. */
export type Subscription = { windows: UsageWindow[]; extraUsage?: boolean };

export type RateLimit = { status: "warning" | "reached"; resetsAt?: number };

export type Failure = {
  /** `transcript`: the agent's record is gone, and a retry goes on from the journal. `elsewhere`: a terminal has the session open. */
  cause:
    | "credentials"
    | "rate-limit"
    | "outage"
    | "folder"
    | "setup"
    | "check"
    | "budget"
    | "mode"
    | "transcript"
    | "elsewhere"
    | "interrupted"
    | "agent";
  message: string;
  /** The end of the agent's standard error, for instance. */
  detail?: string;
  /** The cause passes by itself, and the agent keeps what it was asked, so it can be told to continue. */
  resumable?: boolean;
};

/** `text` is the start of the prompt, and all of it unless `clipped`. */
export type QueuedPrompt = {
  id: string;
  text: string;
  clipped?: boolean;
  attachments?: Attachment[];
  /** Handed to the running turn, which has not taken it in yet. */
  steering?: boolean;
  /** Someone is editing it, so it does not start before this time. */
  heldUntil?: number;
  /** Stop has paused it, so it does not start until a person resumes the queue. Newer prompts go past it. */
  paused?: boolean;
};

/** Returns the first prompt that will run without a person resuming the queue. */
export function nextQueued<Prompt extends QueuedPrompt>(queue: Prompt[]): Prompt | undefined {
  return queue.find(({ paused }) => !paused);
}

/** A hold on a queued prompt ends after this long, unless the editor renews it. */
export const QUEUE_HOLD_MS = 10 * 60_000;

export type TerminalState = {
  /** It has been asked to hand the chat over: when it is idle, or at once. */
  leaving: "idle" | "now" | null;
  /** Chosen elsewhere, and not yet in force. */
  pendingMode: Mode | null;
  pendingLimits?: TimeLimit[];
  /** Without this, its requests and its mode do not show elsewhere. */
  observed: boolean;
  /** Handing over would lose a folded `paste` in its prompt box, so it waits. An `unknown` box can't be read. */
  unsent?: "paste" | "unknown";
};

export const UNSENT_WARNINGS = {
  paste: "Taking over loses an unsent paste in its prompt box.",
  unknown: "Anything typed there and not sent is lost when it hands over.",
};

export type PinnedPlan = { request: string; title: string };

/** The small state of a chat, which every client holds whole. */
export type Chat = {
  id: string;
  title: string;
  agent: string;
  cwd: string;
  /** The worktree that Reins made, if `cwd` lies in one. */
  worktree?: Worktree;
  /** The agent has moved from this place into `cwd` by itself. Its processes still start here, with this folder's trust. */
  launchedIn?: { cwd: string; worktree?: Worktree };
  agentSessionId: string | null;
  mode: Mode;
  /** The same as `mode`, except in Plan: there, the level that approving a plan preselects. */
  level: Level;
  /** Those of `level`, soonest first. */
  timeLimits: TimeLimit[] | undefined;
  /** The last plan that was approved. The request's item has its text. */
  approvedPlan?: PinnedPlan;
  status: (typeof STATUSES)[number];
  /** It is `running` only because of background subagents or its check, so a prompt would start at once. */
  onlySubagents?: boolean;
  /** It is `running` only because it waits for a usage limit's reset or an outage's end, and goes on at this time. */
  resumesAt: number | null;
  /** This says which of the two it waits for. */
  stalledBy?: Failure["cause"];
  /** It is `running` only because it waits for a free slot. The chat with the lowest ticket starts first. */
  slotTicket?: number;
  driver: "host" | "terminal";
  /** While a terminal drives. `mode` is then the one that it last told of. */
  terminal: TerminalState | null;
  /** The open ones, oldest first. */
  requests: Request[];
  queue: QueuedPrompt[];
  /** These later messages and wake-ups are pending, soonest first. */
  later?: LaterPrompt[];
  /** `null` is the agent's own default. */
  model: string | null;
  effort: string | null;
  /** This names one of the agent's accounts. Without it, the agent has the host's own environment. */
  account?: string;
  /** As the agent last had them, since they depend on the model. Until it has any, those of `agent/details` apply. */
  options?: AgentOption[];
  /** What "Allow for this chat" has added. */
  rules: string[];
  /** These are the project's rules as the agent last got them. A chat has none until it first wakes. */
  project?: Project;
  /** The agent may work in these folders as it does in `cwd`. */
  extraFolders?: string[];
  todos: Todo[];
  tasks: Task[];
  usage: Usage;
  autoCheck?: AutoCheck;
  budget?: Budget;
  rateLimit: RateLimit | null;
  /** This is as the agent last reported it, and absent unless it uses a subscription. */
  subscription?: Subscription;
  /** This is what the chat last heard of the accounts that it has left, by name. */
  earlierSubscriptions?: Record<string, Subscription>;
  failure: Failure | null;
  /** The folder's agent configuration files that the last launch left out, because the folder is not trusted. */
  skippedConfig: string[];
  /** `null` while the chat sleeps. */
  agentPid: number | null;
  archived: boolean;
  /** A turn has finished or failed since a person last had the chat on screen. */
  unread: boolean;
  pinned?: boolean;
  /** This is the gist of the reply to the last prompt, as one line of plain text. It is empty until there is one. */
  summary: string;
  /** This is the call that the running turn has made since it last spoke. */
  step?: string;
  /** The agent of that chat started this one. */
  parent: string | null;
  /** The attempts at one task share this id. */
  race?: string;
  attempt?: Attempt;
  /** It gives a second opinion on the work of that chat, and can never write. */
  reviews?: string;
  forkedFrom: { chat: string; title: string } | null;
  /** The wider level that an imported session had recorded. The chat offers it until its mode next changes. */
  offeredMode: Level | null;
  createdAt: number;
  /** When a prompt, a request or the end of a turn last happened. */
  updatedAt: number;
};

/** `others` are the chats that shared the old folder. One that stayed behind has the reason as `refused`. */
export type Moved = { chat: Chat; others: { id: string; title: string; refused?: string }[] };

/** A run of the timeline, oldest first, and whether more lies before it. */
export type Page = { items: Item[]; hasOlder: boolean };

/** What a subscriber to one chat receives. `seq` counts the chat's commits. */
export type ChatEvent =
  | ({ type: "reset"; seq: number; chat: Chat } & Page)
  | { type: "commit"; seq: number; chat?: Chat; items: Item[] }
  /** Live only. `offset` is the length of the item's text before this piece. */
  | { type: "text"; itemId: string; offset: number; text: string }
  /** These two name the position that they adjoin, since the reader may have moved on. */
  | ({ type: "older"; before: number } & Page)
  | { type: "newer"; after: number; items: Item[]; hasNewer: boolean }
  /** Takes the place of the items held. */
  | ({ type: "window"; hasNewer: boolean } & Page)
  | { type: "deleted" };

/** What a subscriber to the list of chats receives. */
export type ListEvent =
  | { type: "reset"; chats: Chat[]; isPartial?: boolean }
  | { type: "chat"; chat: Chat }
  | { type: "deleted"; id: string };

/** An agent session that was started outside Reins. `chat` continues it, if one does. */
export type OutsideSession = {
  id: string;
  agent: string;
  cwd: string;
  title: string;
  updatedAt: number;
  /** Open in a terminal now, so it can only be forked. */
  live: boolean;
  /** Its agent does not tell whether it is open, so an import copies it. */
  forkOnly: boolean;
  chat?: string;
};

/** `snippet` is the text before the match, the match, and the text after it. */
export type SearchHit = {
  chat: string;
  title: string;
  item: string;
  kind: Item["kind"];
  position: number;
  at: number;
  snippet: [string, string, string];
};

/** Each of `keptCopies` is a sentence on where the conversation stays after its chat has gone. */
export type DeletionPreview = { deletesTranscript: boolean; keptCopies?: string[] };

export type Deleted = { keptWorktree?: string; keptCopies?: string[] };
