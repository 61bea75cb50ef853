import { createHash } from "node:crypto";
import { relative, sep } from "node:path";
import pLimit from "p-limit";
import { type Change, isSame, MODES, type Version } from "../core/attribution.ts";
import type { CommitFile } from "../protocol/commit.ts";
import { Refusal } from "../protocol/refusal.ts";
import { batched } from "./batched.ts";
import { Blobs } from "./blobs.ts";
import { type CommitEntry, type PreparedCommit, requireNothingUnderWay } from "./commit.ts";
import { type Described, describe } from "./diffs.ts";
import { Disk } from "./disk.ts";
import { asBytes, shown } from "./git.ts";
import type { Repository } from "./repository.ts";
import { type Entries, readStatus, type Status } from "./status.ts";
import type { Store } from "./store.ts";

const REASONS = {
  mixed: "Its lines can't be told apart from other uncommitted changes.",
  untracked: "It is not in git yet, and holds lines that are not shown here.",
  staged: "A different version of the same lines is staged.",
  ignored: "It is ignored, or belongs to a repository inside this one.",
  large: "It is over 20 MB or unreadable, so Reins has no copy of it.",
};

/** This many files are planned together, and share their git processes. */
const FILES_AT_ONCE = 50;

/** This is a file of the preview. Its entries have the store's ids. */
type Planned = { file: CommitFile; entries: CommitEntry[] };

/**
 * Works out a commit of exactly the given changes. Each one's step from `before` to `after` is applied to the last
 * commit and to the index, so that whatever else those and the disk hold stays where it is.
 */
export class CommitPlan {
  readonly #repository: Repository;
  readonly #store: Store;
  readonly #status: Status;
  readonly #blobs: Blobs;
  readonly #disk: Disk;
  /** This path leads from the repository's root to the folder that the changes' paths start at. */
  readonly #prefix: string;
  /** This counts the lines of a change to a file that stays. */
  readonly #count = batched(async (changes: Change[]) => {
    const byChange = new Map((await describe(this.#store, changes)).map(({ file, parts }) => [parts[0], file]));
    return changes.map((change) => byChange.get(change));
  });
  #planned: Planned[] = [];
  #trustsModes = true;

  private constructor(repository: Repository, store: Store, status: Status, blobs: Blobs) {
    this.#repository = repository;
    this.#store = store;
    this.#status = status;
    this.#blobs = blobs;
    this.#disk = new Disk(repository.cwd);
    const folder = asBytes(relative(repository.root, repository.cwd).replaceAll(sep, "/"));
    this.#prefix = folder && `${folder}/`;
  }

  /** A path may have several changes, oldest first. This writes nothing to the person's repository. */
  static async of(repository: Repository, store: Store, changes: Change[], trusted: boolean): Promise<CommitPlan> {
    const config = trusted ? {} : await repository.withoutFilters();
    const status = await readStatus(repository, config);
    const plan = new CommitPlan(repository, store, status, new Blobs(repository, store, config));
    await plan.#plan(changes);
    return plan;
  }

  get files(): CommitFile[] {
    return this.#planned.map(({ file }) => file);
  }

  get branch(): string {
    return shown(this.#status.branch);
  }

  /** This changes whenever the commit would. */
  get digest(): string {
    const files = this.#planned.map(({ file, entries }) => [file, entries.map(({ committed }) => committed)]);
    return createHash("sha256")
      .update(JSON.stringify([this.#status.head, this.branch, files]))
      .digest("hex");
  }

  /** Copies the chosen files' versions into the repository. Either name of a renamed file chooses it. */
  async prepare(paths: string[]): Promise<PreparedCommit> {
    requireNothingUnderWay(this.#repository, this.#status);
    const named = new Set(paths);
    const chosen = this.#planned.filter(({ file }) => named.has(file.path) || named.has(file.from ?? ""));
    const blocked = chosen.flatMap(({ file }) => (file.reason ? [`${file.path}: ${file.reason}`] : []));
    if (blocked.length) {
      const lines = ["Nothing was committed. Leave these out, or commit them with git:", ...blocked.slice(0, 50)];
      throw new Refusal("conflict", lines.join("\n"));
    }
    const entries = chosen.flatMap((each) => each.entries);
    if (!entries.length) throw new Refusal("conflict", "These files have nothing to commit.");
    const ids = await this.#blobs.toRepository(
      entries.flatMap(({ committed, staged }) => [committed?.id ?? [], staged?.id ?? []].flat()),
    );
    const copied = (version: Version) => version && { mode: version.mode, id: ids.get(version.id) ?? "" };
    return {
      status: this.#status,
      entries: entries.map((entry) => ({ ...entry, committed: copied(entry.committed), staged: copied(entry.staged) })),
    };
  }

  async #plan(changes: Change[]): Promise<void> {
    const stepsByPath = new Map<string, Change[]>();
    for (const change of changes) stepsByPath.set(change.path, [...(stepsByPath.get(change.path) ?? []), change]);
    const dirty = changes.filter(({ path }) => this.#isDirty(path));
    await this.#blobs.survey(
      dirty.map(({ path }) => this.#prefix + path),
      dirty.flatMap(({ before, after }) => [before, after]),
    );
    this.#trustsModes = (await this.#repository.ask("config", "--type=bool", "core.fileMode")) !== "false";
    const limit = pLimit(FILES_AT_ONCE);
    const remaining = await limit.map(stepsByPath, async ([path, steps]): Promise<Change[]> => {
      const before = await this.#uncommittedFrom(path, steps);
      const after = steps.at(-1)?.after ?? null;
      return isSame(before, after) ? [] : [{ path, before, after }];
    });
    const files: Described<Change>[] = [];
    for (const described of await describe(this.#store, remaining.flat())) {
      // A new file that is committed already is no longer half of a rename.
      const isSplit = described.parts.length > 1 && described.parts.every(({ path }) => this.#entries(path).head);
      const halves = isSplit ? await Promise.all(described.parts.map((part) => describe(this.#store, [part]))) : [];
      files.push(...(isSplit ? halves.flat() : [described]));
    }
    this.#planned = await limit.map(files, (each) =>
      this.#planFile(each, stepsByPath.get(each.parts.at(-1)?.path ?? "") ?? []),
    );
  }

  /** Returns the version that a file's uncommitted steps start from, as the earlier ones may be in the last commit. */
  async #uncommittedFrom(path: string, steps: Change[]): Promise<Version> {
    const first = steps[0]?.before ?? null;
    if (steps.length === 1 || !this.#isDirty(path)) return first;
    const head = await this.#blobs.toStore(this.#entries(path).head);
    for (const { before } of steps.toReversed()) if (isSame(await this.#clean(path, before), head)) return before;
    const start = await this.#clean(path, first);
    for (const { after } of steps.slice(0, -1).reverse()) {
      const applied = await this.#apply(head, start, await this.#clean(path, after));
      if (applied !== undefined && isSame(applied, head)) return after;
    }
    return first;
  }

  async #planFile({ file, parts }: Described<Change>, steps: Change[]): Promise<Planned> {
    const [source, target = source] = parts as [Change, Change?];
    const [from, to] = [this.#entries(source.path), this.#entries(target.path)];
    const without = (state: CommitFile["state"], reason?: string) => ({
      file: { ...file, state, reason },
      entries: [],
    });
    if (!this.#status.files.has(this.#prefix + target.path) && this.#disk.stat(target.path)?.isDirectory() === false) {
      return without("blocked", REASONS.ignored);
    }
    if (!parts.some(({ path }) => this.#isDirty(path))) {
      return without(to.head?.id === target.after?.id ? "committed" : "unchanged");
    }
    if (file.content === "large") return without("blocked", REASONS.large);

    const before = await this.#clean(source.path, source.before);
    const after = await this.#clean(target.path, target.after);
    const isMoving = source !== target && !!from.head;
    const head = await this.#blobs.toStore(isMoving ? from.head : to.head);
    const committed = await this.#apply(head, before, after);
    if (committed === undefined) return without("blocked", head ? REASONS.mixed : REASONS.untracked);
    if (!isMoving && isSame(committed, head)) return without("committed");

    if (isMoving && from.index && to.index) return without("blocked", REASONS.staged);
    const index = await this.#blobs.toStore(to.index ?? (isMoving ? from.index : null));
    let staged = await this.#apply(index, head, committed);
    // A version that the changes themselves went on from is no separate work.
    if (staged === undefined && (await this.#isAmong(index, steps))) staged = await this.#apply(index, index, after);
    if (staged === undefined) return without("blocked", REASONS.staged);

    const isWhole = committed?.id === after?.id && isSame(staged, committed) && (await this.#isOnDisk(target));
    const entries = [{ path: this.#prefix + target.path, committed, staged, isWhole }];
    if (isMoving) {
      const isGone = !this.#disk.stat(source.path);
      entries.push({ path: this.#prefix + source.path, committed: null, staged: null, isWhole: isGone });
    }
    // If some of the lines are in the last commit already, the rest are fewer than the change has.
    const rest = { path: target.path, before: head, after: committed };
    const { added, removed } = (head?.id !== before?.id && (await this.#count(rest))) || file;
    const isRenamedAlready = source !== target && !isMoving && !!head;
    const left = isRenamedAlready ? { ...file, status: "modified" as const, from: undefined } : file;
    return { file: { ...left, added, removed, state: "ready" }, entries };
  }

  /** Returns `current` with the step from `from` to `to` applied, or `undefined` if the two collide. */
  async #apply(current: Version, from: Version, to: Version): Promise<Version | undefined> {
    if (!to) return !current || current.id === from?.id ? null : undefined;
    const isLink = to.mode === MODES.link;
    if (!current) return from ? undefined : { id: to.id, mode: this.#trustsModes || isLink ? to.mode : MODES.file };
    const mode = from?.mode === to.mode || (!from && !this.#trustsModes) ? current.mode : to.mode;
    if (current.id === from?.id || current.id === to.id) return { id: to.id, mode };
    if (!from || [current, from, to].some((each) => each.mode === MODES.link || each.mode === MODES.notKept)) {
      return undefined;
    }
    const id = from.id === to.id ? current.id : await this.#store.merge(current.id, from.id, to.id);
    return id === undefined ? undefined : { id, mode };
  }

  async #isAmong(version: Version, steps: Change[]): Promise<boolean> {
    for (const { path, after } of steps) if ((await this.#clean(path, after))?.id === version?.id) return true;
    return false;
  }

  async #isOnDisk({ path, after }: Change): Promise<boolean> {
    const stats = this.#disk.stat(path);
    if (!stats || stats.isDirectory()) return !after;
    return this.#disk.canKeep(path, stats) && isSame((await this.#disk.read(path, stats)).version, after);
  }

  #clean(path: string, version: Version): Promise<Version> {
    return this.#blobs.clean(this.#prefix + path, version, this.#entries(path).head);
  }

  #entries(path: string): Entries {
    return this.#status.files.get(this.#prefix + path) ?? { head: null, index: null };
  }

  #isDirty(path: string): boolean {
    return this.#status.dirty.has(this.#prefix + path);
  }
}
