import { setImmediate as letOthersRun } from "node:timers/promises";
import type { Times } from "../core/attribution.ts";
import { Disk, timesOf } from "./disk.ts";

/** The coarsest file systems round their times by this much. */
const COARSEST_MS = 2_000;
/** This many names are looked at in one go, which takes about a millisecond. */
const AT_ONCE = 250;

/** A file was seen to have come or gone since the last snapshot, by that order of the steady clock. */
export type Sighting = { isThere: boolean; order: number; times: Times };

/**
 * Notices which files have come and gone since the last snapshot, from the times of their folders. A command that
 * replaces such a file, or writes beside one that is gone, would wipe out the time that shows it was not its doing.
 */
export class FolderListings {
  readonly #cwd: string;
  /** The recorded files of each folder. A folder's path is empty or ends in a slash. */
  readonly #folders = new Map([["", new Set<string>()]]);
  readonly #sightings = new Map<string, Sighting>();

  constructor(cwd: string) {
    this.#cwd = cwd;
  }

  record(path: string, isThere: boolean): void {
    const files = this.#filesOf(folderOf(path));
    if (isThere) files.add(path);
    else files.delete(path);
  }

  /** Looks into the folders that have changed `since`. The first are done before it returns, so it need not be awaited. */
  async check(since: number): Promise<void> {
    const disk = new Disk(this.#cwd);
    let looked = 0;
    const note = (path: string, isThere: boolean) => {
      if (!this.#sightings.has(path))
        this.#sightings.set(path, { isThere, order: performance.now(), times: timesOf(disk, path) });
    };
    for (const [folder, files] of this.#folders) {
      if (++looked % AT_ONCE === 0) await letOthersRun();
      const stats = disk.statFolder(folder);
      if (stats && stats.ctimeMs < since - COARSEST_MS) continue;
      if (!stats && !files.size) this.#folders.delete(folder);
      const paths = new Set(stats ? disk.list(folder).flatMap((name) => (name === ".git" ? [] : folder + name)) : []);
      for (const path of new Set([...paths, ...files])) {
        if (paths.has(path) === files.has(path) || this.#folders.has(`${path}/`)) continue;
        if (++looked % AT_ONCE === 0) await letOthersRun();
        const found = disk.stat(path);
        if (found?.isDirectory()) this.#filesOf(`${path}/`);
        else note(path, !!found);
      }
    }
  }

  /** Returns all that was seen, and forgets what a snapshot that began at `order` has too. */
  handOver(order: number): ReadonlyMap<string, Sighting> {
    const all = new Map(this.#sightings);
    for (const [path, sighting] of all) if (sighting.order < order) this.#sightings.delete(path);
    return all;
  }

  #filesOf(folder: string): Set<string> {
    const files = this.#folders.get(folder);
    if (files) return files;
    if (folder) this.#filesOf(folderOf(folder.slice(0, -1)));
    const none = new Set<string>();
    this.#folders.set(folder, none);
    return none;
  }
}

function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}
