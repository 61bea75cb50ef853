import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { GitView } from "../../protocol/review.ts";
import type { Comparison } from "../../workspace/comparison.ts";

/** What was compared stays this long after its last use, since a list's patches are asked for one by one. */
const IDLE_MS = 60_000;

/** The objects in `folder` serve the `latest` comparison of each view. */
export type ComparisonCache = { folder: string; latest: Map<GitView, Comparison> };

type Entry = ComparisonCache & { users: number; timer?: NodeJS.Timeout };

/** Keeps each workspace's latest comparisons, and removes their objects once nobody asks for them. */
export class Comparisons {
  readonly #folder: string;
  readonly #entries = new Map<string, Entry>();
  readonly #cleared: Promise<void>;

  constructor(folder: string) {
    this.#folder = folder;
    // An earlier host may have left some.
    this.#cleared = remove(folder);
  }

  async use<Result>(key: string, work: (cache: ComparisonCache) => Promise<Result>): Promise<Result> {
    await this.#cleared;
    const entry: Entry = this.#entries.get(key) ?? {
      folder: join(this.#folder, randomUUID()),
      latest: new Map(),
      users: 0,
    };
    this.#entries.set(key, entry);
    clearTimeout(entry.timer);
    entry.users++;
    try {
      return await work(entry);
    } finally {
      if (!--entry.users) entry.timer = setTimeout(() => this.#drop(key, entry), IDLE_MS).unref();
    }
  }

  #drop(key: string, { folder }: Entry): void {
    this.#entries.delete(key);
    void remove(folder);
  }
}

/** What can't be removed now goes when the next host first compares. */
function remove(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true }).catch(() => {});
}
