import { existsSync } from "node:fs";
import { join } from "node:path";
import { countFiles } from "../../protocol/changes.ts";
import type { SetupRecord } from "../../protocol/workspace.ts";
import {
  copyLocalFiles,
  hasChangedSince,
  ignoredEntries,
  isDependencyFolder,
  localFiles,
} from "../../workspace/local-files.ts";
import type { Repository } from "../../workspace/repository.ts";
import { readText } from "../settings/json-file.ts";

export { dependenciesId } from "../../workspace/dependencies.ts";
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

/** Returns those of the ignored entries that set-up did not make, or that have changed since it did. */
export async function notMade(root: string, ignored: string[], made: SetupRecord["made"]): Promise<string[]> {
  if (!made) return ignored;
  const paths = new Set(made.paths);
  const others: string[] = [];
  for (const path of ignored) {
    const isMade = paths.has(path) && (isDependencyFolder(path) || !(await hasChangedSince(join(root, path), made.at)));
    if (!isMade) others.push(path);
  }
  return others;
}
