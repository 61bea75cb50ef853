import { randomUUID } from "node:crypto";
import { mkdir, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Version } from "../core/attribution.ts";
import { asInput, type Environment, type GitOptions, records } from "./git.ts";
import type { Repository } from "./repository.ts";
import { entryOf } from "./status.ts";

/** A person's settings must not change where hunks begin, nor make a throwaway index write to their repository. */
const CONFIG = {
  "core.looseCompression": "1",
  "core.safecrlf": "false",
  "core.splitIndex": "false",
  "core.sparseCheckout": "false",
  "diff.context": "3",
  "diff.interHunkContext": "0",
  "diff.suppressBlankEmpty": "false",
};

type Entry = [path: string, version: Version];

/** Reads a repository's objects, and writes new ones to a folder of its own. Paths start at the root. */
export class ScratchObjects {
  readonly repository: Repository;
  readonly #folder: string;
  readonly #config: Record<string, string>;
  readonly #env: Environment;

  private constructor(repository: Repository, folder: string, config: Record<string, string>, env: Environment) {
    this.repository = repository;
    this.#folder = folder;
    this.#config = config;
    this.#env = env;
  }

  /** Unless it `runsFilters`, the repository's own filters are off. The caller removes `folder`. */
  static async open(repository: Repository, folder: string, runsFilters: boolean): Promise<ScratchObjects> {
    const objects = join(folder, "objects");
    const [filters, own] = await Promise.all([
      runsFilters ? {} : repository.withoutFilters(),
      repository.ask("rev-parse", "--git-path", "objects"),
      mkdir(objects, { recursive: true, mode: 0o700 }),
    ]);
    // Quotes keep a colon in the path from splitting it.
    const alternate = `"${resolve(repository.cwd, own).replace(/["\\]/g, "\\$&")}"`;
    const env = { GIT_OBJECT_DIRECTORY: objects, GIT_ALTERNATE_OBJECT_DIRECTORIES: alternate };
    return new ScratchObjects(repository, folder, { ...filters, ...CONFIG }, env);
  }

  /** Returns a twin that writes to the repository itself, as a commit needs. */
  inRepository(): ScratchObjects {
    return new ScratchObjects(this.repository, this.#folder, { ...this.#config, "core.looseCompression": "-1" }, {});
  }

  /** Runs with an empty index, which spares git from reading a large one. */
  async git(args: string[], extra: Partial<GitOptions> = {}): Promise<Buffer> {
    const env = { ...this.#env, GIT_INDEX_FILE: join(this.#folder, "no-index"), ...extra.env };
    return (await this.repository.inert(args, { ...extra, cwd: this.repository.root, config: this.#config, env }))
      .output;
  }

  /** Runs a command that reads the person's index, and splits its `-z` output. */
  async list(args: string[]): Promise<string[]> {
    return records(await this.git(args, { env: { GIT_INDEX_FILE: join(this.repository.gitDir, "index") } }));
  }

  read(id: string, mostBytes?: number): Promise<Buffer> {
    return this.git(["cat-file", "blob", id], { mostBytes });
  }

  async write(bytes: Buffer): Promise<string> {
    return String(await this.git(["hash-object", "-w", "--no-filters", "--stdin"], { input: bytes })).trim();
  }

  tree(files: Entry[]): Promise<string> {
    return this.#withIndex(files, async (env) =>
      String(await this.git(["write-tree", "--missing-ok"], { env })).trim(),
    );
  }

  /** Stores these files from the disk as `git add` would over the given entries, which decide modes and line endings. */
  async add(files: Entry[]): Promise<Map<string, Version>> {
    if (!files.length) return new Map();
    return this.#withIndex(files, async (env) => {
      const input = asInput(files.map(([path]) => path));
      await this.git(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], { env, input });
      return indexEntries(records(await this.git(["ls-files", "--stage", "-z"], { env })));
    });
  }

  /** Writes these files under `folder` as a checkout would, through the filters and with their line endings. */
  async checkOut(files: Entry[], folder: string): Promise<void> {
    await this.#withIndex(files, (env) => this.git(["checkout-index", "--all", `--prefix=${folder}/`], { env }));
  }

  async #withIndex<Result>(files: Entry[], work: (env: Environment) => Promise<Result>): Promise<Result> {
    const env = { GIT_INDEX_FILE: join(this.#folder, `index-${randomUUID()}`) };
    const lines = files.flatMap(([path, version]) => (version ? [`${version.mode} ${version.id}\t${path}`] : []));
    try {
      if (lines.length) await this.git(["update-index", "-z", "--index-info"], { env, input: asInput(lines) });
      return await work(env);
    } finally {
      await rm(env.GIT_INDEX_FILE, { force: true });
    }
  }
}

/** Reads the lines of `git ls-files --stage`. */
export function indexEntries(lines: string[]): Map<string, Version> {
  return new Map(lines.map((line) => [line.slice(line.indexOf("\t") + 1), entryOf(...line.split(" ", 2))]));
}
