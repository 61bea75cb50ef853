import { createHash } from "node:crypto";
import { rm } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import pLimit from "p-limit";
import type { Environment } from "../../agents/agent.ts";
import { type Call, type Change, ONE_WRITE_MS } from "../../core/attribution.ts";
import { messageOf } from "../../protocol/refusal.ts";
import { contains } from "../../workspace/containment.ts";
import type { Sighting } from "../../workspace/folder-listings.ts";
import type { Circumstances, NamedFiles } from "../../workspace/named-files.ts";
import type { Snapshots } from "../../workspace/snapshots.ts";
import type { Store } from "../../workspace/store.ts";

/** How long the list of a folder's files stays in memory once no turn runs there. */
const IDLE_MS = 300_000;
/** Calls that follow each other at once put a snapshot off for no longer than this. */
const LONGEST_DELAY_MS = 5_000;

/** A call that may be changing files. `file` is absolute. The orders are by the steady clock. */
export type RunningCall = Omit<Call, "path"> & {
  chat: string;
  cwd: string;
  file?: string;
  startedOrder?: number;
  endedOrder?: number;
  /** The branch that was checked out as it began. */
  head?: string;
  /** It did not run after all. */
  isCancelled?: boolean;
};

export type SeenCall = Call & { chat: string };

/** What a snapshot found. A file that calls named may have several changes, oldest first. */
export type Observation = {
  changes: Change[];
  /** When the snapshot began, by the steady clock. */
  order: number;
  /** All that ran since the last snapshot, in this folder, above it or below it. */
  calls: SeenCall[];
  circumstancesOf(change: Change): Circumstances<SeenCall>;
};

export type Observer = { observe(observation: Observation): void; missed(): void };

export type HistorySetting = {
  dataFolder: string;
  env: Environment;
  running: ReadonlySet<RunningCall>;
  /** This is called when a snapshot has failed, which may have left partial files. */
  onFailure(): void;
};

export function storeName(cwd: string): string {
  return createHash("sha256").update(cwd).digest("hex").slice(0, 32);
}

/** Holds one folder's snapshots, which all its chats share. Whatever changes the store or the folder takes turns here. */
export class FolderHistory {
  readonly cwd: string;
  /** This says why the last snapshot failed, if it did. */
  problem: string | undefined;
  readonly #setting: HistorySetting;
  readonly #observers = new Set<Observer>();
  readonly #queue = pLimit(1);
  /** A person has saved these blobs since the last snapshot, by their paths. */
  readonly #saved = new Map<string, string>();
  #ended: RunningCall[] = [];
  #store: Promise<Store> | undefined;
  #opened: { snapshots: Snapshots; named: NamedFiles<RunningCall> } | undefined;
  /** A snapshot that has not begun yet serves everyone who asks for one. */
  #next: Promise<void> | undefined;
  /** This is set while a snapshot is put off. */
  #soon: { timer: NodeJS.Timeout; latest: number } | undefined;
  #idle: NodeJS.Timeout | undefined;

  constructor(cwd: string, setting: HistorySetting) {
    this.cwd = cwd;
    this.#setting = setting;
  }

  join(observer: Observer): void {
    clearTimeout(this.#idle);
    this.#observers.add(observer);
  }

  leave(observer: Observer): void {
    if (!this.#observers.delete(observer) || this.#observers.size) return;
    this.#idle = setTimeout(() => (this.#opened = undefined), IDLE_MS).unref();
  }

  callBegins(call: RunningCall): void {
    if (this.#observers.size) this.#opened?.snapshots.checkFolders();
    this.look(call);
  }

  callEnded(call: RunningCall): void {
    if (this.#observers.size && this.#isNear(call)) this.#ended.push(call);
  }

  /** Whether the last snapshot has a file at this path. */
  has(path: string): boolean {
    return !!this.#opened?.snapshots.has(path);
  }

  /** Whether a call has ended that only a snapshot can tell from the next one. */
  get isSnapshotDue(): boolean {
    return !this.#opened || this.#ended.some(({ watched }) => !watched);
  }

  /** Reads the branch, and the files that a call of this folder watches, as it is about to begin or to end. */
  look(call: RunningCall): void {
    if (!this.#opened) return;
    const { snapshots, named } = this.#opened;
    const head = snapshots.head();
    if (!call.startedAt) call.head = head;
    call.keptBranch = call.head === head;
    if (call.watched) named.look(call.watched, head, (order) => this.#callsSince(order));
  }

  /** Resolves once a snapshot that began after this call has been handed to the observers. Never rejects. */
  mark(): Promise<void> {
    clearTimeout(this.#soon?.timer);
    this.#soon = undefined;
    this.#next ??= this.inTurn(async () => {
      this.#next = undefined;
      const ended = this.#ended.length;
      try {
        const observation = await this.#observe();
        this.problem = undefined;
        for (const observer of this.#observers) observer.observe(observation);
      } catch (error) {
        this.problem = messageOf(error);
        this.#opened = undefined;
        for (const observer of this.#observers) observer.missed();
        this.#setting.onFailure();
      }
      this.#ended.splice(0, ended);
    });
    return this.#next;
  }

  /** Takes a snapshot once no call has ended for a moment, or ahead of any other work here. No call waits for it. */
  markSoon(): void {
    if (this.#next) return;
    const latest = this.#soon?.latest ?? performance.now() + LONGEST_DELAY_MS;
    clearTimeout(this.#soon?.timer);
    const delay = Math.max(0, Math.min(ONE_WRITE_MS, latest - performance.now()));
    this.#soon = { latest, timer: setTimeout(() => void this.mark(), delay).unref() };
  }

  /** Runs a person's `write` of a file, which returns the new blob's id. No turn that runs meanwhile gets that change. */
  async writeAsPerson(file: string, write: () => Promise<string>): Promise<string> {
    if (this.#observers.size) await this.mark();
    const blob = await this.inTurn(async () => {
      const blob = await write();
      if (this.#observers.size) this.#saved.set(this.#pathOf(file), blob);
      return blob;
    });
    if (this.#observers.size) await this.mark();
    return blob;
  }

  /** Takes a snapshot only if a turn runs here, and a call in `cwd` could change this folder. */
  async markIfNear(cwd: string): Promise<void> {
    if (this.#observers.size && this.#isNear({ chat: "", cwd })) await this.mark();
  }

  inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#soon) void this.mark();
    return this.#queue(work);
  }

  settled(): Promise<unknown> {
    return this.inTurn(async () => {});
  }

  store(): Promise<Store> {
    this.#store ??= import("../../workspace/store.ts").then(async ({ Store }) => {
      const store = new Store(this.#path, this.#setting.env);
      await store.open().catch((error) => {
        this.#store = undefined;
        throw error;
      });
      return store;
    });
    return this.#store;
  }

  /** The caller holds the folder's turn. */
  async removeStore(): Promise<void> {
    this.#store = undefined;
    this.#opened = undefined;
    await rm(this.#path, { recursive: true, force: true });
  }

  async #open() {
    const { dataFolder, env } = this.#setting;
    const [{ Snapshots, requireRecordable }, { NamedFiles }] = await Promise.all([
      import("../../workspace/snapshots.ts"),
      import("../../workspace/named-files.ts"),
    ]);
    const snapshots = await Snapshots.open(await requireRecordable(this.cwd, env), await this.store(), dataFolder);
    return { snapshots, named: new NamedFiles<RunningCall>(this.cwd) };
  }

  async #observe(): Promise<Observation> {
    this.#opened ??= await this.#open();
    const { snapshots, named } = this.#opened;
    const [snapshot, store] = [await snapshots.take(), await this.store()];
    // A long call's files show before it ends, and are still followed afterwards.
    for (const call of this.#setting.running) if (call.cwd === this.cwd) this.look(call);
    const all = this.#callsSince(0);
    const { changes, steps } = await named.split(snapshot, store, (order) => this.#callsSince(order));
    const calls = this.#seen(all);
    const { switchedBranch, previous, began } = snapshot;
    return {
      changes: this.#withoutSaves(changes),
      order: began.order,
      calls,
      circumstancesOf: (change) => {
        const { path } = change;
        const step = steps.get(change) ?? {
          calls: all,
          switchedBranch,
          since: previous.at,
          times: snapshot.timesOf(path),
        };
        const known = withSighting(step, change, snapshot.sightings.get(path));
        return { ...known, calls: known.calls === all ? calls : this.#seen(known.calls) };
      },
    };
  }

  #callsSince(order: number): RunningCall[] {
    const running = [...this.#setting.running].filter((call) => this.#isNear(call));
    return [...this.#ended.filter(({ endedOrder = order }) => endedOrder >= order), ...running];
  }

  #seen(calls: RunningCall[]): SeenCall[] {
    return calls.flatMap((call) => {
      // The paths that a call watches are from its own folder.
      const watched = call.watched && (call.cwd === this.cwd ? call.watched : []);
      return call.isCancelled ? [] : { ...call, watched, path: call.file && this.#pathOf(call.file) };
    });
  }

  #withoutSaves(changes: Change[]): Change[] {
    const kept = changes.filter((change) => {
      const blob = this.#saved.get(change.path);
      if (!blob) return true;
      if (change.after?.id === blob) return !this.#saved.delete(change.path);
      // Something has written the file again since, so this change holds the person's and another.
      change.doubt ??= "between";
      return true;
    });
    this.#saved.clear();
    return kept;
  }

  #isNear({ cwd, file }: RunningCall): boolean {
    return contains(cwd, this.cwd) || contains(this.cwd, cwd) || (!!file && contains(this.cwd, file));
  }

  #pathOf(file: string): string {
    return Buffer.from(relative(this.cwd, file).replaceAll(sep, "/")).toString("latin1");
  }

  get #path(): string {
    return join(this.#setting.dataFolder, "snapshots", storeName(this.cwd));
  }
}

/** If a file was seen to come or to go, the times from then count, and no later call did it. */
function withSighting(
  circumstances: Circumstances<RunningCall>,
  { path, before, after, doubt }: Change,
  sighting: Sighting | undefined,
): Circumstances<RunningCall> {
  if (!sighting || doubt || (sighting.isThere ? before : after)) return circumstances;
  // A call that watched the file was seen more closely than this.
  if (circumstances.calls.some(({ watched }) => watched?.includes(path) ?? true)) return circumstances;
  const { bornAt, changedAt, goneBy } = sighting.times;
  const calls = circumstances.calls.filter(({ startedOrder = 0 }) => startedOrder < sighting.order);
  const times = { ...circumstances.times, ...(after ? { bornAt: bornAt || changedAt } : { goneBy }) };
  return { ...circumstances, calls, times };
}
