import { existsSync, readFileSync, type Stats } from "node:fs";
import { readFile, rename, writeFile } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { setImmediate as letOthersRun } from "node:timers/promises";
import { type Change, flagSurfaced, type Times, type Version } from "../core/attribution.ts";
import { CHANGE_LIMITS } from "../protocol/changes.ts";
import { Refusal } from "../protocol/refusal.ts";
import { orUndefined } from "../system/or-undefined.ts";
import { Disk, past, privatePermissions, standIn, timesOf } from "./disk.ts";
import { FolderListings, type Sighting } from "./folder-listings.ts";
import { asBytes, asInput, type Environment, records, shown } from "./git.ts";
import { mainCheckout } from "./main-checkout.ts";
import { isPlaceholder } from "./placeholders.ts";
import { Repository } from "./repository.ts";
import type { Store } from "./store.ts";

/** Git looks through a pack's earlier files for each one that it adds. */
const FILES_A_PACK = 5_000;
const FEWEST_FOR_A_PACK = 200;
/** Up to this many files are asked for by name, which fits any command line. */
const MOST_NAMED = 25;
const LISTING_BYTES = 64 * 2 ** 20;

/** When a file or a folder was looked at, and which branch was checked out then. `order` is by a steady clock. */
export type Moment = { at: number; order: number; head: string };

export type Snapshot = {
  changes: Change[];
  switchedBranch: boolean;
  began: Moment;
  previous: Moment;
  timesOf(path: string): Times;
  /** The files that were seen to have come or gone before this snapshot. */
  sightings: ReadonlyMap<string, Sighting>;
  /** A file in the last snapshot and in this one, until the next is taken. It has no `after` if it is there, but out of sight. */
  versionsOf(path: string): { before: Version; after?: Version };
};

type Found = Map<string, Stats | undefined>;

/** Follows one folder. The store's index is the latest snapshot, and each new one tells what has changed since. */
export class Snapshots {
  readonly #repository: Repository;
  readonly #store: Store;
  /** The data folder, if it lies in this one. */
  readonly #excluded: string;
  /** "MODE ID" by path. */
  #known = new Map<string, string>();
  readonly #listings: FolderListings;
  #permissions = new Map<string, number>();
  /** The last snapshot was lost, so the next one can't tell what has changed. */
  #isRebuilding = false;
  #last: Moment | undefined;

  private constructor(repository: Repository, store: Store, dataFolder: string) {
    this.#repository = repository;
    this.#store = store;
    this.#listings = new FolderListings(repository.cwd);
    this.#excluded = `${asBytes(relative(repository.cwd, dataFolder).replaceAll(sep, "/"))}/`;
  }

  static async open(repository: Repository, store: Store, dataFolder: string): Promise<Snapshots> {
    const snapshots = new Snapshots(repository, store, dataFolder);
    snapshots.#isRebuilding = await store.dropDamagedIndex();
    snapshots.#known = await snapshots.#readIndex();
    for (const path of snapshots.#known.keys()) snapshots.#listings.record(path, true);
    snapshots.#permissions = await readFile(snapshots.#permissionsFile, "utf8")
      .then((text) => new Map<string, number>(JSON.parse(text)))
      .catch(() => new Map());
    return snapshots;
  }

  /** The caller takes one snapshot at a time. */
  async take(): Promise<Snapshot> {
    const found: Found = new Map();
    // Git gives up on a file that goes away while it is being read, and its index may have the others by then.
    return this.#take(found).catch((error) =>
      error?.reason === "limit" ? Promise.reject(error) : this.#take(new Map(), [...found.keys()]),
    );
  }

  /** Whether the latest snapshot has a file of this name. */
  has(path: string): boolean {
    return this.#known.has(path);
  }

  /** Notes which files have come and gone since the latest snapshot, for the next one to tell. */
  checkFolders(): void {
    if (this.#last) void this.#listings.check(this.#last.at);
  }

  /** Names the branch that is checked out now. */
  head(): string {
    // If the repository is gone, git will tell the next snapshot.
    return orUndefined(() => readFileSync(join(this.#repository.gitDir, "HEAD"), "utf8")) ?? "";
  }

  async #take(found: Found, unfinished: string[] = []): Promise<Snapshot> {
    const began = { at: Date.now(), order: performance.now(), head: this.head() };
    const disk = new Disk(this.#repository.cwd);
    const listed = new Set<string>();
    const [touched] = await Promise.all([
      this.#inFolder(["diff-files", "--name-only", "-z"]).then(records),
      this.#list("", disk, listed, found),
    ]);
    // So far only the new files are found, so counting tells whether any known one is gone.
    const mayBeGone = listed.size - found.size === this.#known.size ? [] : [...this.#known.keys()];
    for (const path of [...touched, ...unfinished]) if (listed.has(path)) await look(path, disk, found);
    for (const path of [...mayBeGone, ...unfinished]) if (!listed.has(path)) found.set(path, undefined);

    const versionNow = (path: string) => versionOf(this.#known.get(path), this.#permissions.get(path));
    const earlier = new Map(this.#isRebuilding ? [] : [...found.keys()].map((path) => [path, versionNow(path)]));
    const recorded = found.size ? await this.#record(found, disk) : [];
    const changes = this.#isRebuilding ? [] : recorded;
    this.#isRebuilding = false;
    const previous = this.#last ?? { at: 0, order: 0, head: began.head };
    this.#last = began;
    const older = changes.map(({ path }) => path).filter((path) => bornAt(found.get(path)) < previous.at);
    return {
      changes: flagSurfaced(changes, new Set(older)),
      switchedBranch: previous.head !== began.head,
      began,
      previous,
      sightings: this.#listings.handOver(began.order),
      // Looked at anew, as the file may have been written to since, and before git read it.
      timesOf: (path) => ({ ...timesOf(disk, path), bornAt: past(found.get(path)?.birthtimeMs) }),
      versionsOf(path) {
        const after = versionNow(path);
        const before = earlier.has(path) ? (earlier.get(path) ?? null) : after;
        return !after && isThere(disk, path) ? { before } : { before, after };
      },
    };
  }

  /** All that the person's git tracks or would add, also in submodules and nested repositories. */
  async #list(prefix: string, disk: Disk, listed: Set<string>, found: Found): Promise<void> {
    const cwd = join(this.#repository.cwd, shown(prefix));
    const args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
    const { output } = await this.#repository.inert(args, { cwd, mostBytes: LISTING_BYTES, answers: () => !!prefix });
    const names = records(output);
    if (listed.size + names.length > CHANGE_LIMITS.files || output.length > LISTING_BYTES) {
      throw overLimit(`${CHANGE_LIMITS.files.toLocaleString("en")} files`);
    }
    for (const name of names) {
      // Nearly every name is known, and this loop is most of the host's part in a snapshot.
      if (this.#known.has(prefix + name)) {
        listed.add(prefix + name);
        continue;
      }
      const path = prefix + (name.endsWith("/") ? name.slice(0, -1) : name);
      if (`${path}/`.startsWith(this.#excluded) || name === "./") continue;
      // A worktree of the same repository is a workspace of its own, even if it lies in this one.
      if (name.endsWith("/") && (await this.#isOwnWorktree(join(this.#repository.cwd, shown(path))))) continue;
      if (isPlaceholder(this.#repository.cwd, path)) continue;
      const stats = await look(path, disk, found);
      if (found.get(path)) listed.add(path);
      else found.delete(path);
      if (stats?.isDirectory() && existsSync(join(cwd, shown(name), ".git")))
        await this.#list(`${path}/`, disk, listed, found);
    }
  }

  async #isOwnWorktree(folder: string): Promise<boolean> {
    const { root } = this.#repository;
    return (await mainCheckout(folder)) === ((await mainCheckout(root)) ?? root);
  }

  async #record(found: Found, disk: Disk): Promise<Change[]> {
    const entries: string[] = [];
    const toStore: string[] = [];
    let bytes = 0;
    let looked = 0;
    for (const [path, stats] of found) {
      if (++looked % 1_000 === 0) await letOthersRun();
      if (!stats) entries.push(`0 ${"0".repeat(40)}\t${path}`);
      else if (disk.canKeep(path, stats)) {
        toStore.push(path);
        bytes += stats.size;
      } else {
        const { mode, id } = standIn(stats);
        if (this.#known.get(path) !== `${mode} ${id}`) entries.push(`${mode} ${id}\t${path}`);
      }
    }
    if (bytes > CHANGE_LIMITS.snapshotBytes) throw overLimit("2 GB of new content");
    if (!entries.length && !toStore.length) return [];
    await this.#store.requireRoom(bytes);
    if (entries.length) await this.#inFolder(["update-index", "-z", "--index-info"], asInput(entries));
    const inBulk = this.#store.packsInBulk && toStore.length >= FEWEST_FOR_A_PACK;
    for (let at = 0; at < toStore.length; at += FILES_A_PACK) {
      const args = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
      await this.#inFolder(
        args,
        asInput(toStore.slice(at, at + FILES_A_PACK)),
        inBulk ? { "core.bigFileThreshold": "1" } : {},
      );
    }
    return this.#compare(await this.#readIndex([...found.keys()]), found, disk);
  }

  async #compare(now: Map<string, string>, found: Found, disk: Disk): Promise<Change[]> {
    const changes: Change[] = [];
    const permissions = new Map(this.#permissions);
    let arePermissionsNew = false;
    for (const [path, stats] of found) {
      const bits = stats && privatePermissions(stats);
      arePermissionsNew ||= bits !== permissions.get(path);
      if (bits === undefined) permissions.delete(path);
      else permissions.set(path, bits);
      const [before, after] = [this.#known.get(path), now.get(path)];
      const isNowIgnored = !after && isThere(disk, path);
      if (before === after || isNowIgnored) continue;
      changes.push({ path, before: versionOf(before, this.#permissions.get(path)), after: versionOf(after, bits) });
    }
    if (arePermissionsNew) {
      await writeFile(`${this.#permissionsFile}.new`, JSON.stringify([...permissions]));
      await rename(`${this.#permissionsFile}.new`, this.#permissionsFile);
    }
    for (const path of found.keys()) {
      const entry = now.get(path);
      if (entry) this.#known.set(path, entry);
      else this.#known.delete(path);
      this.#listings.record(path, !!entry);
    }
    this.#permissions = permissions;
    return changes;
  }

  /** Returns the index's entries for at least these paths, or all of them. */
  async #readIndex(paths?: string[]): Promise<Map<string, string>> {
    const isFew = paths && paths.length <= MOST_NAMED && paths.every((path) => /^[ -~]+$/.test(path));
    const args = ["--literal-pathspecs", "ls-files", "--stage", "-z", "--", ...(isFew ? paths : [])];
    const known = new Map<string, string>();
    // "MODE ID STAGE\tPATH", where all before the path has a fixed width.
    for (const line of records(await this.#inFolder(args))) known.set(line.slice(50), line.slice(0, 47));
    return known;
  }

  #inFolder(args: string[], input?: Buffer, config?: Record<string, string>): Promise<Buffer> {
    const { cwd } = this.#repository;
    return this.#store.git(args, { cwd, env: { GIT_WORK_TREE: cwd }, input, config });
  }

  get #permissionsFile(): string {
    return join(this.#store.path, "permissions.json");
  }
}

export async function requireRecordable(cwd: string, env: Environment): Promise<Repository> {
  const repository = await Repository.find(cwd, env);
  if (repository.root !== cwd && (await repository.ask("check-ignore", "."))) {
    throw new Refusal("unavailable", `Git ignores the folder ${cwd}.`);
  }
  return repository;
}

/** Notes what is at the path now. Only a file or a link counts. */
async function look(path: string, disk: Disk, found: Found): Promise<Stats | undefined> {
  if (found.size % 1_000 === 999) await letOthersRun();
  const stats = disk.stat(path);
  found.set(path, stats?.isFile() || stats?.isSymbolicLink() ? stats : undefined);
  return stats;
}

function isThere(disk: Disk, path: string): boolean {
  return disk.stat(path)?.isDirectory() === false && disk.hasExactly(path);
}

function bornAt(stats: Stats | undefined): number {
  return stats ? stats.birthtimeMs || stats.mtimeMs : Number.POSITIVE_INFINITY;
}

function versionOf(entry: string | undefined, permissions: number | undefined): Version {
  return entry
    ? { mode: entry.slice(0, 6), id: entry.slice(7), ...(permissions !== undefined && { permissions }) }
    : null;
}

function overLimit(what: string): Refusal {
  return new Refusal("limit", `The folder is over the limit of ${what} for a snapshot. Add to its .gitignore.`);
}
