import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { isLockedOutsideRuns } from "../../../system/process-table.ts";

/** Returns a session's rollout files, oldest first. Going back in its UI starts another, with a rising suffix. */
export async function rolloutFiles(codexHome: string, id: string): Promise<string[]> {
  const suffix = (file: string) => file.slice(file.lastIndexOf(id));
  return (await filesOf(join(codexHome, "sessions"), id))
    .filter((file) => file.endsWith(".jsonl"))
    .sort((a, b) => (suffix(a) < suffix(b) ? -1 : 1));
}

/** A file that Codex has archived or compressed still counts. */
export async function isTranscriptGone(codexHome: string, id: string): Promise<boolean> {
  const folders = ["sessions", "archived_sessions"].map((folder) => filesOf(join(codexHome, folder), id));
  return (await Promise.all(folders)).flat().length === 0;
}

/**
 * Tells whether a Codex that is no run of Reins's has the session open. Each locks a file, which a kill leaves behind.
 * Where this misses one, Codex itself refuses the second writer.
 */
export function isLockedElsewhere(codexHome: string, id: string): boolean {
  const file = join("thread-writer-locks", `${id}.lock`);
  return existsSync(join(codexHome, file)) && isLockedOutsideRuns(file);
}

async function filesOf(folder: string, id: string): Promise<string[]> {
  const names = await readdir(folder, { recursive: true }).catch((error) =>
    error.code === "ENOENT" ? [] : Promise.reject(error),
  );
  return names.filter((name) => name.includes(`-${id}`)).map((name) => join(folder, name));
}
