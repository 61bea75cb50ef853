import type { Actor } from "./request.ts";

export const JOB_LABELS = {
  setup: "Set-up",
  teardown: "Teardown",
  check: "Check",
  dev: "Dev server",
  own: "Command",
} as const;

export type JobKind = keyof typeof JOB_LABELS;

/** `exitCode` is `null` for a job that was ended, or could not start. Only the latter has a `problem`. */
export type JobExit = { exitCode: number | null; problem?: string; at: number };

/** This is one piece of a job's log. Offsets count bytes from the start of all its output. */
export type JobOutput = {
  /** The text may hold ANSI colours. */
  text: string;
  /** The log is bounded, and has dropped what lay between the offset that was asked for and this text. */
  skipped: boolean;
  next: number;
  /** This is set once the job has ended and nothing follows this piece. */
  exit: JobExit | null;
};

/** A timeline row says this of its job. The row's `detail` is the end of the output, once there is an end. */
export type JobSummary = {
  id: string;
  kind: JobKind;
  /** A dev server has this name. */
  name?: string;
  command: string;
  status: "running" | "done" | "failed" | "interrupted";
  /** A job that nobody started by hand has no `by`. */
  by?: Actor;
  acceptedBy?: Actor;
  sandboxed?: boolean;
};
