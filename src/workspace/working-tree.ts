import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { copyFile, mkdir, mkdtemp, rm, stat, utimes } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { shown } from "./git.ts";
import { isPlaceholder } from "./placeholders.ts";
import type { Repository } from "./repository.ts";

/** Returns an id for the files as they are. It is `treeOfEverything`, unless a submodule has uncommitted changes. */
export async function workingTreeId(repository: Repository): Promise<string> {
  const [tree, edited] = await Promise.all([treeOfEverything(repository), editedSubmodules(repository)]);
  return edited.length
    ? createHash("sha1")
        .update(JSON.stringify([tree, edited]))
        .digest("hex")
    : tree;
}

/** A tree has only a submodule's commit, so it tells nothing of these. */
export async function editedSubmodules(repository: Repository): Promise<{ path: string; id: string }[]> {
  const { root } = repository;
  if (!existsSync(join(root, ".gitmodules"))) return [];
  const index = await repository.list(["ls-files", "-z", "--stage"]);
  const edited = [];
  for (const line of index.filter((each) => each.startsWith("160000 "))) {
    const path = shown(line.slice(line.indexOf("\t") + 1));
    if (!existsSync(join(root, path, ".git"))) continue;
    const submodule = await repository.at(join(root, path));
    const id = await workingTreeId(submodule);
    if (id !== (await submodule.ask("rev-parse", "--quiet", "--verify", "HEAD^{tree}"))) edited.push({ path, id });
  }
  return edited;
}

/**
 * Returns the id of the tree that a commit of everything would have, untracked files included. With nothing
 * uncommitted, that is `HEAD^{tree}`. It writes nothing to the repository, and runs none of its programs.
 */
async function treeOfEverything(repository: Repository): Promise<string> {
  const scratch = await mkdtemp(join(tmpdir(), "reins-tree-"));
  try {
    const [index, copy] = [join(repository.gitDir, "index"), join(scratch, "index")];
    const [stats, objects, filtersOff] = await Promise.all([
      stat(index).catch(() => undefined),
      repository.ask("rev-parse", "--path-format=absolute", "--git-path", "objects"),
      repository.withoutFilters(),
      mkdir(join(scratch, "objects")),
    ]);
    if (stats) {
      await copyFile(index, copy);
      // Git reads a file again if it is as new as the index, so a copy with a later time would hide a quick edit.
      await utimes(copy, stats.atime, Math.floor(stats.mtimeMs / 1000));
    }
    const env = {
      GIT_INDEX_FILE: copy,
      GIT_OBJECT_DIRECTORY: join(scratch, "objects"),
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(objects),
    };
    const config = { ...filtersOff, "core.splitIndex": "false", "core.safecrlf": "false", "core.compression": "0" };
    const options = { cwd: repository.root, env, config };
    const untracked = await repository.list(["ls-files", "-z", "--others", "--exclude-standard"], options);
    const leftOut = untracked
      .filter((path) => isPlaceholder(repository.root, path))
      .map((path) => `:(exclude,literal)${shown(path)}`);
    // Git leaves out a nested repository that has no commit, and exits with 1.
    await repository.inert(["add", "--all", "--ignore-errors", "--", ...leftOut], {
      ...options,
      answers: (code) => code === 1,
    });
    return (await repository.inert(["write-tree"], options)).output.toString().trim();
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
