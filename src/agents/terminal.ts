import type { DatedItem } from "../protocol/item.ts";
import type { Mode, TimeLimit } from "../protocol/mode.ts";
import type { Answer } from "../protocol/request.ts";
import type { TerminalReport } from "../protocol/terminal.ts";
import type { Environment, RunSettings, SessionRef } from "./agent.ts";

/** An agent's own terminal UI. */
export interface AgentTerminal {
  /** Where the agent keeps its sessions in this environment. */
  readonly store: string;
  /** The `reins` command that runs the UI calls this. `changed` is called when `TerminalUi.observer` has news. */
  prepare(launch: TerminalLaunch, changed: () => void): Promise<TerminalUi>;
  /** This is set for a UI that takes a person's flags. A chat keeps them as its `terminalArgs`. */
  readonly flags?: {
    /** Adds the flags of a new command line to those that a chat has. */
    merge(kept: string[], given: string[]): string[];
    /** Names the restrictions of `own` that `other` lacks, and the grants that only `other` has, without their values. */
    compare(own: string[], other: string[]): { lacks: string[]; grants: string[] };
  };
  /** The host calls this. Without it, the chat catches up when the UI has ended. */
  follow?(session: SessionRef, cursor: string | null): Promise<TranscriptTail>;
}

/**
 * `args` are as the person typed them. Those that a chat does not keep, such as a prompt, count if `isFirst`.
 * `draft` is what
 * the last process held unsent.
 */
export type TerminalLaunch = RunSettings & { args: string[]; isFirst: boolean; draft: string };

export type TerminalUi = {
  command: string;
  args: string[];
  env: Environment;
  /** Without one, the UI keeps the chat until it exits or a person insists. */
  observer?: TerminalObserver;
  /** Stands in for an observer: once the UI has ended, it gives the mode that it was left in, if it records that. */
  lastMode?(): Promise<Mode | undefined>;
};

export type TerminalNews = Omit<TerminalReport, "stay" | "chat" | "process" | "ended">;

/**
 * A session of another conversation. `mode` and `timeLimits` are for a copy, and `recorded` is from before the UI
 * opened it.
 */
export type Departure = { session: string; mode?: Mode; timeLimits?: TimeLimit[]; recorded?: Mode };

export type Alignment = { pendingMode: Mode | null; rules: string[]; timeLimits: TimeLimit[] };

export interface TerminalObserver {
  /** The UI's folder, which is known once it has a session. */
  readonly cwd: string;
  /** Set once the person has left this chat for another conversation. */
  readonly departure: Departure | undefined;
  /** What was typed and not sent. It is current after `beforeEnd`. */
  readonly draft: string;
  started(pid: number): void;
  /** What is told only once, such as a mode or a settled request, comes again until `delivered` is called. */
  news(): TerminalNews & { delivered(): void };
  answer(requestId: string, answer: Answer): void;
  /**
   * Takes the chat's current state. A pending mode is applied when the UI allows it, and a narrower one is guarded till then.
   * So is a time limit that has run out, and a rule that is gone, with no further word from the host.
   */
  align(chat: Alignment): void;
  /** Reins is about to end the UI. */
  beforeEnd(): Promise<void>;
  /** This is called after the UI's process has gone. It was `killed` if it had no chance to tidy up. */
  finish(killed: boolean): Promise<NonNullable<TerminalReport["ended"]>>;
}

export interface TranscriptTail {
  /**
   * The items that were written since the last call, where one may come again further on in its life. `jumped` comes
   * before the first, and when the conversation has gone back to an earlier point.
   * Throws `TranscriptGone` while there is no transcript.
   */
  read(): AsyncIterable<DatedItem | "jumped">;
  /** Returns the title that the agent has given the session, as far as the transcript has been read. */
  title?(): string | undefined;
}
