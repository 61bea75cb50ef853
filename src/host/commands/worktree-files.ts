import { existsSync } from "node:fs";
import { join } from "node:path";
import { countFiles } from "../../protocol/changes.ts";
import type { SetupRecord } from "../../protocol/workspace.ts";
import { editsIn, isDependencyFolder } from "../../workspace/dependency-folders.ts";
import { copyLocalFiles, hasChangedSince, ignoredEntries, localFiles } from "../../workspace/local-files.ts";
import type { Repository } from "../../workspace/repository.ts";
import { readText } from "../settings/json-file.ts";

export { dependenciesId, readManifests } from "../../workspace/dependencies.ts";
export { ignoredEntries };

const NAMED_FILES = 50;

/** Lists what a worktree gets from the main checkout. `include` holds paths, and the file holds patterns. */
export function filesToCopy(main: Repository, include: string[] = []): Promise<string[]> {
  const patterns = readText(join(main.root, ".worktreeinclude")).split(/\r\n?|\n/);
  return localFiles(main, [...patterns, ...include.map((path) => `/${path.replace(/[\\*?[\] ]/g, "\\$&")}`)]);
}

/** A bare repository has no main checkout to copy from. */
export function hasMainCheckout(project: string): boolean {
  return existsSync(join(project, ".git"));
}

/** Returns the notices that say what became of the files. */
export async function copyFiles(project: string, worktree: Repository, paths: string[]) {
  const { copied, notIgnored } = await copyLocalFiles(project, worktree, paths);
  const notice = (files: string[], text: string) =>
    files.length ? [{ text, detail: files.slice(0, NAMED_FILES).join("\n") }] : [];
  return [
    ...notice(copied, `Copied ${countFiles(copied.length)} from the main checkout`),
    ...notice(
      notIgnored,
      `Left out ${countFiles(notIgnored.length)} that this branch does not ignore, and would commit`,
    ),
  ];
}

type Made = SetupRecord["made"];

/** Returns those of the ignored entries that set-up did not make, or that have changed since it did. */
export async function notMade(root: string, ignored: string[], made: Made, { onlyPatches = false } = {}) {
  if (!made) return ignored;
  const paths = new Set(made.paths);
  const others: string[][] = [];
  for (const path of ignored) {
    if (paths.has(path) && isDependencyFolder(path)) others.push(await editsIn(root, path, made, { onlyPatches }));
    else if (!paths.has(path) || (await hasChangedSince(join(root, path), made.at))) others.push([path]);
  }
  return others.flat();
}

/** Returns the edits that another run of set-up might write over. */
export function atRiskFromSetup(root: string, made: Made): Promise<string[]> {
  const paths = made?.paths.filter((path) => !path.endsWith("/") || isDependencyFolder(path)) ?? [];
  const present = paths.filter((path) => existsSync(join(root, path)));
  return notMade(root, present, made, { onlyPatches: true });
}
