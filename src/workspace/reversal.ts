import { createHash } from "node:crypto";
import { renameSync, type Stats, unlinkSync } from "node:fs";
import { chmod, mkdir, rm, rmdir, symlink, writeFile } from "node:fs/promises";
import pLimit from "p-limit";
import { type Change, isSame, MODES, type Version } from "../core/attribution.ts";
import type { ChangedFile, UndoFile } from "../protocol/changes.ts";
import { messageOf } from "../protocol/refusal.ts";
import { describe, patchOf } from "./diffs.ts";
import { Disk, folded, stampOf, standIn } from "./disk.ts";
import { onDisk, parentsOf, shown } from "./git.ts";
import type { Store } from "./store.ts";

const CONFLICT_PATCH_BYTES = 8_000;
const CONFLICT_PATCHES = 50;
/** What a file is written as before it takes its place. */
const TEMPORARY = ".reins-restoring";
const BATCH_BYTES = 32 * 2 ** 20;
const READS_AT_ONCE = 4;

/** Taking back `change` turns the file from `before` into `after`. `newFolder` has to be made for that. */
export type FileWrite<Given> = { change: Given; before: Version; after: Version; newFolder?: string };

/** Says why a file is to be left alone, if it is. */
export type Exclusion = (file: Subject) => "flagged" | "skipped" | undefined;

type Subject = Pick<ChangedFile, "path" | "from" | "status" | "doubt">;
type Conflict = Pick<UndoFile, "reason" | "patch">;
/** `twin` is the same name in another case, under which the disk has a file that would be overwritten. */
type Seen = { version: Version; stats: Stats | undefined; twin?: string };

/** Works out how to take changes back from a folder as it is now, and then does exactly that. */
export class Reversal<Given extends Change> {
  readonly files: UndoFile[] = [];
  readonly steps: FileWrite<Given>[] = [];
  readonly #store: Store;
  readonly #folder: string;
  readonly #disk: Disk;
  readonly #seen = new Map<string, Seen>();
  /** This holds what the steps so far make of each file. */
  readonly #planned = new Map<string, Version>();
  /** This holds the old name of each renamed file, by its new one. */
  readonly #oldNames = new Map<string, string>();
  /** All the names in the plan, by their folded form. */
  readonly #spellings = new Map<string, string[]>();
  /** The results of merges, by their versions' ids. */
  readonly #merged = new Map<string, string | undefined>();
  #patches = 0;

  constructor(store: Store, folder: string) {
    this.#store = store;
    this.#folder = folder;
    this.#disk = new Disk(folder);
  }

  /** Adds one turn's changes. Of several turns, the last one to have happened comes first. */
  async plan(changes: Given[], exclusion: Exclusion): Promise<void> {
    for (const { path } of changes)
      this.#spellings.set(folded(path), [...(this.#spellings.get(folded(path)) ?? []), path]);
    const [described] = await Promise.all([this.#pair(changes), this.#mergeAhead(changes)]);
    // What goes away comes first, as it may make room for the rest.
    const order = ({ file }: (typeof described)[number]) => Number(file.status !== "added");
    for (const { file, parts } of described.sort((a, b) => order(a) - order(b))) {
      const { path, from, doubt } = file;
      const leaving = parts.filter(({ before }) => !before).map((part) => part.path);
      const outcomes = await Promise.all(parts.map((part) => this.#reverse(part, leaving)));
      const conflict = outcomes.find((outcome): outcome is Conflict => !("change" in outcome));
      const steps = outcomes.filter((outcome) => "change" in outcome);
      const excluded = exclusion(file);
      const command = parts.findLast((part) => part.doubt)?.command;
      let action: UndoFile["action"];
      // Half of a rename would lose the file, or double it.
      if (conflict) action = excluded ?? "conflict";
      else if (steps.every(({ before, after }) => isSame(before, after))) action = "none";
      else if (excluded) action = excluded;
      else if (steps.some(({ change, after }) => !isSame(after, change.before))) action = "merge";
      else action = file.status === "added" ? "remove" : "restore";
      this.files.push({ path, from, doubt, command, action, ...conflict });
      if (conflict || action === excluded) continue;
      const [old, renamed] = parts;
      if (old && renamed) this.#oldNames.set(renamed.path, old.path);
      this.steps.push(...steps);
      for (const { change, after } of steps) this.#planned.set(change.path, after);
    }
  }

  get digest(): string {
    const writes = this.#writes().map(([path, version]) => [path, this.#seen.get(path)?.version, version]);
    return createHash("sha256").update(JSON.stringify(writes)).digest("hex").slice(0, 32);
  }

  /** Returns the files that were left as they are after all, each with the reason. */
  async apply(): Promise<Map<string, string>> {
    const failed = new Map<string, string>();
    const attempt = (path: string, work: Promise<void>) => work.catch((error) => failed.set(path, messageOf(error)));
    const writes = this.#writes();
    const contents = writes.flatMap(([path, version]) => (version ? [{ path, version }] : []));
    // Before anything is removed, so that a damaged store costs nothing.
    const sizes = await this.#store.sizes(contents.map(({ version }) => version.id));
    await this.#store.readAll(contents.filter((_, at) => Number.isNaN(sizes[at])).map(({ version }) => version.id));
    // A host that was killed may have left one.
    for (const path of new Set([...this.#planned.keys()].map(temporaryFor))) {
      if (this.#disk.stat(path)) await rm(onDisk(this.#folder, path), { force: true });
    }
    const files = new Set(contents.map(({ path }) => path));
    const folders = new Set([...files].flatMap(parentsOf));
    const twins = new Set([...files].flatMap((path) => this.#seen.get(path)?.twin ?? []));
    const isInTheWay = (path: string) =>
      folders.has(path) || twins.has(path) || parentsOf(path).some((parent) => files.has(parent));
    const removals = writes.flatMap(([path, version]) => (version ? [] : [path]));
    // A folder that was there before stays, even if it is empty, unless a file or another spelling needs its place.
    const disposable = new Set([...files, ...this.steps.flatMap(({ change }) => change.newFolder ?? [])]);
    for (const folder of [...twins].flatMap(parentsOf)) if (!folders.has(folder)) disposable.add(folder);
    for (const path of removals.filter(isInTheWay)) await attempt(path, this.#remove(path, disposable));
    for (let start = 0, end = 0; start < contents.length; start = end) {
      for (let bytes = 0; end < contents.length && bytes < BATCH_BYTES; end++) bytes += sizes[end] ?? 0;
      const batch = contents.slice(start, end);
      const read = await this.#store.readAll(batch.map(({ version }) => version.id));
      for (const [at, { path, version }] of batch.entries())
        await attempt(path, this.#write(path, version, read[at] as Buffer));
    }
    // Last, so that a renamed file always has one of its names.
    for (const path of removals.filter((each) => !isInTheWay(each))) {
      const reason = failed.get(this.#oldNames.get(path) ?? "");
      if (reason) failed.set(path, reason);
      else await attempt(path, this.#remove(path, disposable));
    }
    return failed;
  }

  /** Pairs up renames, also those that a command made and that changed too much for git to see. */
  async #pair(changes: Given[]): Promise<{ file: Subject; parts: Given[] }[]> {
    const gone = new Map(changes.flatMap((change) => (change.after ? [] : [[change.path, change] as const])));
    const moves = changes.flatMap((change) => {
      const source = gone.get(change.movedFrom ?? "");
      if (!source || !gone.delete(source.path)) return [];
      const file = { path: shown(change.path), from: shown(source.path), doubt: change.doubt ?? source.doubt };
      return { file: { ...file, status: "renamed" as const }, parts: [source, change] };
    });
    const paired = new Set(moves.flatMap(({ parts }) => parts));
    return [
      ...moves,
      ...(await describe(
        this.#store,
        changes.filter((change) => !paired.has(change)),
      )),
    ];
  }

  /** Merges, in one go, the files that have changed again since. A turn changes each path once. */
  async #mergeAhead(changes: Given[]): Promise<void> {
    await pLimit(READS_AT_ONCE).map(changes, (change) => this.#see(change));
    const merges = changes.map(async ({ path, before, after }) => {
      const [now, left, wanted] = [this.#now(path), after, before].map((side) =>
        side?.mode === MODES.link || side?.mode === MODES.notKept ? undefined : side?.id,
      );
      if (!now || !left || !wanted || new Set([now, left, wanted]).size < 3) return;
      this.#merged.set(String([now, left, wanted]), await this.#store.merge(now, left, wanted));
    });
    await Promise.all(merges);
  }

  /** Returns what a file that has been seen holds after the steps so far. */
  #now(path: string): Version {
    return (this.#planned.has(path) ? this.#planned.get(path) : this.#seen.get(path)?.version) ?? null;
  }

  #writes(): [string, Version][] {
    return [...this.#planned].filter(([path, version]) => !isSame(version, this.#seen.get(path)?.version ?? null));
  }

  async #reverse(change: Given, leaving: string[]): Promise<FileWrite<Given> | Conflict> {
    const { path, before: wanted, after: left } = change;
    const seen = await this.#see(change);
    const now = this.#now(path);
    const newFolder = now ? undefined : parentsOf(path).find((parent) => !this.#disk.stat(parent)?.isDirectory());
    const step = (after: Version) => ({ change, before: now, after, newFolder });
    if (isSame(now, wanted)) return step(now);
    if ([now, wanted, left].some((version) => version?.mode === MODES.notKept)) {
      return { reason: "It is over 20 MB or can't be read, so Reins keeps no copy of it." };
    }
    if (wanted && this.#isBlocked(path, seen, leaving)) return { reason: "Something else stands in its place." };
    if (isSame(now, left)) return step(wanted);
    if (now && left && wanted && [now, left, wanted].every(({ mode }) => mode !== MODES.link)) {
      const id =
        now.id === left.id || now.id === wanted.id
          ? wanted.id
          : wanted.id === left.id
            ? now.id
            : this.#merged.get(String([now.id, left.id, wanted.id]));
      if (id) return step({ ...now, id, mode: now.mode === left.mode ? wanted.mode : now.mode });
    }
    if (!now) return { reason: "It has been deleted since." };
    const reason = left
      ? "It has been changed since, and the two changes can't be told apart."
      : "It has been made anew since.";
    if (++this.#patches > CONFLICT_PATCHES) return { reason };
    return { reason, patch: (await patchOf(this.#store, left, now, CONFLICT_PATCH_BYTES)).patch };
  }

  #isBlocked(path: string, { stats, twin }: Seen, leaving: string[]): boolean {
    const goes = (other: string) => this.#planned.get(other) === null || leaving.includes(other);
    const obstacle = twin ?? this.#disk.obstacle(path);
    if (obstacle) return !goes(obstacle);
    return !!stats?.isDirectory() && !this.#disk.everyLeaf(path, goes);
  }

  /** Reads the file itself, and makes sure that the store has what may be overwritten. */
  async #see({ path, before, after }: Given): Promise<Seen> {
    const known = this.#seen.get(path);
    if (known) return known;
    const found = this.#disk.stat(path);
    const twin = found && this.#twinOf(path);
    const stats = twin ? undefined : found;
    const seen: Seen = { stats, version: null, twin };
    if (stats && !stats.isDirectory()) {
      if (this.#disk.canKeep(path, stats)) {
        const { bytes, version } = await this.#disk.read(path, stats);
        if (version.id !== before?.id && version.id !== after?.id) await this.#store.write(bytes);
        seen.version = version;
      } else seen.version = standIn(stats);
    }
    this.#seen.set(path, seen);
    return seen;
  }

  #twinOf(path: string): string | undefined {
    const others = this.#spellings.get(folded(path))?.filter((other) => other !== path) ?? [];
    return others.length && !this.#disk.hasExactly(path)
      ? others.find((other) => this.#disk.hasExactly(other))
      : undefined;
  }

  /** Also removes the folders that this empties, at or below a `disposable` one. */
  async #remove(path: string, disposable: ReadonlySet<string>): Promise<void> {
    this.#requireUntouched(path);
    unlinkSync(onDisk(this.#folder, path));
    const parents = parentsOf(path);
    const outermost = parents.findIndex((parent) => disposable.has(parent));
    for (const parent of outermost < 0 ? [] : parents.slice(outermost).reverse()) {
      if (await rmdir(onDisk(this.#folder, parent)).catch(() => true)) break;
    }
  }

  async #write(path: string, { mode, permissions }: NonNullable<Version>, bytes: Buffer): Promise<void> {
    this.#requireUntouched(path);
    const parent = parentsOf(path).at(-1) ?? ".";
    await mkdir(onDisk(this.#folder, parent), { recursive: true });
    const temporary = onDisk(this.#folder, temporaryFor(path));
    const { stats } = this.#seen.get(path) ?? {};
    const kept = stats?.isFile() ? stats.mode & 0o777 : permissions;
    const bits = withExecutable(kept ?? 0o666, mode === MODES.executable);
    try {
      if (mode === MODES.link) await symlink(bytes, temporary);
      else {
        await writeFile(temporary, bytes, { flag: "wx", mode: bits });
        if (kept !== undefined) await chmod(temporary, bits);
      }
      this.#requireUntouched(path);
      renameSync(temporary, onDisk(this.#folder, path));
    } finally {
      await rm(temporary, { force: true });
    }
  }

  #requireUntouched(path: string): void {
    const disk = new Disk(this.#folder);
    const { stats, twin } = this.#seen.get(path) ?? {};
    // A system may go on finding a removed file under its other spelling for a moment, so the folder's list is asked.
    const isUntouched = twin
      ? !disk.hasExactly(twin) && !disk.hasExactly(path)
      : stampOf(disk.stat(path)) === stampOf(stats);
    if (disk.obstacle(path) || !isUntouched) {
      throw new Error("It was changed just now.");
    }
  }
}

function temporaryFor(path: string): string {
  return path.replace(/[^/]*$/, TEMPORARY);
}

function withExecutable(bits: number, isExecutable: boolean): number {
  if (Boolean(bits & 0o100) === isExecutable) return bits;
  return isExecutable ? bits | ((bits & 0o444) >> 2) : bits & ~0o111;
}
