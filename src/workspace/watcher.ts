import { type FSWatcher, watch } from "node:fs";
import { readdir } from "node:fs/promises";
import { resolve } from "node:path";
import { Disk } from "./disk.ts";
import { asInput, isUnder, onDisk, parentsOf } from "./git.ts";
import type { Repository } from "./repository.ts";

/** Changes are gathered for this long. While they keep coming, the wait doubles up to the longest. */
const SHORTEST_WAIT_MS = 150;
const LONGEST_WAIT_MS = 2_400;
/** Git keeps the branch, the staged files and an operation under way in these. */
const GIT_STATE = /^(HEAD|index|packed-refs|\w+_HEAD|rebase-\w+)$/;

/**
 * Tells of changes to a checkout's files, index and branches. It watches only the folders that git does not ignore,
 * as a recursive watch would walk through all of `node_modules`, and it does nothing while nothing changes.
 */
export class CheckoutWatcher {
  readonly #repository: Repository;
  /** Reins writes to its data folder as it compares, so watching that would never come to rest. */
  readonly #isReinsData: (path: string) => boolean;
  readonly #onChange: () => void;
  readonly #longestWaitMs: number;
  /** The keys are folders from the root, each with its slash, and git's own folders in full. */
  readonly #watchers = new Map<string, FSWatcher>();
  readonly #touched = new Set<string>();
  #hasGitChanged = false;
  #needsScan = true;
  /** This is set while the system allows no more watches, and the folder is looked at by the clock. */
  #isBlind = false;
  #timer: NodeJS.Timeout | undefined;
  #isBusy = false;
  #isClosed = false;
  #wait = SHORTEST_WAIT_MS;
  #toldAt = 0;

  constructor(repository: Repository, dataFolder: string, onChange: () => void, longestWaitMs = LONGEST_WAIT_MS) {
    this.#longestWaitMs = longestWaitMs;
    this.#repository = repository;
    this.#isReinsData = isUnder(repository.root, dataFolder);
    this.#onChange = onChange;
  }

  /** Resolves once every later change will be seen. */
  async start(): Promise<void> {
    const { gitDir, cwd } = this.#repository;
    const shared = resolve(cwd, await this.#repository.ask("rev-parse", "--git-common-dir"));
    const refs = await this.#repository.ask("for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes");
    const refFolders = ["refs/heads", "reftable", ...refs.split("\n").flatMap(parentsOf)];
    for (const folder of new Set([gitDir, shared, ...refFolders.map((each) => resolve(shared, each))])) {
      const isTop = folder === gitDir || folder === shared;
      this.#watch(folder, folder, (name) => {
        this.#hasGitChanged ||= isTop ? GIT_STATE.test(name) : !name.endsWith(".lock");
      });
    }
    await this.#scan();
    this.#schedule();
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    for (const watcher of this.#watchers.values()) watcher.close();
    this.#watchers.clear();
  }

  /** Watches the folders of all that git tracks or would add, and the empty ones. */
  async #scan(): Promise<void> {
    const { root } = this.#repository;
    this.#needsScan = false;
    this.#isBlind = false;
    const list = (...args: string[]) => this.#repository.list(["ls-files", "-z", "-o", "--exclude-standard", ...args]);
    const [files, untracked] = await Promise.all([list("--cached"), list("--directory")]);
    const watchFolder = (folder: string) =>
      this.#isReinsData(folder) ||
      this.#watch(folder, onDisk(root, folder), (name) => name !== ".git" && this.#touched.add(folder + name));
    const innermost = new Set(files.map((path) => path.slice(0, path.lastIndexOf("/") + 1)));
    for (const folder of new Set(["", ...[...innermost].flatMap(parentsOf).map((each) => `${each}/`)]))
      watchFolder(folder);
    // Git does not list the empty folders inside an untracked one.
    for (let level = untracked.filter((path) => path.endsWith("/")); level.length && !this.#isClosed; ) {
      level.forEach(watchFolder);
      const inner = await Promise.all(level.map((folder) => foldersIn(root, folder)));
      level = (await this.#withoutIgnored(inner.flat())).map((path) => `${path}/`);
    }
  }

  async #withoutIgnored(all: string[]): Promise<string[]> {
    const paths = all.filter((path) => !this.#isReinsData(path));
    if (!paths.length) return [];
    // The dot keeps a name that begins with a colon from being read as a pattern.
    const input = asInput(paths.map((path) => `./${path}`));
    const ignored = new Set(
      await this.#repository.list(["check-ignore", "-z", "--stdin"], { input, answers: () => true }),
    );
    return paths.filter((path) => !ignored.has(`./${path}`));
  }

  #watch(key: string, folder: string | Buffer, hear: (name: string) => void): void {
    if (this.#isClosed || this.#watchers.has(key)) return;
    try {
      const watcher = watch(folder, { encoding: "latin1", persistent: false }, (_event, name) => {
        hear(name ?? "index");
        this.#schedule();
      });
      this.#watchers.set(key, watcher);
      watcher.on("error", (error) => {
        this.#forget(key);
        // macOS tells only later that it allows no more watches.
        this.#isBlind ||= isOutOfWatches(error);
        this.#schedule();
      });
    } catch (error) {
      this.#isBlind ||= isOutOfWatches(error);
    }
  }

  #forget(prefix: string): void {
    for (const [key, watcher] of this.#watchers) {
      if (!key.startsWith(prefix)) continue;
      watcher.close();
      this.#watchers.delete(key);
    }
  }

  #schedule(): void {
    if (this.#isBusy || this.#isClosed || !(this.#touched.size || this.#hasGitChanged || this.#isBlind)) return;
    const isBurst = Date.now() - this.#toldAt < this.#wait;
    this.#wait = isBurst ? Math.min(this.#wait * 2, this.#longestWaitMs) : SHORTEST_WAIT_MS;
    this.#isBusy = true;
    this.#timer = setTimeout(async () => {
      // If git fails, as when the folder has gone, those who look should learn of that too.
      const hasChanged = await this.#look().catch(() => true);
      if (hasChanged && !this.#isClosed) this.#onChange();
      this.#toldAt = Date.now();
      this.#isBusy = false;
      this.#schedule();
    }, this.#wait).unref();
  }

  /** Says whether anything that git sees has changed, and follows folders that have come or gone. */
  async #look(): Promise<boolean> {
    const { root } = this.#repository;
    const touched = [...this.#touched];
    const hasGitChanged = this.#hasGitChanged;
    this.#touched.clear();
    this.#hasGitChanged = false;
    const seen = await this.#withoutIgnored(touched);
    const disk = new Disk(root);
    for (const path of seen) {
      // A folder that was removed and made again needs a new watch.
      if (this.#watchers.has(`${path}/`)) this.#forget(`${path}/`);
      this.#needsScan ||= path.endsWith(".gitignore") || !!disk.stat(path)?.isDirectory();
    }
    const wasBlind = this.#isBlind;
    if (this.#needsScan || wasBlind) await this.#scan();
    return hasGitChanged || wasBlind || seen.length > 0;
  }
}

function isOutOfWatches(error: unknown): boolean {
  return ["ENOSPC", "EMFILE"].includes((error as NodeJS.ErrnoException).code ?? "");
}

/** Returns none for another repository, whose files are not this one's. */
async function foldersIn(root: string, folder: string): Promise<string[]> {
  const entries = await readdir(onDisk(root, folder), { encoding: "latin1", withFileTypes: true }).catch(() => []);
  if (entries.some(({ name }) => name === ".git")) return [];
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => folder + name);
}
