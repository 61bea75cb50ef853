import { createHash } from "node:crypto";
import { rm } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import pLimit from "p-limit";
import type { Environment } from "../../agents/agent.ts";
import { type Call, ONE_WRITE_MS } from "../../core/attribution.ts";
import { messageOf } from "../../protocol/refusal.ts";
import { contains } from "../../workspace/containment.ts";
import type { Snapshot, Snapshots } from "../../workspace/snapshots.ts";
import type { Store } from "../../workspace/store.ts";

/** How long the list of a folder's files stays in memory once no turn runs there. */
const IDLE_MS = 300_000;

/** A call that may be changing files. `file` is absolute. */
export type RunningCall = Omit<Call, "path"> & { chat: string; cwd: string; file?: string };

export type Observer = {
  /** `calls` are all that ran since the last snapshot, in this folder, above it or below it. */
  observe(snapshot: Snapshot, calls: (Call & { chat: string })[]): void;
  missed(): void;
};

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
  #snapshots: Snapshots | undefined;
  /** A snapshot that has not begun yet serves everyone who asks for one. */
  #next: Promise<void> | undefined;
  /** This is set while a snapshot is put off. */
  #soon: NodeJS.Timeout | undefined;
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
    this.#idle = setTimeout(() => (this.#snapshots = undefined), IDLE_MS).unref();
  }

  callEnded(call: RunningCall): void {
    if (this.#observers.size && this.#isNear(call)) this.#ended.push(call);
  }

  /** Resolves once a snapshot that began after this call has been handed to the observers. Never rejects. */
  mark(): Promise<void> {
    clearTimeout(this.#soon);
    this.#soon = undefined;
    this.#next ??= this.inTurn(async () => {
      this.#next = undefined;
      const ended = this.#ended.splice(0);
      try {
        const snapshot = this.#withoutSaves(await (await this.#open()).take());
        const calls = [...ended, ...this.#ended, ...this.#setting.running].filter((call) => this.#isNear(call));
        const seen = calls.map((call) => ({ ...call, path: call.file && this.#pathOf(call.file) }));
        this.problem = undefined;
        for (const observer of this.#observers) observer.observe(snapshot, seen);
      } catch (error) {
        this.problem = messageOf(error);
        this.#snapshots = undefined;
        for (const observer of this.#observers) observer.missed();
        this.#setting.onFailure();
      }
    });
    return this.#next;
  }

  /**
   * Takes a snapshot in a moment, or ahead of any other work here. So calls that follow each other at once share the one
   * between them. A file's own time tells whether it was written after a call had ended.
   */
  markSoon(): void {
    if (!this.#next) this.#soon ??= setTimeout(() => void this.mark(), ONE_WRITE_MS).unref();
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

  /** Whether a snapshot taken now would tell nothing new of this file, or of the calls that have run. */
  isCurrent(file: string): Promise<boolean> {
    const check = async () => !this.#ended.length && !!(await this.#snapshots?.holds(this.#pathOf(file)));
    return this.inTurn(check).catch(() => false);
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
    this.#snapshots = undefined;
    await rm(this.#path, { recursive: true, force: true });
  }

  async #open(): Promise<Snapshots> {
    const { dataFolder, env } = this.#setting;
    const { Snapshots, requireRecordable } = await import("../../workspace/snapshots.ts");
    this.#snapshots ??= await Snapshots.open(await requireRecordable(this.cwd, env), await this.store(), dataFolder);
    return this.#snapshots;
  }

  #withoutSaves(snapshot: Snapshot): Snapshot {
    if (!this.#saved.size) return snapshot;
    const changes = snapshot.changes.flatMap((change): Snapshot["changes"] => {
      const blob = this.#saved.get(change.path);
      if (!blob) return [change];
      // Something has written the file again since, so this change holds the person's and another.
      return change.after?.id === blob ? [] : [{ ...change, doubt: change.doubt ?? "between" }];
    });
    this.#saved.clear();
    return { ...snapshot, changes };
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
