import { isSame, type Version } from "../core/attribution.ts";
import { Refusal } from "../protocol/refusal.ts";
import type { FileChoice } from "../protocol/review.ts";
import { type CommitEntry, type PreparedCommit, requireNothingUnderWay, stalePreview } from "./commit.ts";
import { type Comparison, changedSinceShown, requireAsShown, withHunks } from "./comparison.ts";
import { sidesOf } from "./diffs.ts";
import { Disk, stampOf } from "./disk.ts";
import { shown } from "./git.ts";
import { readStatus } from "./status.ts";
import type { Store } from "./store.ts";

const OUTCOME = "nothing was committed";

/**
 * Prepares a commit of files and hunks of a comparison with the last commit. A whole file is staged as `git add` would.
 * The caller has made sure that the repository's filters may run.
 */
export async function prepareChoice(
  comparison: Comparison,
  choices: FileChoice[],
  openStore: () => Promise<Store>,
): Promise<PreparedCommit> {
  const { repository } = comparison.objects;
  const status = await readStatus(repository, {});
  requireNothingUnderWay(repository, status);
  if (status.head !== comparison.head) throw stalePreview();
  const chosen = requireAsShown(comparison, choices, OUTCOME);
  const objects = comparison.objects.inRepository();
  const indexed = (path: string) => status.files.get(path)?.index ?? null;

  const whole = chosen.flatMap(({ parts, hunks }) => (hunks ? [] : parts));
  const dirty = whole.filter(({ path, after }) => after && !isSame(after, indexed(path)));
  const added = await objects.add(
    dirty.map(({ path, before }) => [path, before && { id: before.id, mode: (indexed(path) ?? before).mode }]),
  );
  const disk = new Disk(repository.root);
  const entries = whole.map(({ path, after, isLarge, stamp }): CommitEntry => {
    const committed = added.get(path) ?? (after && indexed(path));
    const isAsShown = isLarge ? stampOf(disk.stat(path)) === stamp : committed?.id === after?.id;
    if (!isAsShown) throw changedSinceShown(shown(path), OUTCOME);
    return { path, committed, staged: committed, isWhole: true };
  });

  /** Returns what the index should hold after the commit, so that other staged lines stay staged. */
  async function stagedAfter(path: string, head: Version, committed: NonNullable<Version>, onDisk: Version) {
    const index = indexed(path);
    if (!index || !head || index.id === head.id) return { ...committed, mode: (index ?? committed).mode };
    if (index.id === onDisk?.id) return index;
    const store = await openStore();
    const copy = async (id: string) => store.write(await objects.read(id));
    const merged = await store.merge(await copy(index.id), await copy(head.id), await copy(committed.id));
    const [bytes] = merged ? await store.readAll([merged]) : [];
    if (bytes) return { ...index, id: await objects.write(bytes) };
    throw new Refusal("conflict", `A different version of these lines of ${shown(path)} is staged, so ${OUTCOME}.`);
  }
  for (const each of chosen) {
    if (!each.hunks) continue;
    const [before, after] = sidesOf(each);
    const path = each.parts[0]?.path ?? "";
    const id = await objects.write(await withHunks(comparison, each, each.hunks, "chosen"));
    const committed = { id, mode: before?.mode ?? "" };
    const staged = await stagedAfter(path, before, committed, after);
    entries.push({ path, committed, staged, isWhole: isSame(committed, after) && isSame(staged, after) });
  }
  return { status, entries };
}
