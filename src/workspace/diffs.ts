import { type Change, MODES, type Version } from "../core/attribution.ts";
import { CHANGE_LIMITS, type ChangedFile, type FileDiff, type FilePatch, type FileText } from "../protocol/changes.ts";
import { records, shown } from "./git.ts";
import type { Store } from "./store.ts";

/** A file as a person reads it, and the one or two changes that it stands for: a rename's old path comes first. */
export type Described<Given> = { file: ChangedFile; parts: Given[] };

/** The snapshot store and a repository's objects both serve as this. */
type Objects = Pick<Store, "git" | "tree" | "write">;

type Sides = [before: Version, after: Version];

const NOTHING = Buffer.alloc(0);
const NO_PATCH: FilePatch = { patch: "", clipped: false };
const DIFF = ["diff", "--no-color", "--no-ext-diff", "--no-textconv"];
/** This has to be more than one file may show, so that every batch holds at least one. */
const BATCH_BYTES = 4 * CHANGE_LIMITS.shownBytes;
const FILES_FOR_ONE_PROCESS = 500;

/** Counts lines and pairs up renames. */
export async function describe<Given extends Change>(store: Objects, changes: Given[]): Promise<Described<Given>[]> {
  if (!changes.length) return [];
  // Git counts on one core. A file that stays is never half of a rename, so a second process can take some of those.
  const staying = changes.filter(({ before, after }) => before && after);
  const apart = new Set(staying.length > FILES_FOR_ONE_PROCESS ? staying.slice(0, changes.length / 2) : []);
  const shares = [changes.filter((change) => !apart.has(change)), [...apart]].filter((share) => share.length);
  const fields = (await Promise.all(shares.map((share) => countLines(store, share)))).flat();
  const counted = new Map<string, { added: string; removed: string; from?: string }>();
  for (let at = 0; at < fields.length; at++) {
    const [, added = "", removed = "", path] = /^(\S+)\t(\S+)\t(.*)$/s.exec(fields[at] ?? "") ?? [];
    const from = path ? undefined : fields[++at];
    counted.set(path || (fields[++at] ?? ""), { added, removed, from });
  }
  const byPath = new Map(changes.map((change) => [change.path, change]));
  const renamed = new Set([...counted.values()].map(({ from }) => from));
  const standing = changes.filter(({ path }) => !renamed.has(path)).sort((a, b) => (a.path < b.path ? -1 : 1));
  return standing.map((change) => {
    const count = counted.get(change.path);
    const source = byPath.get(count?.from ?? "");
    const { before } = source ?? change;
    const { after } = change;
    const isLarge = !isKept([before, after]);
    const file: ChangedFile = {
      path: shown(change.path),
      status: source ? "renamed" : !before ? "added" : after ? "modified" : "deleted",
      from: source && shown(source.path),
      version: [before, after].map((side) => side?.id.slice(0, 12)).join("-"),
      added: isLarge ? 0 : Number(count?.added) || 0,
      removed: isLarge ? 0 : Number(count?.removed) || 0,
      content: isLarge ? "large" : count?.added === "-" ? "binary" : "text",
      modeNote: modeNote(before, after),
      doubt: change.doubt ?? source?.doubt,
    };
    return { file, parts: source ? [source, change] : [change] };
  });
}

async function countLines(store: Objects, changes: Change[]): Promise<string[]> {
  const trees = (["before", "after"] as const).map((side) =>
    store.tree(changes.map((each) => [each.path, each[side]])),
  );
  return records(await store.git(["diff-tree", "-r", "-z", "-M", "--numstat", ...(await Promise.all(trees))]));
}

export async function patchOf(
  store: Objects,
  before: Version,
  after: Version,
  mostBytes: number = CHANGE_LIMITS.shownBytes,
): Promise<FilePatch> {
  if (!isKept([before, after])) return NO_PATCH;
  const ids = await Promise.all([before, after].map((version) => version?.id ?? store.write(NOTHING)));
  return hunksIn(await store.git([...DIFF, ...ids], { mostBytes }), mostBytes);
}

/** Gives all these files in order, a batch at a time, with their patches if those are `wanted`. */
export async function* diffsOf(
  store: Objects,
  files: Described<Change>[],
  wanted: boolean,
): AsyncGenerator<FileDiff[]> {
  const hasPatch = ({ file }: Described<Change>) => wanted && file.content === "text" && !file.withheld;
  for (let start = 0, size: number = CHANGE_LIMITS.listedFiles; start < files.length; ) {
    const batch = files.slice(start, start + size);
    const sides = batch.map((each): Sides => (hasPatch(each) ? sidesOf(each) : [null, null]));
    const patches = wanted ? await patchesOf(store, sides) : undefined;
    const done = batch.slice(0, patches?.length);
    yield done.map((each, at) => (hasPatch(each) ? { ...each.file, ...patches?.[at] } : each.file));
    start += done.length;
    // Where few files fill a batch, naming thousands for each would cost more than their patches.
    size = Math.min(CHANGE_LIMITS.listedFiles, 4 * done.length);
  }
}

export function sidesOf({ parts }: Described<Change>): Sides {
  return [parts[0]?.before ?? null, parts.at(-1)?.after ?? null];
}

/** Gives what `patchOf` would for the first of these files, at least one and as many as fit, with one run of `git diff`. */
async function patchesOf(store: Objects, files: Sides[]): Promise<FilePatch[]> {
  // Each file is named by its place, which keeps them in order and needs no unquoting. Only contents are compared.
  async function treeOf(side: 0 | 1) {
    const entries = files.flatMap((sides, place) => {
      const id = isKept(sides) && sides[side]?.id;
      return id ? [Buffer.from(`${MODES.file} ${String(place).padStart(6, "0")}\0`), Buffer.from(id, "hex")] : [];
    });
    // Unlike `mktree`, this opens none of the files.
    const args = ["hash-object", "-t", "tree", "-w", "--stdin"];
    return String(await store.git(args, { input: Buffer.concat(entries) })).trim();
  }
  const trees = await Promise.all([treeOf(0), treeOf(1)]);
  const args = [...DIFF, "--no-renames", "--no-prefix", "-O/dev/null", ...trees];
  const output = await store.git(args, { mostBytes: BATCH_BYTES });
  const starts = [...output.toString("latin1").matchAll(/(?<=^|\n)diff --git (\d+) /g)];
  const patches = files.map(() => NO_PATCH);
  for (const [at, { index, 1: name }] of starts.entries()) {
    const end = starts[at + 1]?.index;
    const patch = hunksIn(output.subarray(index, end), CHANGE_LIMITS.shownBytes);
    patches[Number(name)] = patch;
    if (end === undefined && output.length > BATCH_BYTES) patches.length = Number(name) + Number(patch.clipped);
  }
  return patches;
}

function isKept(sides: Sides): boolean {
  return sides.every((version) => version?.mode !== MODES.notKept);
}

function hunksIn(output: Buffer, mostBytes: number): FilePatch {
  const clipped = output.length > mostBytes;
  const text = output.toString("utf8", 0, mostBytes);
  const start = text.indexOf("\n@@ ");
  return { patch: start < 0 ? "" : text.slice(start + 1), clipped };
}

export async function textOf(store: Objects, version: Version): Promise<FileText> {
  if (!version || version.mode === MODES.notKept) return { text: "", clipped: false };
  const mostBytes = CHANGE_LIMITS.shownBytes;
  const bytes = await store.git(["cat-file", "blob", version.id], { mostBytes });
  const clipped = bytes.length > mostBytes;
  return { text: bytes.toString("utf8", 0, clipped ? bytes.lastIndexOf(10, mostBytes) + 1 : undefined), clipped };
}

function modeNote(before: Version, after: Version): string | undefined {
  if ((after ?? before)?.mode === MODES.link) return "Symbolic link";
  if (after?.mode === MODES.executable && before?.mode === MODES.file) return "Made executable";
  return after?.mode === MODES.file && before?.mode === MODES.executable ? "No longer executable" : undefined;
}
