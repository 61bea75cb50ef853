import { randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Change, isSame, MODES, type Version } from "../core/attribution.ts";
import { Refusal } from "../protocol/refusal.ts";
import { type FileChoice, REVERT_KEPT_DAYS, type Revert } from "../protocol/review.ts";
import { type Comparison, changedSinceShown, requireAsShown, withHunks } from "./comparison.ts";
import { Disk, stampOf } from "./disk.ts";
import { asInput, type Environment, onDisk, shown } from "./git.ts";
import { Reversal } from "./reversal.ts";
import { indexEntries } from "./scratch-objects.ts";
import { Store } from "./store.ts";

const OUTCOME = "nothing was reverted";
const RECORD = "revert.json";

/** Each change leads from what the disk held to what the revert wrote. */
type RevertRecord = { root: string; at: number; changes: Change[] };

/** Takes changes back from the disk. Each revert first saves what it takes in a store of its own, under one folder. */
export class Reverts {
  readonly #folder: string;
  readonly #env: Environment;

  constructor(folder: string, env: Environment) {
    this.#folder = folder;
    this.#env = env;
  }

  /** The caller has made sure that the repository's filters may run. */
  async revert(comparison: Comparison, choices: FileChoice[]): Promise<Revert> {
    const { root } = comparison.objects.repository;
    const id = randomUUID();
    await mkdir(join(this.#folder, id), { recursive: true, mode: 0o700 });
    const store = new Store(join(this.#folder, id), this.#env);
    let reversal: Reversal<Change>;
    let record: RevertRecord;
    let staged: [string, Version][];
    try {
      await store.open();
      const plan = await store.inScratch((scratch) => planRevert(comparison, choices, store, scratch));
      staged = plan.staged;
      reversal = await planExactly(store, root, plan.changes, ["restore", "remove", "none"], OUTCOME);
      const changes = plan.changes.map(({ path, before, after }) => ({ path, before: after, after: before }));
      record = { root, at: Date.now(), changes };
      await writeFile(join(store.path, RECORD), JSON.stringify(record), { flush: true });
    } catch (error) {
      await this.#remove(id);
      throw error;
    }
    await apply(reversal, "reverted");
    if (staged.length) {
      const none = "0".repeat(comparison.head.length || 40);
      const input = asInput(staged.map(([path, entry]) => `${entry?.mode ?? 0} ${entry?.id ?? none}\t${path}`));
      await comparison.objects.repository.inert(["update-index", "-z", "--index-info"], { cwd: root, input });
    }
    return summaryOf(id, record);
  }

  /** Puts back what a revert took, and keeps later edits to other lines. If one file can't take it, none does. */
  async restore(root: string, id: string): Promise<Revert> {
    const record = await this.#read(id);
    if (record?.root !== root) throw new Refusal("not-found", "Reins no longer has that revert.");
    const store = new Store(join(this.#folder, id), this.#env);
    const allowed = ["restore", "remove", "merge", "none"];
    await apply(await planExactly(store, root, record.changes, allowed, "nothing was put back"), "put back");
    await this.#remove(id);
    return summaryOf(id, record);
  }

  /** Returns a workspace's reverts, newest first. This also frees every workspace's old ones. */
  async list(root: string): Promise<Revert[]> {
    const found: Revert[] = [];
    for (const id of await readdir(this.#folder).catch(() => [])) {
      const record = await this.#read(id);
      const at = record?.at ?? (await stat(join(this.#folder, id)).catch(() => undefined))?.mtimeMs ?? Date.now();
      if (at < Date.now() - REVERT_KEPT_DAYS * 86_400_000) await this.#remove(id);
      else if (record?.root === root) found.push(summaryOf(id, record));
    }
    return found.sort((a, b) => b.at - a.at);
  }

  #read(id: string): Promise<RevertRecord | undefined> {
    return readFile(join(this.#folder, id, RECORD), "utf8")
      .then(JSON.parse)
      .catch(() => undefined);
  }

  #remove(id: string): Promise<void> {
    return rm(join(this.#folder, id), { recursive: true, force: true });
  }
}

/** Returns the changes to take back, as bytes on the disk, and the index entries that go back with them. */
async function planRevert(comparison: Comparison, choices: FileChoice[], store: Store, scratch: string) {
  const { objects } = comparison;
  const disk = new Disk(objects.repository.root);
  const index = indexEntries(await objects.list(["ls-files", "--stage", "-z"]));
  const dirty = new Set(
    comparison.head ? await objects.list(["diff-index", "--cached", "--name-only", "-z", "HEAD", "--"]) : index.keys(),
  );
  const chosen = requireAsShown(comparison, choices, OUTCOME);
  const whole = chosen.flatMap(({ parts, hunks }) => (hunks ? [] : parts));
  const files = whole.filter(({ before }) => before?.mode === MODES.file || before?.mode === MODES.executable);
  await objects.checkOut(
    files.map(({ path, before }) => [path, before]),
    scratch,
  );
  const changes: Change[] = [];
  const staged: [string, Version][] = [];
  for (const each of chosen) {
    for (const { path, before, after, stamp } of each.parts) {
      const stats = disk.stat(path);
      const isFile = stats && !stats.isDirectory();
      if ([before, after].some((side) => side?.mode === MODES.notKept) || (isFile && !disk.canKeep(path, stats))) {
        const why = "is a submodule, over 20 MB or unreadable, and Reins could not put it back";
        throw new Refusal("limit", `${shown(path)} ${why}, so ${OUTCOME}. Use git for it.`);
      }
      const now = isFile ? await disk.read(path, stats) : undefined;
      // A file that git has been told to forget and to ignore is on the disk, though the view shows it as deleted.
      if (stampOf(disk.stat(path)) !== stamp || !now !== !after) throw changedSinceShown(shown(path), OUTCOME);
      if (now) await store.write(now.bytes);

      let entry = before;
      let bytes: Buffer | undefined;
      if (each.hunks) {
        const rest = await withHunks(comparison, each, each.hunks, "others");
        entry = { mode: after?.mode ?? "", id: await objects.inRepository().write(rest) };
        // The lines that stay keep the endings that they have on the disk.
        const cleaned = await objects.read(after?.id ?? "");
        if (now?.bytes.equals(cleaned)) bytes = rest;
        else if (now?.bytes.equals(withCrlf(cleaned))) bytes = withCrlf(rest);
        else bytes = await objects.git(["cat-file", "--filters", `--path=${shown(path)}`, entry.id]);
      } else if (entry) {
        bytes = await (entry.mode === MODES.link ? objects.read(entry.id) : readFile(onDisk(scratch, path)));
      }
      const wanted = entry && bytes ? { mode: entry.mode, id: await store.write(bytes) } : null;
      changes.push({ path, before: wanted, after: now?.version ?? null });
      // A staged copy of what is reverted would bring it back with the next commit. Other staged work stays.
      if (dirty.has(path) && isSame(index.get(path) ?? null, after)) staged.push([path, entry]);
    }
  }
  return { changes, staged };
}

async function planExactly(store: Store, root: string, changes: Change[], allowed: string[], outcome: string) {
  const reversal = new Reversal(store, root);
  await reversal.plan(changes, () => undefined);
  const other = reversal.files.find(({ action }) => !allowed.includes(action));
  if (!other) return reversal;
  if (!other.reason) throw changedSinceShown(other.path, outcome);
  throw new Refusal("conflict", `${other.path}: ${other.reason} So ${outcome}.`);
}

async function apply(reversal: Reversal<Change>, verb: string): Promise<void> {
  const failed = [...(await reversal.apply())].map(([path, reason]) => `${shown(path)}: ${reason}`);
  if (failed.length) throw new Refusal("conflict", [`These files were not ${verb}:`, ...failed].join("\n"));
}

function withCrlf(bytes: Buffer): Buffer {
  return Buffer.from(bytes.toString("latin1").replaceAll("\n", "\r\n"), "latin1");
}

function summaryOf(id: string, { at, changes }: RevertRecord): Revert {
  return { id, at, paths: changes.map(({ path }) => shown(path)) };
}
