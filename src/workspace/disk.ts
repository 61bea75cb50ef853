import { createHash } from "node:crypto";
import { accessSync, constants, lstatSync, readdirSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { readFile, readlink } from "node:fs/promises";
import { MODES, type Times, type Version } from "../core/attribution.ts";
import { CHANGE_LIMITS } from "../protocol/changes.ts";
import { onDisk, parentsOf, shown } from "./git.ts";

type Content = { bytes: Buffer; version: NonNullable<Version> };

/** One look at a folder, which follows no link. Synchronous, as that is several times faster for many files. */
export class Disk {
  readonly #folder: string;
  readonly #parents = new Map<string, Stats | undefined>();
  readonly #names = new Map<string, Set<string>>();

  constructor(folder: string) {
    this.#folder = folder;
  }

  stat(path: string): Stats | undefined {
    return this.obstacle(path) ? undefined : this.#lstat(path);
  }

  /** Takes a folder's path with its final slash. Unlike `stat`, it spares the search for links on the way. */
  statFolder(folder: string): Stats | undefined {
    const stats = this.#lstat(folder.slice(0, -1));
    return stats?.isDirectory() ? stats : undefined;
  }

  /** Whether each folder on the way lists the name in just this spelling. A disk that ignores case finds others too. */
  hasExactly(path: string): boolean {
    return [...parentsOf(path), path].every((each) => {
      const slash = each.lastIndexOf("/");
      const folder = each.slice(0, slash + 1);
      if (!this.#names.has(folder)) this.#names.set(folder, new Set(this.list(folder)));
      return this.#names.get(folder)?.has(each.slice(slash + 1));
    });
  }

  /** A file or a link that stands where this path needs a folder. */
  obstacle(path: string): string | undefined {
    return parentsOf(path).find((parent) => {
      if (!this.#parents.has(parent)) this.#parents.set(parent, this.#lstat(parent));
      return this.#parents.get(parent)?.isDirectory() === false;
    });
  }

  /** Tells whether each file and each empty folder at or under the path passes. */
  everyLeaf(path: string, passes: (path: string) => boolean): boolean {
    const names = this.#lstat(path)?.isDirectory() ? readdirSync(onDisk(this.#folder, path), "latin1") : [];
    return names.length ? names.every((name) => this.everyLeaf(`${path}/${name}`, passes)) : passes(path);
  }

  /** A file or a link that can be kept, and the version that it is. */
  async read(path: string, stats: Stats): Promise<Content> {
    const file = onDisk(this.#folder, path);
    return withVersion(await (stats.isSymbolicLink() ? readlink(file, "buffer") : readFile(file)), stats);
  }

  readNow(path: string, stats: Stats): Content {
    const file = onDisk(this.#folder, path);
    return withVersion(stats.isSymbolicLink() ? readlinkSync(file, "buffer") : readFileSync(file), stats);
  }

  canKeep(path: string, stats: Stats): boolean {
    if (stats.isSymbolicLink()) return true;
    try {
      accessSync(onDisk(this.#folder, path), constants.R_OK);
      return stats.isFile() && stats.size <= CHANGE_LIMITS.fileBytes;
    } catch {
      return false;
    }
  }

  list(folder: string): string[] {
    try {
      return readdirSync(onDisk(this.#folder, folder), "latin1");
    } catch {
      return [];
    }
  }

  #lstat(path: string): Stats | undefined {
    try {
      return lstatSync(onDisk(this.#folder, path), { throwIfNoEntry: false });
    } catch {
      return undefined;
    }
  }
}

export function timesOf(disk: Disk, path: string): Times {
  const stats = disk.stat(path);
  if (stats) return { changedAt: past(stats.ctimeMs), bornAt: past(stats.birthtimeMs) };
  const folder = ["", ...parentsOf(path)].map((each) => disk.stat(each)).findLast(Boolean);
  return { changedAt: 0, bornAt: 0, goneBy: past(folder?.ctimeMs) };
}

/** A time in the future is from another machine's clock. */
export function past(time = 0): number {
  return Math.floor(time) <= Date.now() ? Math.floor(time) : 0;
}

function withVersion(bytes: Buffer, stats: Stats): Content {
  const mode = stats.isSymbolicLink() ? MODES.link : stats.mode & 0o100 ? MODES.executable : MODES.file;
  return { bytes, version: { id: blobId(bytes), mode, permissions: privatePermissions(stats) } };
}

export function blobId(bytes: Buffer): string {
  return createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}

/** Gives the same text for names that a disk which ignores case and Unicode form takes for one. */
export function folded(path: string): string {
  return shown(path).normalize().toLowerCase();
}

/** Differs once the file has been written to or replaced. */
export function stampOf(stats: Stats | undefined): string {
  return stats && !stats.isDirectory() ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : "";
}

/** Stands for a file whose bytes are not kept, and changes when they do. */
export function standIn(stats: Stats): NonNullable<Version> {
  return { mode: MODES.notKept, id: createHash("sha1").update(`${stats.size} ${stats.mtimeMs}`).digest("hex") };
}

/** Git knows only whether a file is executable, and one that others could not read must not come back readable. */
export function privatePermissions(stats: Stats): number | undefined {
  return stats.isFile() && !(stats.mode & 0o004) ? stats.mode & 0o777 : undefined;
}
