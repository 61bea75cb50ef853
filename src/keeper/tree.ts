import { setTimeout as delay } from "node:timers/promises";
import { type Identity, type ProcessRow, processTable, signalIfAlive } from "../system/process-table.ts";

/** These find a run's processes, for whoever has to end them. */
export type RunIdentifiers = { marker: string; leader?: Identity };

export const GRACE_MS = 2_000;
const FIRST_PAUSE_MS = 10;
const OPEN_FILES = 16;

/**
 * Asks every process of the run to end, and kills those that do not.
 * `family` is the pid of a leader that exited this instant, and so can't yet belong to anything else.
 */
export async function endTree({ marker, leader }: RunIdentifiers, family?: number): Promise<void> {
  const findMembers = memberFinder(marker, leader);
  let members = await findMembers(family);
  for (const signal of ["SIGTERM", "SIGKILL"] as const) {
    const signalled = new Set<string>();
    const deadline = Date.now() + GRACE_MS;
    for (let pause = FIRST_PAUSE_MS; members.length && Date.now() < deadline; pause *= 1.5) {
      for (const member of members) {
        if (!signalled.has(keyOf(member))) signalIfAlive(member, signal);
        signalled.add(keyOf(member));
      }
      await delay(Math.min(pause, deadline - Date.now()));
      members = await findMembers();
    }
  }
}

/** Lists the run's living processes. It remembers them, because ending a parent cuts the line to its children. */
function memberFinder(marker: string, leader: Identity | undefined): (family?: number) => Promise<ProcessRow[]> {
  const known = new Set(leader ? [keyOf(leader)] : []);
  const markers = new Map<string, string | undefined>();
  return async (family) => {
    const table = processTable().filter(({ pid }) => pid !== process.pid);
    const unread = table.filter((row) => !markers.has(keyOf(row)));
    while (unread.length) {
      const batch = unread.splice(0, OPEN_FILES);
      await Promise.all(batch.map(async (row) => markers.set(keyOf(row), await row.marker())));
    }
    // Another marker is another keeper's run, or a host or keeper itself. The search does not pass through those.
    const candidates = table.filter((row) => (markers.get(keyOf(row)) ?? marker) === marker);

    const members = new Map<number, ProcessRow>();
    const belongs = (row: ProcessRow) =>
      known.has(keyOf(row)) ||
      markers.get(keyOf(row)) === marker ||
      members.has(row.parent) ||
      members.has(row.family) ||
      row.family === family;
    for (let size = -1; size !== members.size; ) {
      size = members.size;
      for (const row of candidates.filter(belongs)) members.set(row.pid, row);
    }
    for (const row of members.values()) known.add(keyOf(row));
    return [...members.values()];
  };
}

function keyOf({ pid, start }: Identity): string {
  return `${pid} ${start}`;
}
