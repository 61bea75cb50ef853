import { existsSync, lstatSync, type Stats } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";

/** A package manager fills these, and people patch what it has put there. */
const PACKAGE_FOLDERS = new Set(["node_modules", ".venv", "venv", "vendor", "Pods"]);
/** A tool writes over these as it likes, so nobody keeps work in them. */
const OUTPUT_FOLDERS = new Set(["__pycache__", ".tox", ".gradle", ".next"]);
/** `target` is a compiler's only beside one of these. */
const BUILD_FILES = ["Cargo.toml", "pom.xml", "build.sbt", "project.clj"];

/** These are the caches and records that tools keep among the packages. */
const TOOLS_OWN = [
  /(^|\/)__pycache__\/$|\.(pyc|tsbuildinfo)$|(^|\/)(\.DS_Store|xcuserdata\/)$/,
  /(^|\/)node_modules\/\.(cache|vite(st|-\w+)?|tmp|bin|prisma|astro|nitro|mf|pnpm-workspace-state[^/]*)\/?$/,
  /(^|\/)node_modules\/\.(package-lock\.json|modules\.yaml|pnpm\/lock\.yaml|yarn-integrity|yarn-state\.yml)$/,
  /(^|\/)(\.?venv\/\.lock|vendor\/(autoload\.php|composer\/[^/]+\.(php|json)))$/,
];

const NAMED_FILES = 20;

export function isDependencyFolder(path: string): boolean {
  const name = basename(path);
  return path.endsWith("/") && (PACKAGE_FOLDERS.has(name) || OUTPUT_FOLDERS.has(name) || name === "target");
}

/** Set-up filled a folder until `at`, except in the `gaps` between its runs. */
export type SetupTimes = { at: number; gaps?: [from: number, to: number][] };

/**
 * Lists what was written in a dependency folder other than by set-up, leaving out tools' caches. A long list names the
 * packages instead. `onlyPatches` also leaves out packages that were installed since, which an installer would bring back.
 */
export async function editsIn(
  root: string,
  folder: string,
  { at, gaps = [] }: SetupTimes,
  { onlyPatches = false } = {},
): Promise<string[]> {
  if (isOutput(root, folder)) return [];
  const isLater = (time: number) => time >= at + 1 || gaps.some(([from, to]) => time >= from + 1 && time < to);
  // An installer that links the same file into another worktree changes its ctime here too.
  const wasWritten = (file: Stats) => isLater(file.mtimeMs) || (file.nlink === 1 && isLater(file.ctimeMs));
  const edited: string[] = [];
  async function visit(path: string, wasMoved: boolean): Promise<void> {
    for (const entry of await readdir(join(root, path), { withFileTypes: true }).catch(ifGone)) {
      const inner = `${path}${entry.name}${entry.isDirectory() ? "/" : ""}`;
      if (!(entry.isFile() || entry.isDirectory()) || TOOLS_OWN.some((pattern) => pattern.test(inner))) continue;
      const stats = lstatSync(join(root, inner), { throwIfNoEntry: false });
      if (stats?.isFile() && (wasMoved || wasWritten(stats))) edited.push(inner);
      if (!stats?.isDirectory() || (onlyPatches && isLater(stats.birthtimeMs))) continue;
      // The files of a folder that was moved here keep their old times.
      await visit(inner, wasMoved || (isLater(stats.ctimeMs) && !isLater(stats.mtimeMs)));
    }
  }
  await visit(folder, false);
  const packageOf = (path: string) => path.slice(0, path.indexOf("/", folder.length) + 1) || path;
  return (edited.length > NAMED_FILES ? [...new Set(edited.map(packageOf))] : edited).sort();
}

function isOutput(root: string, folder: string): boolean {
  const name = basename(folder);
  if (name !== "target") return OUTPUT_FOLDERS.has(name);
  return BUILD_FILES.some((file) => existsSync(join(root, dirname(folder), file)));
}

function ifGone(error: NodeJS.ErrnoException): [] {
  if (error.code === "ENOENT") return [];
  throw error;
}
