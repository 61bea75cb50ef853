import type { Attachment } from "../../protocol/attachment.ts";
import type { Chat, QueuedPrompt } from "../../protocol/chat.ts";
import type { ChatSettings } from "../../protocol/chat-settings.ts";
import type { ModeCause } from "../../protocol/item.ts";
import type { TimeLimit } from "../../protocol/mode.ts";
import type { Actor, Request } from "../../protocol/request.ts";
import { activityOf, statusOf } from "./activity.ts";
import type { Ancestor } from "./ancestors.ts";
import type { AutoCheckState } from "./auto-check.ts";
import type { BudgetState } from "./budget.ts";
import type { Later } from "./later.ts";
import type { LimitWait } from "./limit-wait.ts";
import { type Owner, runOf, terminalOf } from "./owner.ts";
import { hasLimits } from "./shared-budget.ts";
import type { TitleSource } from "./title.ts";

/** Every device gets these fields as they are stored. A field that is not listed stays on the host. */
const PUBLIC_FIELDS = [
  "id",
  "title",
  "agent",
  "cwd",
  "worktree",
  "launchedIn",
  "agentSessionId",
  "mode",
  "level",
  "timeLimits",
  "approvedPlan",
  "rules",
  "project",
  "todos",
  "tasks",
  "usage",
  "rateLimit",
  "subscription",
  "earlierSubscriptions",
  "failure",
  "skippedConfig",
  "archived",
  "unread",
  "pinned",
  "summary",
  "step",
  "parent",
  "race",
  "attempt",
  "reviews",
  "slotTicket",
  "forkedFrom",
  "offeredMode",
  "createdAt",
  "updatedAt",
] as const satisfies (keyof Chat)[];

type PublicState = Pick<Chat, (typeof PUBLIC_FIELDS)[number]>;

/** The state is all that the journal keeps of a chat beside its timeline. It is never changed in place. */
export type ChatState = PublicState & {
  owner: Owner;
  titleSource?: TitleSource;
  settings: ChatSettings;
  /** The folder was trusted when the last process was prepared. */
  trusted: boolean;
  /** The last process was prepared with these variables of its worktree. */
  variables?: Record<string, string>;
  requests: OpenRequest[];
  queue: Queued[];
  later?: Later[];
  /** Retry would send this prompt, which the agent has seen if it was `sent`. */
  retry: { promptId: string; sent: boolean } | null;
  /** The parent comes first. One that has been deleted stays listed. */
  ancestors?: Ancestor[];
  limitWait?: LimitWait;
  autoCheck?: AutoCheckState;
  budget?: BudgetState;
  /** `/clear` or a rewind has replaced these agent sessions, newest first. They hold the older turns. */
  earlierSessions: string[];
  /** The chat has moved from these folders, newest first. Its older items name paths in them. */
  earlierFolders?: string[];
  /** The agent's transcript has been compared with the timeline this far. Only the agent can read the cursor. */
  transcriptCursor: string | null;
  /** No agent session holds the chat's start, so a new session is given the timeline as context. */
  carriesOver?: boolean;
  /** This is the request of the last plan, unless that was approved. */
  unapprovedPlan?: string;
};

export type NewPrompt = { id: string; text: string; by: Actor; attachments?: Attachment[] };

export type Queued = QueuedPrompt & { by: Actor };

export type OpenRequest = { request: Request; fingerprint: string };

/** A choice says why the mode changes, and for how long. */
export type Choice = { cause: ModeCause; by?: Actor; timeLimits?: TimeLimit[] };

export function publicChat(state: ChatState): Chat {
  const { model, effort, options, extraFolders, account } = state.settings;
  const terminal = terminalOf(state);
  const { autoCheck: check, budget } = state;
  return {
    ...(Object.fromEntries(PUBLIC_FIELDS.map((field) => [field, state[field]])) as PublicState),
    model,
    effort,
    options,
    extraFolders,
    account,
    status: statusOf(state),
    resumesAt: state.limitWait?.until ?? null,
    ...(state.limitWait?.until && { stalledBy: state.limitWait.failure.cause }),
    ...(activityOf(state)?.unfinished && { onlySubagents: true }),
    autoCheck: check && { command: check.command, rounds: check.rounds, round: check.round, state: check.state },
    budget:
      budget && hasLimits(budget)
        ? {
            usd: budget.usd,
            seconds: budget.seconds,
            workedMs: budget.workedMs,
            workingSince: budget.workingSince,
          }
        : undefined,
    requests: state.requests.map((open) => open.request),
    queue: state.queue.map(({ by: _by, ...prompt }) => prompt),
    later: state.later?.map(({ by: _by, ...prompt }) => prompt),
    driver: terminal ? "terminal" : "host",
    terminal: terminal
      ? {
          leaving: terminal.leave ?? (state.queue.length ? "idle" : null),
          pendingMode: terminal.pending?.mode ?? null,
          pendingLimits: terminal.pending?.timeLimits,
          observed: terminal.observed,
          unsent: terminal.unsent,
        }
      : null,
    agentPid: runOf(state)?.pid ?? null,
  };
}
