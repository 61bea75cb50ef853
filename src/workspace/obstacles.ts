import { type CheckoutState, uncommittedIn } from "./checkout-state.ts";
import { Disk } from "./disk.ts";
import { shown } from "./git.ts";
import type { Repository } from "./repository.ts";

/**
 * Returns the uncommitted and ignored files that taking a checkout to `tree` would overwrite. Git guards the first
 * kind itself, but names them only in prose, and replaces the second kind without a word.
 */
export async function obstaclesTo(repository: Repository, checkout: CheckoutState, tree: string): Promise<string[]> {
  const args = ["diff-tree", "-r", "--raw", "--no-renames", "-z", checkout.head, tree];
  const fields = await repository.list(args);
  const changes = new Map<string, string>();
  for (let at = 0; at < fields.length; at += 2) changes.set(fields[at + 1] ?? "", fields[at] ?? "");
  const disk = new Disk(repository.root);
  const isDeleted = (path: string) => changes.get(path)?.endsWith("D") ?? false;
  // On a disk that ignores case, a rename from `a` to `A` finds the old file under the new name.
  const deleted = new Set([...changes.keys()].filter(isDeleted).map((path) => disk.stat(path)?.ino));
  const obstacles = new Set(uncommittedIn(checkout).filter((path) => changes.has(path)));
  for (const [path, change] of changes) {
    // Git leaves what is in a submodule's folder alone.
    if (!change.endsWith("A") || (change.includes(" 160000 ") && disk.stat(path)?.isDirectory())) continue;
    const parent = disk.obstacle(path);
    if (parent && !isDeleted(parent)) obstacles.add(parent);
    disk.everyLeaf(path, (leaf) => {
      const stats = disk.stat(leaf);
      if (stats && !stats.isDirectory() && !deleted.has(stats.ino)) obstacles.add(leaf);
      return true;
    });
  }
  return [...obstacles].map(shown).sort();
}
