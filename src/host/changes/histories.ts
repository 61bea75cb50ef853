import { realpathSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import type { Logger } from "pino";
import type { Environment } from "../../agents/agent.ts";
import type { DataPaths } from "../../client/paths.ts";
import type { Journal } from "../../journal/journal.ts";
import { contains } from "../../workspace/containment.ts";
import { FolderHistory, type RunningCall } from "./folder-history.ts";
import { type CleaningCause, StoreCleaner } from "./store-cleaner.ts";

const CLOSING_MS = 2_000;
/** A store is cleaned once its folder has had no call for this long, since snapshots wait for a cleaning. */
const QUIET_MS = 30_000;

/** The history of every folder that has a chat, and the calls that are running in any of them. */
export class Histories {
  readonly env: Environment;
  /** This is its real path, with no link in it. */
  readonly dataFolder: string;
  isClosed = false;
  readonly #cleaner: StoreCleaner;
  readonly #log: Logger;
  readonly #folders = new Map<string, FolderHistory>();
  readonly #running = new Set<RunningCall>();
  /** Each of these chats is known to be listed in the store of that folder. */
  readonly #owners = new Map<string, string>();
  readonly #cleanings = new Map<string, NodeJS.Timeout>();
  readonly #pending = new Set<Promise<unknown>>();

  constructor({ home }: DataPaths, env: Environment, journal: Journal, log: Logger) {
    this.dataFolder = realpathSync.native(home);
    this.env = env;
    this.#cleaner = new StoreCleaner(this.dataFolder, journal);
    this.#log = log;
  }

  of(cwd: string): FolderHistory {
    const onFailure = () => void this.clean(cwd, "failure");
    const setting = { dataFolder: this.dataFolder, env: this.env, running: this.#running, onFailure };
    const history = this.#folders.get(cwd) ?? new FolderHistory(cwd, setting);
    this.#folders.set(cwd, history);
    return history;
  }

  /** Works like `FolderHistory.writeAsPerson`, for every folder that holds the file. */
  writeAsPerson(file: string, write: () => Promise<string>): Promise<string> {
    // Folders are always waited for in the same order, so two saves can't wait for each other.
    const folders = [...this.#folders.keys()].filter((folder) => contains(folder, file)).sort();
    return folders.reduce((inner, folder) => () => this.of(folder).writeAsPerson(file, inner), write)();
  }

  begin(call: RunningCall): RunningCall {
    this.#folders.get(call.cwd)?.callBegins(call);
    call.startedOrder = performance.now();
    call.startedAt = Date.now();
    this.#running.add(call);
    if (call.chat && this.#owners.get(call.chat) !== call.cwd) {
      this.#owners.set(call.chat, call.cwd);
      this.inBackground(this.of(call.cwd).inTurn(() => this.#cleaner.ownersOf(call.cwd).add(call.chat)));
    }
    return call;
  }

  /** Forgets a call that did not run after all. */
  cancel(call: RunningCall): void {
    call.isCancelled = true;
    this.#running.delete(call);
  }

  end(call: RunningCall): void {
    // This comes before the look, so that nothing which changes after that look is the call's.
    call.endedOrder = performance.now();
    this.#folders.get(call.cwd)?.look(call);
    call.endedAt = Date.now();
    this.#running.delete(call);
    for (const history of this.#folders.values()) history.callEnded(call);
    this.#cleanLater(call.cwd);
  }

  /** Brings every turn that runs in, above or below `cwd` up to date with its files. */
  async markNear(cwd: string): Promise<void> {
    await Promise.all([...this.#folders.values()].map((history) => history.markIfNear(cwd)));
  }

  /** Runs `remove`, which deletes the chat from the journal, and frees the versions that only that chat needed. */
  async deleteChat(
    { id, cwd }: { id: string; cwd: string },
    remove: () => Promise<void>,
    entered: string[] = [],
  ): Promise<void> {
    const folders = [cwd, ...entered];
    const disown = (folder: string) => this.#cleaner.ownersOf(folder).remove(id);
    // If the host died between the two in the other order, the chat would look like one of a lost journal.
    await Promise.all(folders.map(disown));
    this.#owners.delete(id);
    await remove();
    for (const folder of folders) {
      await this.of(folder).inTurn(() => disown(folder));
      await this.clean(folder, "deletion");
    }
  }

  /** Gives the folder `to` a chat's versions, runs `commit`, which moves the chat there, and frees the old ones. */
  async moveChat({ id, cwd }: { id: string; cwd: string }, to: string, commit: () => void): Promise<void> {
    const [source, target] = [this.of(cwd), this.of(to)];
    await source.settled();
    await target.inTurn(async () => {
      const versions = this.#cleaner.versionsOf(id, cwd);
      if (versions.length) {
        await (await source.store()).copyTo(await target.store(), versions);
        await this.#cleaner.ownersOf(to).add(id);
      }
      commit();
      this.#owners.delete(id);
    });
    await source.inTurn(() => this.#cleaner.ownersOf(cwd).remove(id));
    await this.clean(cwd, "growth");
  }

  /** Frees the versions that nothing can reach. A failure is only logged, as no work depends on it. */
  clean(cwd: string, cause: CleaningCause): Promise<void> {
    const history = this.of(cwd);
    const work = history.inTurn(async () => (this.isClosed ? undefined : this.#cleaner.clean(history, cause)));
    return work.catch((error) => this.#log.warn({ err: error }, "Snapshots could not be cleaned"));
  }

  /** Removes the stores of folders whose last chat an earlier host deleted. */
  async sweep(): Promise<void> {
    if (!this.isClosed) for (const cwd of await this.#cleaner.sweep()) this.#cleanLater(cwd);
  }

  #cleanLater(cwd: string): void {
    clearTimeout(this.#cleanings.get(cwd));
    this.#cleanings.set(cwd, setTimeout(() => void this.clean(cwd, "growth"), QUIET_MS).unref());
  }

  inBackground(work: Promise<unknown>): void {
    const done = work.catch((error) => this.#log.error({ err: error }, "Changes could not be recorded"));
    this.#pending.add(done);
    void done.then(() => this.#pending.delete(done));
  }

  async close(): Promise<void> {
    const work = [...this.#pending, ...[...this.#folders.values()].map((history) => history.settled())];
    await Promise.race([Promise.all(work), pause(CLOSING_MS, undefined, { ref: false })]);
    this.isClosed = true;
  }
}
