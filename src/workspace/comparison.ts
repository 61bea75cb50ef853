import { type Change, isSame, MODES, type Version } from "../core/attribution.ts";
import { CHANGE_LIMITS, type FilePatch } from "../protocol/changes.ts";
import { Refusal } from "../protocol/refusal.ts";
import type { FileChoice } from "../protocol/review.ts";
import { type Base, startOfWork } from "./base.ts";
import { type Described, describe, patchOf, sidesOf } from "./diffs.ts";
import { Disk, stampOf, standIn } from "./disk.ts";
import { isUnder } from "./git.ts";
import { applyHunks, hunksOf } from "./hunks.ts";
import { isPlaceholder } from "./placeholders.ts";
import type { ScratchObjects } from "./scratch-objects.ts";
import { entryOf } from "./status.ts";

/** Its versions are as git would commit them. A `large` file has a stand-in for its `after`. */
export type DiskChange = Change & { isUntracked?: boolean; isLarge?: boolean; stamp?: string };

export type ComparedFile = Described<DiskChange>;

/** This is how the disk differs from one commit, untracked files included. */
export type Comparison = {
  objects: ScratchObjects;
  head: string;
  branch: string;
  files: ComparedFile[];
  more: number;
};

/**
 * Compares with the last commit, or with the merge base of `base`. This writes nothing to the repository, and leaves
 * out Reins's data folder, which holds its keys.
 */
export async function compare(
  objects: ScratchObjects,
  base: Base | undefined,
  dataFolder: string,
  mostFiles: number = CHANGE_LIMITS.listedFiles,
): Promise<Comparison> {
  const { repository } = objects;
  const [head, branch, mergeBase] = await Promise.all([
    repository.ask("rev-parse", "--quiet", "--verify", "HEAD"),
    repository.currentBranch(),
    base && mergeBaseOf(objects, base),
  ]);
  const from = mergeBase || head || (await objects.tree([]));
  const { changes, unread } = await changesSince(objects, from, isUnder(repository.root, dataFolder), mostFiles);
  const described = await describe(objects, changes);
  const files = described.slice(0, mostFiles);
  for (const { file, parts } of files) {
    const [before, after] = sidesOf({ file, parts });
    file.version += `-${before?.mode ?? 0}-${after?.mode ?? 0}`;
    // Git writes a submodule with the mode that Reins gives to a file that it does not keep.
    if (file.content === "large" && !parts.some(({ isLarge }) => isLarge)) {
      Object.assign(file, { content: "binary", modeNote: "Submodule" });
    }
  }
  return { objects, head, branch, files, more: described.length - files.length + unread };
}

/** Commits from the base are not the branch's own, whether they came from its remote or are still being merged. */
async function mergeBaseOf({ repository }: ScratchObjects, base: Base): Promise<string> {
  const current = await repository.ask("symbolic-ref", "--quiet", "HEAD");
  // On the base itself, what is not pushed yet is the branch's own.
  const tips = base.tips.filter((tip) => tip !== current);
  if (!tips.length) return "";
  const found = await startOfWork(repository, { ...base, tips });
  if (!found)
    throw new Refusal("conflict", `This branch shares no commit with ${base.branch}, so they can't be compared.`);
  return found;
}

async function changesSince(
  objects: ScratchObjects,
  from: string,
  isHidden: (path: string) => boolean,
  mostFiles: number,
) {
  const [fields, others] = await Promise.all([
    objects.list(["diff-index", "-z", "--no-renames", "--ignore-submodules=dirty", from, "--"]),
    objects.list(["ls-files", "-z", "--others", "--exclude-standard"]),
  ]);
  const changes = new Map<string, DiskChange>();
  for (let at = 0; at < fields.length; at += 2) {
    const [oldMode, newMode, oldId, newId] = (fields[at] ?? "").slice(1).split(" ");
    const path = fields[at + 1] ?? "";
    if (!isHidden(path)) changes.set(path, { path, before: entryOf(oldMode, oldId), after: entryOf(newMode, newId) });
  }
  // A name that ends with a slash is another repository.
  const untracked = others.filter(
    (path) => !path.endsWith("/") && !isHidden(path) && !isPlaceholder(objects.repository.root, path),
  );
  for (const path of untracked.slice(0, mostFiles)) {
    changes.set(path, { path, before: changes.get(path)?.before ?? null, after: null, isUntracked: true });
  }

  const disk = new Disk(objects.repository.root);
  const unknown: [string, Version][] = [];
  for (const change of changes.values()) {
    const { path, before, after, isUntracked } = change;
    const stats = disk.stat(path);
    change.stamp = stampOf(stats);
    // Git gives an id of zeros for a file that may differ from the index.
    if (!isUntracked && !/^0+$/.test(after?.id ?? "")) continue;
    if (stats && !stats.isDirectory() && !disk.canKeep(path, stats)) {
      change.after = { mode: MODES.notKept, id: standIn(stats).id.padEnd(from.length, "0") };
      change.isLarge = true;
    } else unknown.push([path, before && { id: before.id, mode: (after ?? before).mode }]);
  }
  const added = await objects.add(unknown);
  for (const [path] of unknown) Object.assign(changes.get(path) ?? {}, { after: added.get(path) ?? null });
  return {
    changes: [...changes.values()].filter(({ before, after }) => !isSame(before, after)),
    unread: Math.max(0, untracked.length - mostFiles),
  };
}

export function patchOfFile({ objects }: Comparison, file: ComparedFile): Promise<FilePatch> {
  return patchOf(objects, ...sidesOf(file));
}

/** Returns a function that finds a file only if it is still as it was shown. */
export function finderOf({ files }: Comparison): (choice: FileChoice) => ComparedFile | undefined {
  const keyOf = ({ path, version }: FileChoice) => `${path}\0${version}`;
  const byKey = new Map(files.map((each) => [keyOf(each.file), each]));
  return (choice) => byKey.get(keyOf(choice));
}

/** Pairs each choice with its file. `outcome` says what a refusal means, such as "nothing was committed". */
export function requireAsShown(comparison: Comparison, choices: FileChoice[], outcome: string) {
  if (new Set(choices.map(({ path }) => path)).size < choices.length) {
    throw new Refusal("invalid", `A file is named twice, so ${outcome}.`);
  }
  const find = finderOf(comparison);
  return choices.map((choice) => {
    const found = find(choice);
    if (!found) throw changedSinceShown(choice.path, outcome);
    return { ...found, hunks: choice.hunks };
  });
}

export function changedSinceShown(path: string, outcome: string): Refusal {
  return new Refusal("conflict", `${path} has changed since it was shown, so ${outcome}. Look at it again.`);
}

/** Returns the file's old content with only the chosen hunks applied, or with only the others. */
export async function withHunks(
  comparison: Comparison,
  compared: ComparedFile,
  chosen: number[],
  applied: "chosen" | "others",
): Promise<Buffer> {
  const { path, status, content } = compared.file;
  const [before, after] = sidesOf(compared);
  const { patch, clipped } = await patchOfFile(comparison, compared);
  const isLink = before?.mode === MODES.link || after?.mode === MODES.link;
  if (!before || !after || status !== "modified" || content !== "text" || clipped || isLink) {
    throw new Refusal("invalid", `${path} can only be taken as a whole.`);
  }
  const hunks = hunksOf(patch);
  if (chosen.some((index) => !hunks[index])) throw new Refusal("invalid", `${path} has no such hunk.`);
  const { objects } = comparison;
  const kept = hunks.filter((_, index) => chosen.includes(index) === (applied === "chosen"));
  return applyHunks(await objects.read(before.id), await objects.read(after.id), kept);
}
