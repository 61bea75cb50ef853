import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { MODES, type Version } from "../core/attribution.ts";
import { batched } from "./batched.ts";
import { asInput, records, shown } from "./git.ts";
import type { Repository } from "./repository.ts";
import { readObjects, type Store } from "./store.ts";

/** What git does to a path as it adds it. Under `auto`, it converts line endings only in what looks like text. */
type Conversion = "none" | "auto" | "text" | "filter";

type Content = { hasCrlf: boolean; isBinary: boolean };

const ATTRIBUTES = ["text", "crlf", "eol", "filter", "ident", "working-tree-encoding"];

/** Git takes text without these for text in any case: control characters but the usual ones, and a lone CR. */
const UNUSUAL = /[^\t\n\r -~\x80-\xff]|\r(?!\n)/;

/**
 * Carries file versions between the snapshot store and the person's repository. The store has the bytes that were on
 * the disk, and git has them as its filters and its rules for line endings leave them. Paths start at the root.
 */
export class Blobs {
  readonly #repository: Repository;
  readonly #store: Store;
  readonly #config: Record<string, string>;
  readonly #conversions = new Map<string, Conversion>();
  /** `survey` found this in the store's versions. */
  readonly #contents = new Map<string, Content>();
  /** The ids of plain texts with CRLF, and the ids of the same texts with LF. */
  readonly #withLf = new Map<string, string>();
  readonly #cleaned = new Map<string, Promise<Version>>();
  readonly #read = batched((ids: string[]) =>
    readObjects(ids, (...call) => this.#git(...call), "The repository lacks"),
  );

  constructor(repository: Repository, store: Store, config: Record<string, string>) {
    this.#repository = repository;
    this.#store = store;
    this.#config = config;
  }

  /** Finds out in bulk which of these git would convert, so that the others need no process each. */
  async survey(paths: string[], versions: Version[]): Promise<void> {
    const fields = records(await this.#git(["check-attr", "-z", "--stdin", ...ATTRIBUTES], { input: asInput(paths) }));
    const autocrlf = await this.#repository.ask("config", "--type=bool-or-str", "core.autocrlf");
    for (const [at, path] of paths.entries()) {
      const values = ATTRIBUTES.map((_, index) => fields[(at * ATTRIBUTES.length + index) * 3 + 2] ?? "");
      this.#conversions.set(path, conversionOf(values, autocrlf === "true" || autocrlf === "input"));
    }
    const mayConvert = [...this.#conversions.values()].some((conversion) => conversion !== "none");
    const ids = versions.flatMap((version) => (version && version.mode !== MODES.notKept ? [version.id] : []));
    await this.#store.inScratch(async (folder) => {
      const plain: string[] = [];
      for await (const [id, bytes] of this.#store.readEach(ids)) {
        const content = { hasCrlf: bytes.includes("\r\n"), isBinary: bytes.includes(0) };
        this.#contents.set(id, content);
        if (!mayConvert || !content.hasCrlf || UNUSUAL.test(bytes.toString("latin1"))) continue;
        await writeFile(join(folder, id), bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
        plain.push(id);
      }
      for (const [id, made] of await hashFiles(folder, plain, (...call) => this.#store.git(...call))) {
        this.#withLf.set(id, made);
        this.#contents.set(made, { hasCrlf: false, isBinary: false });
      }
    });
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
    const conversion = this.#conversions.get(path);
    if (conversion !== "filter") {
      const { hasCrlf, isBinary } = this.#contents.get(version.id) ?? {};
      if (conversion === "none" || !hasCrlf || (isBinary && conversion === "auto")) return version;
      // A file that was committed with CRLF keeps it, or every line of it would change.
      if (head && (await this.#isCommittedWithCrlf(head.id))) return version;
      const id = this.#withLf.get(version.id);
      if (id) return { mode: version.mode, id };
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
    if (!entry || entry.mode === MODES.notKept || this.#contents.has(entry.id)) return entry;
    return { mode: entry.mode, id: await this.#store.write(await this.#read(entry.id)) };
  }

  /** Copies versions into the repository as they are. Returns their ids there, by their ids in the store. */
  toRepository(ids: string[]): Promise<Map<string, string>> {
    return this.#store.inScratch(async (folder) => {
      const unique = [...new Set(ids)];
      for await (const [id, bytes] of this.#store.readEach(unique)) await writeFile(join(folder, id), bytes);
      return hashFiles(folder, unique, (...call) => this.#git(...call));
    });
  }

  async #isCommittedWithCrlf(id: string): Promise<boolean> {
    return this.#contents.get(id)?.hasCrlf ?? (await this.#read(id)).includes("\r\n");
  }

  async #git(args: string[], extra: Parameters<Repository["inert"]>[1] = {}): Promise<Buffer> {
    return (await this.#repository.inert(args, { cwd: this.#repository.root, config: this.#config, ...extra })).output;
  }
}

function conversionOf([text, crlf, eol, ...filters]: string[], autocrlf: boolean): Conversion {
  if (filters.some((value) => value !== "unspecified" && value !== "unset")) return "filter";
  const setting = text === "unspecified" ? crlf : text;
  if (setting === "unset") return "none";
  if (setting === "auto") return "auto";
  if (setting === "set" || setting === "input" || eol === "lf" || eol === "crlf") return "text";
  return autocrlf ? "auto" : "none";
}

/** Stores a folder's files as they are, with one process. Returns their ids by their names. */
async function hashFiles(
  folder: string,
  names: string[],
  git: (args: string[], extra: { input: string }) => Promise<Buffer>,
): Promise<Map<string, string>> {
  if (!names.length) return new Map();
  const input = names.map((name) => `${join(folder, name)}\n`).join("");
  const ids = String(await git(["hash-object", "-w", "--no-filters", "--stdin-paths"], { input })).split("\n");
  return new Map(names.map((name, at) => [name, ids[at] ?? ""]));
}
