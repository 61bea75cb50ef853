import { type Change, MODES, type Version } from "../core/attribution.ts";
import { CHANGE_LIMITS, type ChangedFile, type FilePatch, type FileText } from "../protocol/changes.ts";
import { records, shown } from "./git.ts";
import type { Store } from "./store.ts";

/** A file as a person reads it, and the one or two changes that it stands for: a rename's old path comes first. */
export type Described<Given> = { file: ChangedFile; parts: Given[] };

/** The snapshot store and a repository's objects both serve as this. */
type Objects = Pick<Store, "git" | "tree" | "write">;

const NOTHING = Buffer.alloc(0);

/** Counts lines and pairs up renames. */
export async function describe<Given extends Change>(store: Objects, changes: Given[]): Promise<Described<Given>[]> {
  if (!changes.length) return [];
  const sides = (["before", "after"] as const).map((side) =>
    store.tree(changes.map((each) => [each.path, each[side]])),
  );
  const fields = records(await store.git(["diff-tree", "-r", "-z", "-M", "--numstat", ...(await Promise.all(sides))]));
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
    const isLarge = [before, after].some((version) => version?.mode === MODES.notKept);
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

export async function patchOf(
  store: Objects,
  before: Version,
  after: Version,
  mostBytes: number = CHANGE_LIMITS.shownBytes,
): Promise<FilePatch> {
  if ([before, after].some((version) => version?.mode === MODES.notKept)) return { patch: "", clipped: false };
  const ids = await Promise.all([before, after].map((version) => version?.id ?? store.write(NOTHING)));
  const output = await store.git(["diff", "--no-color", "--no-ext-diff", "--no-textconv", ...ids], { mostBytes });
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
