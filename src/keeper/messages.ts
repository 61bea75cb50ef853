import type { Identity } from "../system/process-table.ts";
import type { Exit, SpawnCommand } from "./process.ts";
import type { StandInRule } from "./stand-in.ts";

/** A keeper outlives an upgrade. Raise this with any change to the messages below, but for one that it may ignore. */
export const KEEPER_VERSION = 2;

/** The keeper sends this first on every connection. Its shape and its framing are the same in all versions. */
type Greeting = { type: "greeting"; version: number; keeper?: Identity };

/** The keeper gets these as its first command-line argument. */
export type KeeperSettings = {
  socket: string;
  recordFolder: string;
  /** A run is kept this long with no host attached. */
  abandonMs: number;
  /** An attached host has this long to lift a run's deadline, once that has come. */
  graceMs: number;
  /** With no host, the agent's output is not read beyond this much. */
  bufferBytes: number;
  /** An attached host may leave this much unacknowledged. Beyond it, the run no longer survives that host. */
  attachedBufferBytes: number;
};

/** Standard output goes on from byte `offset`. What comes before `liveFrom` was produced before this attachment. */
export type Resumption = { offset: number; note: string | null; liveFrom: number };

export type HeldRun = { runId: string; marker: string };

/** A connection serves one of these. After `spawn` or `attach`, raw bytes on it are the process's input and output. */
export type FirstMessage =
  | { type: "list" }
  | { type: "end"; marker: string }
  | { type: "spawn"; runId: string; marker: string; command: SpawnCommand }
  | { type: "attach"; runId: string };

export type ToKeeper =
  | FirstMessage
  | { type: "acknowledge"; offset: number; note: string }
  | { type: "closeInput" }
  | { type: "standIn"; rule: StandInRule }
  | { type: "endAt"; at: number | null };

export type ToHost =
  | Greeting
  | { type: "held"; runs: HeldRun[]; ending: string[] }
  | { type: "ended" }
  | { type: "attached"; marker: string; pid: number | null; resumption: Resumption }
  | { type: "exited"; exit: Exit }
  | { type: "replaced" };
