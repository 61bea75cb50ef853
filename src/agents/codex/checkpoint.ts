import type { RequestsState } from "./open-requests.ts";
import type { SettingsState } from "./thread-settings.ts";
import type { TranslatorState } from "./translate/translator.ts";
import type { TurnsState } from "./turns.ts";

/** Raise it when a checkpoint's shape changes: a process from before is then ended, and its thread resumed. */
const VERSION = 1;

/** Holds all that a new host needs to go on reading from one byte of a process's output. The keeper holds it. */
export type Checkpoint = {
  threadId: string;
  settings: SettingsState;
  turns: TurnsState;
  requests: RequestsState;
  translator: TranslatorState;
};

export function writeCheckpoint(checkpoint: Checkpoint): string {
  return JSON.stringify({ appServer: VERSION, checkpoint });
}

/** Throws for a process that this host can't safely drive. */
export function readCheckpoint(note: string | null): Checkpoint {
  const saved: { appServer?: number; checkpoint: Checkpoint } = JSON.parse(note || "{}");
  if (saved.appServer !== VERSION) throw new Error("Another version of Reins started it.");
  return saved.checkpoint;
}
