import type { Mode, TimeLimit } from "../../protocol/mode.ts";
import type { Answered } from "../../protocol/request.ts";
import type { TerminalOpening, TerminalReport } from "../../protocol/terminal.ts";
import type { ChatState, Choice } from "./state.ts";

/** A chat has exactly one owner, which alone may write to its agent session. See docs/internals/architecture.md. */
export type Owner =
  /** Between two steps, only a parked turn waits here. */
  | { kind: "asleep"; turn?: Turn }
  /** The host's reports carry `id`, so that those of a cancelled preparation are dropped. */
  | { kind: "preparing"; id: string; step: PrepareStep; next: NextOwner }
  /** While `attaching`, a host is finding its way back to the process, so `run.reported` may be out of date. */
  | { kind: "agent"; phase: "starting" | "attaching" | "ready"; run: Run; turn?: Turn }
  | TerminalOwner
  | MaintenanceOwner;

type TerminalOwner = { kind: "terminal"; session: TerminalSession };
type MaintenanceOwner = { kind: "maintenance"; id: string; job: MaintenanceJob };

/** The owner that a preparation leads to. */
export type NextOwner = { kind: "agent"; turn: Turn } | TerminalOwner | MaintenanceOwner;

export type PrepareStep = "setup" | "workspace" | "catchUp";

/** A job needs the chat to itself, with no process running. */
export type MaintenanceJob = "rewind" | "import" | "move" | "merge" | "discard" | "account";

export type Turn = {
  /** Reins has denied this many of a reviewer's requests. */
  denials?: number;
  id: string;
  /**
   * `sent` is journaled before the prompt leaves, so an `unsent` one has certainly not run.
   * A `parked` turn lost its process while it waited for a person, and goes on once its requests are answered.
   */
  phase: "unsent" | "sent" | "stopping" | "parked";
  /** This is false for a turn that the agent began by itself. Otherwise `id` is the prompt's. */
  prompted: boolean;
  /** The agent was sent this prompt before, to no effect, so it is first taken out of the agent session. */
  again?: boolean;
  /** This is the mode that the turn began in, if its process takes a later one only with the next prompt. */
  staysIn?: Mode;
  /** These answers were given while the turn was parked, and wait for the agent to make those calls again. */
  owed?: OwedAnswer[];
};

export type OwedAnswer = { fingerprint: string; title: string; outcome: Answered };

/** A run is one agent process. Its events carry its id, so that a dead one's are dropped. */
export type Run = {
  id: string;
  pid: number | null;
  /** This is the mode that the agent last reported, and until it is ready the one that it was launched in. */
  reported: Mode;
  change: PendingChange | null;
  /** The process differs from the launch spec, so the next turn gets a new one. */
  outdated: boolean;
  /** The agent left its launch folder while this process ran, and was not resumed elsewhere. */
  leftLaunchFolder?: boolean;
  /** A host may die before the last prompt or those steered after it have left, so the next host checks them. */
  sent?: { id: string; steered: boolean }[];
  /** A background subagent has ended, and the turn in which the agent hears of that is still to come. */
  reportDue?: boolean;
  /** The run's cost has been counted up to this offset in its output. */
  countedTo?: number;
  /** These are the last tool calls that changed the agent's wake-ups. */
  wakeUpCalls?: string[];
  /** A limit that has run out counts for as long as the process reports a wider mode. */
  overdue?: TimeLimit;
};

/** The agent has been told this mode and has not confirmed it. No prompt is sent meanwhile. */
type PendingChange = {
  id: string;
  mode: Mode;
  /** A widening is journaled only once it is confirmed. */
  widening?: Choice;
};

/** A terminal session is one process of an agent's terminal UI, which drives the chat in the host's place. */
export type TerminalSession = Pick<TerminalOpening, "wrapper"> &
  Pick<TerminalReport, "process" | "observed" | "busy" | "unsent" | "costUsd"> & {
    id: string;
    /** The UI has this agent session open, and has had `sessionCount` of them. */
    session: string | null;
    sessionCount: number;
    /** The chat had these flags before, and gets them back if the UI refuses to start with the new ones. */
    earlierArgs?: string[];
    /** A queued prompt also asks the UI to leave, for as long as it is queued. */
    leave: "idle" | "now" | null;
    pending: (Choice & { mode: Mode }) | null;
  };

type Owned = Pick<ChatState, "owner">;

export function turnOf({ owner }: Owned): Turn | undefined {
  const holder = owner.kind === "preparing" ? owner.next : owner;
  return holder.kind === "asleep" || holder.kind === "agent" ? holder.turn : undefined;
}

export function runOf({ owner }: Owned): Run | undefined {
  return owner.kind === "agent" ? owner.run : undefined;
}

/** Returns the run once its process has reported a mode, and so takes commands. */
export function startedRunOf({ owner }: Owned): Run | undefined {
  return owner.kind === "agent" && owner.phase !== "starting" ? owner.run : undefined;
}

export function terminalOf({ owner }: Owned): TerminalSession | undefined {
  return owner.kind === "terminal" ? owner.session : undefined;
}
