import { renameSync, rmSync, writeFileSync } from "node:fs";
import type { DatabaseSyncInstance } from "@photostructure/sqlite";
import { messageOf, Refusal } from "../protocol/refusal.ts";
import { isCorruption } from "./faults.ts";

export class NewerFormat extends Refusal {
  constructor(file: string, version: number, known: number) {
    const formats = `format ${version}; this one reads up to ${known}`;
    super("unavailable", `A newer Reins wrote the journal ${file} (${formats}). It is untouched. Upgrade Reins.`);
  }
}

/** Returns the journal's format, and throws if that is newer than `known`. */
export function formatVersion(sqlite: DatabaseSyncInstance, file: string, known: number): number {
  const version: number = sqlite.prepare("PRAGMA user_version").get().user_version;
  if (version > known) throw new NewerFormat(file, version, known);
  return version;
}

export function backupOf(file: string, version: number): string {
  return `${file}.format-${version}.backup`;
}

/** Copies the journal before it leaves format `version`. The copy has its final name only once it is whole. */
export function backUp(sqlite: DatabaseSyncInstance, file: string, version: number): void {
  const backup = backupOf(file, version);
  const partial = `${backup}.partial`;
  try {
    writeFileSync(partial, "", { mode: 0o600 });
    sqlite.exec("PRAGMA synchronous = FULL");
    sqlite.prepare("VACUUM INTO ?").run(partial);
    renameSync(partial, backup);
  } catch (error) {
    rmSync(partial, { force: true });
    if (isCorruption(error)) throw error;
    throw new Refusal(
      "unavailable",
      `The journal was not upgraded, because its backup ${backup} could not be written: ${messageOf(error)}. ` +
        "Make room for a copy of the journal, then start again.",
    );
  }
}
