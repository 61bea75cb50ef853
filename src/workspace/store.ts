import { createHash, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rename, rm, stat, statfs, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { deflate } from "node:zlib";
import pLimit from "p-limit";
import type { Version } from "../core/attribution.ts";
import { messageOf, Refusal } from "../protocol/refusal.ts";
import { batched } from "./batched.ts";
import { blobId } from "./disk.ts";
import { asInput, type Environment, type GitOptions, git, gitRelease, NO_FILE, records } from "./git.ts";

/** This outranks every `.gitattributes`, so that what is stored is the file's own bytes. */
const AS_IT_IS = "* -text -eol -crlf -filter -ident -working-tree-encoding !diff !merge\n";

const CONFIG = {
  "core.bare": "false",
  "core.compression": "1",
  // On macOS, the default leaves what is written in the drive's cache.
  "core.fsyncMethod": "fsync",
  "core.ignoreCase": "false",
  "core.precomposeUnicode": "false",
  "core.attributesFile": NO_FILE,
};

/** A diff of a new or a deleted file needs this one. */
const EMPTY_BLOB = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";
const BATCH_BYTES = 32 * 2 ** 20;
/** A snapshot leaves this much of the disk free, so that the journal can still be written. */
const RESERVE_BYTES = 16 * 2 ** 20;
/** Growth below this is not worth a repack. */
const GROWTH_BYTES = 8 * 2 ** 20;
const MERGES_AT_ONCE = 4;

type Extra = Partial<Omit<GitOptions, "env">> & { env?: Environment };

/** A git repository of Reins' own, which holds the versions of one folder's files. It shares nothing with the person's. */
export class Store {
  readonly path: string;
  /** Before 2.38, git would write a pack for every file. */
  packsInBulk = false;
  readonly #env: Environment;
  readonly #merge = batched((merges: string[][]) => this.#mergeAll(merges));

  constructor(path: string, { PATH, SystemRoot }: Environment) {
    this.path = path;
    this.#env = { PATH, SystemRoot, GIT_DIR: path, GIT_CONFIG_NOSYSTEM: "1", GIT_CONFIG_GLOBAL: NO_FILE };
  }

  async open(): Promise<void> {
    const attributes = join(this.path, "info", "attributes");
    await mkdir(join(this.path, "info"), { recursive: true });
    const release = gitRelease(String(await this.git(["version"], { env: { GIT_DIR: NO_FILE } })));
    if (release < 2032) throw new Refusal("unavailable", "Git 2.32 or later is needed.");
    this.packsInBulk = release >= 2038;
    await this.#removePartialFiles();
    const isWhole = async () => !(await this.#run(["rev-parse", "--git-dir"], { answers: () => true })).code;
    if ((await readFile(attributes, "utf8").catch(() => "")) === AS_IT_IS && (await isWhole())) return;
    // The store is new, or a power cut has damaged it. Its objects stay.
    await this.#remove(["HEAD", "config"]);
    await this.git(["init", "--quiet", "--bare", "--template=", "--object-format=sha1"]);
    await writeFile(attributes, AS_IT_IS);
  }

  /** Removes the index if its checksum is wrong, and says whether it did. The next snapshot makes a new one. */
  async dropDamagedIndex(): Promise<boolean> {
    const index = await readFile(join(this.path, "index")).catch(() => undefined);
    if (!index || createHash("sha1").update(index.subarray(0, -20)).digest().equals(index.subarray(-20))) return false;
    await this.#remove(["index"]);
    return true;
  }

  async requireRoom(bytes: number): Promise<void> {
    const { bavail, bsize } = await statfs(this.path);
    if (bavail * bsize >= bytes + RESERVE_BYTES) return;
    const needed = Math.ceil((bytes + RESERVE_BYTES) / 2 ** 20);
    throw new Refusal("limit", `A snapshot needs ${needed} MB free on the disk that holds ${this.path}.`);
  }

  async git(args: string[], extra: Extra = {}): Promise<Buffer> {
    return (await this.#run(args, extra)).output;
  }

  /**
   * The version is on the disk when this returns, as it may be about to become the only copy. It is written in git's
   * format for a loose object, since a process for each of many files would take ten times as long.
   */
  async write(bytes: Buffer): Promise<string> {
    const id = blobId(bytes);
    const folder = join(this.path, "objects", id.slice(0, 2));
    if (existsSync(join(folder, id.slice(2)))) return id;
    const packed = await promisify(deflate)(Buffer.concat([Buffer.from(`blob ${bytes.length}\0`), bytes]), {
      level: 1,
    });
    const partial = join(folder, `tmp_obj_${randomUUID()}`);
    await mkdir(folder, { recursive: true });
    try {
      await writeFile(partial, packed, { flush: true });
      await rename(partial, join(folder, id.slice(2)));
    } catch (error) {
      await rm(partial, { force: true });
      throw new Refusal("unavailable", `A version could not be saved in ${this.path}: ${messageOf(error)}`);
    }
    return id;
  }

  /** Reads many versions with one process. */
  readAll(ids: string[]): Promise<Buffer[]> {
    return readObjects(ids, (...call) => this.git(...call), `The snapshots in ${this.path} have lost`);
  }

  /** Reads each version once, with only a batch of them in memory. */
  async *readEach(ids: string[]): AsyncGenerator<[id: string, bytes: Buffer]> {
    const unique = [...new Set(ids)];
    const sizes = unique.length ? await this.sizes(unique) : [];
    for (let start = 0, end = 0; start < unique.length; start = end) {
      for (let bytes = 0; end < unique.length && bytes < BATCH_BYTES; end++) bytes += sizes[end] || 0;
      const contents = await this.readAll(unique.slice(start, end));
      for (const [at, bytes] of contents.entries()) yield [unique[start + at] ?? "", bytes];
    }
  }

  async sizes(ids: string[]): Promise<number[]> {
    const input = ids.map((id) => `${id}\n`).join("");
    return String(await this.git(["cat-file", "--batch-check=%(objectsize)"], { input }))
      .split("\n")
      .map(Number);
  }

  tree(files: [path: string, version: Version][]): Promise<string> {
    return this.inScratch(async (folder) => {
      const env = { GIT_INDEX_FILE: join(folder, "index") };
      const lines = files.flatMap(([path, version]) => (version ? [`${version.mode} ${version.id}\t${path}`] : []));
      await this.git(["update-index", "-z", "--index-info"], { env, input: asInput(lines) });
      return String(await this.git(["write-tree"], { env })).trim();
    });
  }

  /** Applies the step from `from` to `to` to `current`. Returns nothing if they touch the same lines, or are not text. */
  merge(current: string, from: string, to: string): Promise<string | undefined> {
    return this.#merge([current, from, to]);
  }

  /** Git merges one file to a process, so a few run at once, and their versions are read together. */
  #mergeAll(merges: string[][]): Promise<(string | undefined)[]> {
    return this.inScratch(async (cwd) => {
      const texts = new Set<string>();
      for await (const [id, bytes] of this.readEach(merges.flat())) {
        if (bytes.includes(0)) continue;
        await writeFile(join(cwd, id), bytes);
        texts.add(id);
      }
      return pLimit(MERGES_AT_ONCE).map(merges, async (ids) => {
        if (!ids.every((id) => texts.has(id))) return undefined;
        const { output, code } = await this.#run(["merge-file", "-p", ...ids], { cwd, answers: (n) => n < 128 });
        return code ? undefined : this.write(output);
      });
    });
  }

  async allObjects(): Promise<string[]> {
    const args = ["cat-file", "--batch-all-objects", "--unordered", "--batch-check=%(objectname) %(objecttype)"];
    return String(await this.git(args)).match(/^\w+(?= blob$)/gm) ?? [];
  }

  /** Gives another store those of these versions that this one has. */
  async copyTo(target: Store, ids: string[]): Promise<void> {
    const wanted = new Set(ids);
    const input = (await this.allObjects()).flatMap((id) => (wanted.has(id) ? `${id}\n` : [])).join("");
    if (input) await this.git(["pack-objects", "-q", "--window=0", join(target.path, "objects/pack/pack")], { input });
  }

  /** Says whether the store has grown by a quarter since it was last packed, which bounds the cost of packing it. */
  async hasGrown(): Promise<boolean> {
    const packed = Number(await readFile(join(this.path, "packed-size"), "utf8").catch(() => 0)) || 0;
    return (await this.#size()) - packed > Math.max(GROWTH_BYTES, packed / 4);
  }

  /** Frees all but these objects and the latest snapshot. What needs no room on the disk is done first. */
  async keepOnly(ids: string[], { repack }: { repack: boolean }): Promise<void> {
    await this.#removePartialFiles(["index.lock"]);
    const indexed = records(await this.git(["ls-files", "--stage", "-z"])).map((line) => line.slice(7, 47));
    const needed = new Set([...ids, ...indexed, EMPTY_BLOB]);
    const blobs = await this.allObjects();
    await this.#removeUnneeded(needed, new Set(blobs));
    if (!repack) return;
    await this.requireRoom(await this.#size());
    const input = blobs.flatMap((id) => (needed.has(id) ? `${id}\n` : [])).join("");
    const folder = join(this.path, "objects", "pack");
    const earlier = await readdir(folder);
    try {
      const name = String(await this.git(["pack-objects", "-q", "--window=0", join(folder, "pack")], { input })).trim();
      await this.git(["prune-packed", "-q"]);
      await this.#remove(earlier.filter((file) => !file.includes(name)).map((file) => `objects/pack/${file}`));
    } finally {
      await this.#removePartialFiles([]);
    }
    await writeFile(join(this.path, "packed-size"), String(await this.#size()));
  }

  /** Removes the loose objects that are not needed, and the packs that hold none that is. */
  async #removeUnneeded(needed: Set<string>, blobs: Set<string>): Promise<void> {
    for (const file of await this.#objectFiles()) {
      const [, start, rest] = /^objects\/(\w\w)\/(\w{38})$/.exec(file) ?? [];
      if (start && !needed.has(start + rest)) {
        // A diff does not wait for its turn, so a tree that it has just made must stay.
        const mayGo = blobs.has(start + rest) || (await stat(join(this.path, file))).mtimeMs < Date.now() - 60_000;
        if (mayGo) await this.#remove([file]);
      }
      if (!file.endsWith(".idx")) continue;
      const listing = await this.git(["show-index"], { input: await readFile(join(this.path, file)) });
      const isNeeded = String(listing)
        .match(/\w{40}/g)
        ?.some((id) => needed.has(id));
      if (!isNeeded) await this.#remove([".idx", ".pack", ".rev"].map((end) => file.replace(".idx", end)));
    }
  }

  /** Removes what a git that failed or was killed has left. */
  async #removePartialFiles(others = ["index.lock", "scratch", "refs/kept"]): Promise<void> {
    await this.#remove([...others, ...(await this.#objectFiles()).filter((file) => /\/\.?tmp[_-]/.test(file))]);
  }

  async #objectFiles(): Promise<string[]> {
    const list = async (folder: string) =>
      (await readdir(join(this.path, folder)).catch(() => [])).map((name) => `${folder}/${name}`);
    const folders = await list("objects");
    return [...folders, ...(await Promise.all(folders.map(list))).flat()];
  }

  async #remove(files: string[]): Promise<void> {
    for (const file of files) await rm(join(this.path, file), { force: true, recursive: true });
  }

  async #size(): Promise<number> {
    const sizes = String(await this.git(["count-objects", "-v"])).match(/(?<=^size(-pack)?: )\d+/gm) ?? [];
    return sizes.reduce((sum, kilobytes) => sum + Number(kilobytes) * 1024, 0);
  }

  #run(args: string[], extra: Extra) {
    const config = { ...CONFIG, ...extra.config };
    return git(args, { cwd: this.path, ...extra, config, env: { ...this.#env, ...extra.env } });
  }

  async inScratch<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
    const folder = join(this.path, "scratch", randomUUID());
    await mkdir(folder, { recursive: true });
    return work(folder).finally(() => rm(folder, { recursive: true, force: true }));
  }
}

/** Reads objects with one process. If one is missing, the refusal is `lost` and its id. */
export async function readObjects(
  ids: string[],
  git: (args: string[], extra: { input: string }) => Promise<Buffer>,
  lost: string,
): Promise<Buffer[]> {
  const output = await git(["cat-file", "--batch=%(objectsize)"], { input: ids.map((id) => `${id}\n`).join("") });
  let at = 0;
  return ids.map((id) => {
    const start = output.indexOf(10, at) + 1;
    const size = Number(output.toString("latin1", at, start));
    if (Number.isNaN(size)) throw new Refusal("unavailable", `${lost} ${id}.`);
    at = start + size + 1;
    return output.subarray(start, start + size);
  });
}
