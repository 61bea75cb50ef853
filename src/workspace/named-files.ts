import { type Change, isSame, ONE_WRITE_MS, type Times, type Version } from "../core/attribution.ts";
import { Disk, standIn, timesOf } from "./disk.ts";
import type { Moment, Snapshot } from "./snapshots.ts";
import type { Store } from "./store.ts";

/** What is known about a change besides its versions. `calls` are all that ran since the file was last seen. */
export type Circumstances<Call> = { calls: Call[]; times: Times; since: number; switchedBranch: boolean };

type Look<Call> = Moment & { version: Version; bytes?: Buffer; times: Times; calls: Call[] };

/** `told` is the last look that a snapshot has reported, and `looks` are those since. */
type Followed<Call> = { told?: Look<Call>; looks: Look<Call>[] };

/**
 * Reads the few files that a call names, just before it and just after, so that it need not wait for a snapshot.
 * What was read stays in memory until the next snapshot, which says whether git ignores the file.
 */
export class NamedFiles<Call> {
  readonly #cwd: string;
  readonly #files = new Map<string, Followed<Call>>();

  constructor(cwd: string) {
    this.#cwd = cwd;
  }

  /** `callsSince` lists the calls that were not over at that order. */
  look(paths: string[], head: string, callsSince: (order: number) => Call[]): void {
    const disk = new Disk(this.#cwd);
    for (const path of paths) {
      const file = this.#files.get(path) ?? { looks: [] };
      this.#files.set(path, file);
      const calls = callsSince((file.looks.at(-1) ?? file.told)?.order ?? 0);
      const moment = { at: Date.now(), order: performance.now(), head };
      file.looks.push({ ...moment, ...read(disk, path), times: timesOf(disk, path), calls });
    }
  }

  /**
   * Splits a snapshot's changes to these files into the steps from one look to the next, and stores the versions in
   * between. The snapshot's own sight of a file counts only if it began after the last look, as their order is not known.
   */
  async split(snapshot: Snapshot, store: Store, callsSince: (order: number) => Call[]) {
    const steps = new Map<Change, Circumstances<Call>>();
    const changes = snapshot.changes.filter(({ path }) => !this.#files.has(path));
    const surfaced = new Set(snapshot.changes.flatMap(({ path, doubt }) => (doubt ? path : [])));
    const unstored = new Map<string, Buffer>();
    for (const [path, file] of this.#files) {
      const { before, after } = snapshot.versionsOf(path);
      const last = file.looks.at(-1) ?? file.told;
      const isOver = !last || last.order < snapshot.began.order;
      if (isOver) this.#files.delete(path);
      if (!last || !(before || after || file.told)) continue;

      const first = file.told ?? { ...snapshot.previous, version: before };
      const chain: Look<Call>[] = file.looks.splice(0);
      file.told = last;
      if (isOver && after !== undefined) {
        chain.push({ ...snapshot.began, version: after, times: snapshot.timesOf(path), calls: callsSince(last.order) });
      }
      let from: Moment & Pick<Look<Call>, "version" | "bytes"> = first;
      for (const to of chain) {
        if (!isSame(from.version, to.version)) {
          const isOlder = to.times.bornAt > 0 && to.times.bornAt < from.at - ONE_WRITE_MS;
          const wasOutOfSight = surfaced.has(path) && (from.order === snapshot.previous.order || !to.bytes);
          const doubt = !from.version && (isOlder || wasOutOfSight) ? "existed" : undefined;
          const circumstances = { calls: to.calls, times: to.times, since: from.at };
          steps.set(
            { path, before: from.version, after: to.version, doubt },
            { ...circumstances, switchedBranch: from.head !== to.head },
          );
          for (const { version, bytes } of [from, to]) {
            if (version && bytes && version.id !== before?.id && version.id !== after?.id)
              unstored.set(version.id, bytes);
          }
        }
        from = to;
      }
    }
    for (const bytes of unstored.values()) await store.write(bytes);
    return { changes: [...changes, ...steps.keys()], steps };
  }
}

function read(disk: Disk, path: string): { version: Version; bytes?: Buffer } {
  const stats = disk.stat(path);
  if (!stats || !(stats.isFile() || stats.isSymbolicLink())) return { version: null };
  try {
    return disk.canKeep(path, stats) ? disk.readNow(path, stats) : { version: standIn(stats) };
  } catch {
    // It went away in this very moment.
    return { version: null };
  }
}
