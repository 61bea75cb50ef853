import { DatabaseSync, type DatabaseSyncInstance } from "@photostructure/sqlite";
import { messageOf } from "../protocol/refusal.ts";
import { DAMAGE_REMEDY, isCorruption, isDiskFault, isLocked } from "./faults.ts";
import { formatVersion, NewerFormat } from "./format.ts";
import { MIGRATIONS } from "./migrations.ts";

type Problem = { message: string; fix: string };

/**
 * Returns what is wrong with the journal, if anything. It changes nothing, and blocks while it reads the whole file.
 */
export function checkJournal(file: string): Problem | undefined {
  const damaged = (detail: string) => ({ message: `${file} is damaged: ${detail}`, fix: DAMAGE_REMEDY });
  let sqlite: DatabaseSyncInstance | undefined;
  try {
    sqlite = new DatabaseSync(file, { readOnly: true, timeout: 1_000 });
    formatVersion(sqlite, file, MIGRATIONS.length);
    const verdict: string = sqlite.prepare("PRAGMA integrity_check(1)").get().integrity_check;
    return verdict === "ok" ? undefined : damaged(verdict.replace(/^\*.*\n/, ""));
  } catch (error) {
    if (isCorruption(error)) return damaged(messageOf(error));
    if (error instanceof NewerFormat) return { message: `A newer Reins wrote ${file}.`, fix: "Upgrade Reins." };
    return { message: `${file} could not be checked: ${messageOf(error)}`, fix: remedy(error) };
  } finally {
    sqlite?.close();
  }
}

function remedy(error: unknown): string {
  if (isLocked(error)) return "A host that started on a full disk keeps it to itself. Make room, then `reins restart`.";
  return isDiskFault(error) ? "Free some space on its disk." : "Make sure that it is a file that you can read.";
}
