import type { Attachment } from "../../protocol/attachment.ts";
import type { Chat, QueuedPrompt } from "../../protocol/chat.ts";
import type { ModeCause } from "../../protocol/item.ts";
import type { Mode, TimeLimit } from "../../protocol/mode.ts";
import type { Actor, Answered, Request } from "../../protocol/request.ts";
import type { TerminalOpening, TerminalReport } from "../../protocol/terminal.ts";

/** All that the journal keeps of a chat beside its timeline. Never changed in place. */
export type ChatState = Omit<Chat, "status" | "requests" | "queue" | "driver" | "terminal" | "agentPid"> & {
  requests: OpenRequest[];
  queue: Queued[];
  turn: Turn | null;
  run: Run | null;
  /** Never together with a `run` or a `turn`. */
  terminal: TerminalSession | null;
  /** The prompt that Retry would send, and whether the agent has seen it. */
  retry: { promptId: string; sent: boolean } | null;
  /** Agent sessions that `/clear` or a rewind has replaced, newest first. They hold the older turns. */
  earlierSessions: string[];
  /** How far the agent's transcript has been compared with the timeline. Only the agent can read it. */
  transcriptCursor: string | null;
  /** It was forked from another agent, so a new agent session is given the timeline as context. */
  carriesOver?: boolean;
  /** Its history is being changed, so no turn may begin. */
  held: boolean;
  /** The request of the last plan, unless that was approved. */
  unapprovedPlan?: string;
};

export type NewPrompt = { id: string; text: string; by: Actor; attachments?: Attachment[] };

export type Queued = QueuedPrompt & { by: Actor };

export type OpenRequest = { request: Request; fingerprint: string };

type Turn = {
  id: string;
  /**
   * `sent` is journaled before the prompt leaves, so an `unsent` one has certainly not run.
   * A `parked` turn lost its process while it waited for a person, and goes on once its requests are answered.
   */
  phase: "unsent" | "sent" | "stopping" | "parked";
  /** False for a turn that the agent began by itself. Otherwise `id` is the prompt's. */
  prompted: boolean;
  /** The mode that it began in, if its process takes a later one only with the next prompt. */
  staysIn?: Mode;
  /** Answers given while it was parked, which wait for the agent to make those calls again. */
  owed?: OwedAnswer[];
};

export type OwedAnswer = { fingerprint: string; title: string; outcome: Answered };

/** One agent process. Its events carry its id, so that a dead one's are dropped. */
export type Run = {
  id: string;
  pid: number | null;
  /** The mode that the agent last reported; `null` until it is ready. */
  reported: Mode | null;
  change: PendingChange | null;
  /** The host is finding its way back to the process, so `reported` may be out of date. */
  attaching: boolean;
  /** Launched with something that has since changed, so the next turn gets a new process. */
  outdated: boolean;
  /** The last prompt and those steered after it. A host may die before one leaves, so the next one checks. */
  sent?: { id: string; steered: boolean }[];
  /** The offset in its output up to which its cost has been counted. */
  countedTo?: number;
  /** A limit that has run out. It counts for as long as the process reports a wider mode. */
  overdue?: TimeLimit;
};

/** A mode that the agent has been told and has not confirmed. No prompt is sent meanwhile. */
type PendingChange = {
  id: string;
  mode: Mode;
  /** Present for a widening, which is journaled only once it is confirmed. */
  widening?: Choice;
};

/** Why the mode changes, and for how long. */
export type Choice = { cause: ModeCause; by?: Actor; timeLimits?: TimeLimit[] };

/** One process of an agent's terminal UI, which drives the chat in the host's place. */
export type TerminalSession = Pick<TerminalOpening, "stay" | "wrapper"> &
  Pick<TerminalReport, "process" | "observed" | "busy"> & {
    /** The agent session that it has open, and how many it has had. */
    session: string | null;
    sessionCount: number;
    /** A queued prompt asks it to leave too, for as long as it is queued. */
    leave: "idle" | "now" | null;
    pending: (Choice & { mode: Mode }) | null;
  };

export function publicChat(state: ChatState): Chat {
  const {
    turn,
    retry,
    earlierSessions,
    transcriptCursor,
    carriesOver,
    held,
    run,
    requests,
    queue,
    terminal,
    unapprovedPlan,
    ...shared
  } = state;
  return {
    ...shared,
    status: statusOf(state),
    requests: requests.map((open) => open.request),
    queue: queue.map(({ by: _by, ...prompt }) => prompt),
    driver: terminal ? "terminal" : "host",
    terminal: terminal && {
      leaving: terminal.leave ?? (queue.length ? "idle" : null),
      pendingMode: terminal.pending?.mode ?? null,
      pendingLimits: terminal.pending?.timeLimits,
      observed: terminal.observed,
    },
    agentPid: run?.pid ?? null,
  };
}

/** A steered prompt has not been taken in. The agent will run it even after Stop, and the next agent if that one ends. */
export function isSteering(state: ChatState): boolean {
  return state.queue.some((queued) => queued.steering);
}

function statusOf(state: ChatState): Chat["status"] {
  if (state.requests.length) return "waiting";
  if (state.turn || state.held || isSteering(state)) return "running";
  if (state.terminal && (state.terminal.busy || state.queue.length)) return "running";
  return state.failure ? "failed" : "idle";
}
