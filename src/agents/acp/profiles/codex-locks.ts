import { existsSync } from "node:fs";
import { join } from "node:path";
import { isLockedOutsideRuns } from "../../../keeper/process-table.ts";

/**
 * Tells whether a Codex that is no run of Reins's has the session open. Each locks a file, which a kill leaves behind.
 * Where this misses one, Codex itself refuses the second writer.
 */
export function isLockedElsewhere(codexHome: string, id: string): boolean {
  const file = join("thread-writer-locks", `${id}.lock`);
  return existsSync(join(codexHome, file)) && isLockedOutsideRuns(file);
}
