import { dependencies } from "../../../package.json";
import type { Fields } from "../fields.ts";
import type { GrantsState } from "./grants.ts";
import type { Detour } from "./mode-control.ts";
import type { TranscriptMark } from "./saved-steps.ts";
import type { TranslatorState } from "./translate/translator.ts";
import type { TurnsState } from "./translate/turns.ts";

/** Raise it when a checkpoint's shape or the set of hooks changes: a process from before is then ended and resumed. */
const VERSION = 4;
/** The control protocol between the SDK and its Claude Code is private, and may change with any version. */
export const SDK_VERSION = dependencies["@anthropic-ai/claude-agent-sdk"];
/** A checkpoint that names no SDK was written by the first release, which had this one. */
const FIRST_SDK_VERSION = "0.3.358";

/** Records what a process was launched with, which holds for its life whatever the settings files say later. */
export type Setup = {
  trusted: boolean;
  /** The folder has nothing to trust, so the model is given its instructions though its settings are not loaded. */
  isPlain: boolean;
  /** The settings turn command hooks off, so the host judges each call itself. */
  guardsInHost: boolean;
  /** A policy allows a whole tool and voids the ask rules that would override that, so Plan is guarded throughout. */
  guardsPlan?: boolean;
  /** Every call waits for the rules to be applied. A resumed turn begins before they are. */
  awaitsRules: boolean;
  /** The process takes its first settings from a request. The first release put them on the command line. */
  settingsInRequest?: boolean;
  /** It has the hook that announces calls. The first release gave that only with `guardsInHost`. */
  announces?: boolean;
};

/** Holds all that a new host needs to go on reading from one byte of a process's output. The keeper holds it. */
export type Checkpoint = {
  setup: Setup;
  /** The process was last told to use this model. */
  model: string | null;
  /** Its messages last named this session, which may not have a transcript yet. */
  session: string | null;
  lastStep?: TranscriptMark;
  grants: GrantsState;
  detour?: Detour;
  translator: TranslatorState;
  turns: TurnsState;
  unanswered: Fields[];
  /** It was launched to resume a turn, and so has one more hook. */
  isGated: boolean;
};

export function writeCheckpoint(checkpoint: Checkpoint): string {
  return JSON.stringify({ version: VERSION, sdk: SDK_VERSION, checkpoint });
}

/** Throws for a process that this host can't safely drive. It is then ended, and the chat resumes in a new one. */
export function readCheckpoint(note: string | null | undefined): Checkpoint {
  const saved: { version?: number; sdk?: string; checkpoint: Checkpoint } = JSON.parse(note || "{}");
  if (saved.version !== VERSION) throw new Error("Another version of Reins started it.");
  const { sdk = FIRST_SDK_VERSION } = saved;
  if (sdk !== SDK_VERSION) throw new Error(`Agent SDK ${sdk} started it, and this host has ${SDK_VERSION}.`);
  return saved.checkpoint;
}
