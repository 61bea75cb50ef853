import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { MODES, type Version } from "../core/attribution.ts";
import { asInput, records, shown } from "./git.ts";
import type { Repository } from "./repository.ts";
import type { Store } from "./store.ts";

/**
 * Carries file versions between the snapshot store and the person's repository. The store has the bytes that were on
 * the disk, and git has them as its filters and its rules for line endings leave them. Paths start at the root.
 */
export class Blobs {
  readonly #repository: Repository;
  readonly #store: Store;
  readonly #config: Record<string, string>;
  /** The paths that have a filter or another conversion besides that of line endings. */
  readonly #filtered = new Set<string>();
  /** The store's versions that `survey` has read, and whether each has CRLF line endings. */
  readonly #hasCrlf = new Map<string, boolean>();
  readonly #cleaned = new Map<string, Promise<Version>>();

  constructor(repository: Repository, store: Store, config: Record<string, string>) {
    this.#repository = repository;
    this.#store = store;
    this.#config = config;
  }

  /** Finds out in bulk which of these git would convert, so that the others need no process each. */
  async survey(paths: string[], versions: Version[]): Promise<void> {
    const args = ["check-attr", "-z", "--stdin", "filter", "ident", "working-tree-encoding"];
    const fields = records(await this.#git(args, { input: asInput(paths) }));
    for (let at = 0; at < fields.length; at += 3) {
      if (!/^(unspecified|unset)$/.test(fields[at + 2] ?? "")) this.#filtered.add(fields[at] ?? "");
    }
    const ids = versions.flatMap((version) => (version && version.mode !== MODES.notKept ? [version.id] : []));
    for await (const [id, bytes] of this.#store.readEach(ids)) this.#hasCrlf.set(id, bytes.includes("\r\n"));
  }

  /** Returns a surveyed version as git would commit it over `head`. The person's repository is not written to. */
  clean(path: string, version: Version, head: Version): Promise<Version> {
    const key = `${version?.mode} ${version?.id} ${path}`;
    const cleaned = this.#cleaned.get(key) ?? this.#convert(path, version, head);
    this.#cleaned.set(key, cleaned);
    return cleaned;
  }

  async #convert(path: string, version: Version, head: Version): Promise<Version> {
    if (!version || version.mode === MODES.link || version.mode === MODES.notKept) return version;
    if (!this.#filtered.has(path)) {
      // A file that was committed with CRLF keeps it, or every line of it would change.
      if (!this.#hasCrlf.get(version.id) || version.id === head?.id) return version;
      if (head && (await this.#git(["cat-file", "blob", head.id])).includes("\r\n")) return version;
    }
    return this.#store.inScratch(async (folder) => {
      const env = { GIT_OBJECT_DIRECTORY: join(folder, "objects") };
      await mkdir(env.GIT_OBJECT_DIRECTORY);
      const [input] = await this.#store.readAll([version.id]);
      const id = await this.#git(["hash-object", "-w", "--stdin", `--path=${shown(path)}`], { input, env });
      const bytes = await this.#git(["cat-file", "blob", String(id).trim()], { env });
      return { mode: version.mode, id: await this.#store.write(bytes) };
    });
  }

  /** Copies an entry of the repository into the store. */
  async toStore(entry: Version): Promise<Version> {
    if (!entry || entry.mode === MODES.notKept || this.#hasCrlf.has(entry.id)) return entry;
    return { mode: entry.mode, id: await this.#store.write(await this.#git(["cat-file", "blob", entry.id])) };
  }

  /** Copies versions into the repository as they are. Returns their ids there, by their ids in the store. */
  toRepository(ids: string[]): Promise<Map<string, string>> {
    return this.#store.inScratch(async (folder) => {
      const unique = [...new Set(ids)];
      for await (const [id, bytes] of this.#store.readEach(unique)) await writeFile(join(folder, id), bytes);
      const input = unique.map((id) => `${join(folder, id)}\n`).join("");
      const made = String(await this.#git(["hash-object", "-w", "--no-filters", "--stdin-paths"], { input }));
      return new Map(made.split("\n", unique.length).map((id, at) => [unique[at] ?? "", id]));
    });
  }

  async #git(args: string[], extra: Parameters<Repository["inert"]>[1] = {}): Promise<Buffer> {
    return (await this.#repository.inert(args, { cwd: this.#repository.root, config: this.#config, ...extra })).output;
  }
}
