import type { DataPaths } from "../../client/paths.ts";
import { tryLock } from "../../journal/database.ts";
import { Keeper } from "../../keeper/client.ts";

export function keeperOf(paths: DataPaths, program: string): Keeper {
  return new Keeper({ socket: paths.keeper, recordFolder: paths.runs, program });
}

/** Ends the agents that a dead host left. Any that a host has claimed meanwhile are left alone. */
export async function endKeptAgents(paths: DataPaths, program: string): Promise<void> {
  const unlock = tryLock(paths.lock);
  if (unlock) await keeperOf(paths, program).endAllExcept([]).finally(unlock);
}
