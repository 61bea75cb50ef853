import type { Attachment } from "./attachment.ts";
import type { Mode } from "./mode.ts";

export const SCHEDULE_LIMITS = {
  schedules: 100,
  /** A schedule remembers this many of its runs. */
  runs: 20,
  /** A chat can have this many later messages and wake-ups together. */
  later: 50,
  aheadMs: 366 * 86_400_000,
} as const;

/** A chat gets this prompt at the time `at`. `text` is its start, and all of it unless `clipped`. */
export type LaterPrompt = {
  id: string;
  text: string;
  clipped?: boolean;
  attachments?: Attachment[];
  at: number;
  /** The agent has set it for itself, in the tool call `call`. */
  wakeUp?: { call: string; reason?: string; isSingle?: boolean };
  /** It comes again by this expression, in the host's time zone, up to the time `until`. */
  repeats?: { cron: string; until: number };
};

/** A run is one time at which a schedule was due, or was run by hand. */
export type ScheduleRun = {
  at: number;
  /** A run is skipped while the chat of the last one works or waits for a person. */
  outcome: "started" | "skipped" | "failed";
  chat?: string;
  /** Says why it did not start. */
  reason?: string;
  /** It was due at this earlier time, when the machine was off or no host ran. */
  lateFrom?: number;
  byHand?: boolean;
  /** It stands for this many in a row that came to the same. */
  times?: number;
};

export type Schedule = {
  id: string;
  cron: string;
  timeZone: string;
  prompt: string;
  title?: string;
  cwd: string;
  agent: string;
  mode: Mode;
  worktree: boolean;
  paused: boolean;
  /** This is `null` while it is paused, or if the expression has no more times. */
  next: number | null;
  /** These are the next few times, starting with `next`. */
  upcoming: number[];
  lastChat: string | null;
  /** The newest comes first. */
  runs: ScheduleRun[];
};

export function localTimeZone(): string {
  return Intl.DateTimeFormat().resolvedOptions().timeZone;
}

/** Describes a moment in the reader's time zone, with no more of its date than is needed. */
export function describeMoment(at: number, now = Date.now()): string {
  const date = new Date(at);
  const time = date.toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });
  const days = Math.round((new Date(at).setHours(12, 0, 0, 0) - new Date(now).setHours(12, 0, 0, 0)) / 86_400_000);
  const year = date.getFullYear() === new Date(now).getFullYear() ? undefined : "numeric";
  const day =
    ["yesterday", "today", "tomorrow"][days + 1] ??
    date.toLocaleDateString([], { weekday: "short", month: "short", day: "numeric", year });
  return `${day} at ${time}`;
}

/** Describes what came of a run. */
export function describeRun({ outcome, reason, lateFrom, byHand, times }: ScheduleRun): string {
  const often = times ? ` ${times} times` : "";
  if (outcome !== "started") return `${outcome === "skipped" ? "Skipped" : "Could not start"}${often}. ${reason}`;
  if (lateFrom) return `Started late: it was due ${describeMoment(lateFrom)}`;
  return byHand ? "Started by hand" : "Started";
}
