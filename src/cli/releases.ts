// An upgrade deletes files that a running process has yet to load or spawn. So each long-lived process runs from a
// pinned release: a copy of the installation in the data folder, made of hard links where the disk allows.

import { createHash } from "node:crypto";
import {
  copyFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { dependencies } from "../../package.json";
import type { DataPaths } from "../client/paths.ts";
import { isRunning } from "../system/process-table.ts";
import { SYSTEM } from "../system/traits.ts";

/** This package is large, and a process that needs it loads it at once. */
const LOADED_AT_START = "@photostructure/sqlite";
/** Only executables are larger than this. Copying one would hold up the start and take hundreds of megabytes. */
const MAX_COPY_BYTES = 32 * 2 ** 20;

/** Names the installation of `program` as it is now. The name changes when Reins, a dependency or Node is replaced. */
export function releaseId(program: string): string {
  const manifests = Object.keys(dependencies).map((name) => join(findPackage(name, program) ?? name, "package.json"));
  const files = [program, join(program, "../../web/index.html"), process.execPath, ...manifests];
  const versions = files.map((file) => {
    const stats = statSync(file, { throwIfNoEntry: false });
    return [file, stats?.ino, stats?.size, stats?.mtimeMs];
  });
  return createHash("sha256").update(JSON.stringify(versions)).digest("hex").slice(0, 16);
}

/** Returns the pinned copy of the folder that holds `program`. The copy stays for as long as this process runs. */
export function pinRelease(program: string, paths: DataPaths): string {
  const id = releaseId(program);
  const release = join(paths.releases, id);
  mkdirSync(paths.releases, { recursive: true, mode: 0o700 });
  // Every name here begins with a release's id. An entry that ends in a pid is that process's claim on the release.
  const claim = `${release}.${process.pid}`;
  writeFileSync(claim, "");
  process.once("exit", () => rmSync(claim, { force: true }));
  removeUnused(paths);
  if (!existsSync(release)) {
    const partial = `${release}.partial.${process.pid}`;
    try {
      copyInstallation(program, partial);
      if (releaseId(program) !== id) throw new Error("The installation changed while it was being copied.");
      renameSync(partial, release);
    } catch (error) {
      rmSync(partial, { recursive: true, force: true });
      // Another process may have pinned the same release meanwhile.
      if (!existsSync(release)) throw error;
    }
  }
  return join(release, "node");
}

function removeUnused({ releases, runs, compileCache }: DataPaths): void {
  // An agent outlives the host that started it, and Claude Code runs its own binary again to search files.
  if (existsSync(runs) && readdirSync(runs).length) return;
  const entries = readdirSync(releases).map((name) => {
    const [id, ...rest] = name.split(".");
    return { name, id, pid: Number(rest.at(-1)) };
  });
  const claims = entries.filter(({ pid }) => pid && isRunning(pid));
  for (const entry of entries) {
    if (entry.pid ? claims.includes(entry) : claims.some(({ id }) => id === entry.id)) continue;
    rmSync(join(releases, entry.name), { recursive: true, force: true });
    if (!entry.pid) rmSync(compileCache, { recursive: true, force: true });
  }
}

function copyInstallation(program: string, target: string): void {
  copyFolder(dirname(program), join(target, "node"));
  const web = join(program, "../../web");
  if (existsSync(web)) copyFolder(web, join(target, "web"));
  copyPackages(Object.keys(dependencies), program, target);
  // `nodePath` falls back on this one.
  if (SYSTEM.removesRunningPrograms) copyFile(process.execPath, join(target, "node", "node"));
}

function copyPackages(names: string[], importer: string, target: string, ancestors: string[] = []): void {
  for (const name of names) {
    const found = findPackage(name, importer);
    // Optional packages for other platforms are not installed.
    if (!found) continue;
    const source = realpathSync(found);
    if (ancestors.includes(source)) continue;
    const copy = join(target, "node_modules", name);
    if (name === LOADED_AT_START) {
      mkdirSync(dirname(copy), { recursive: true });
      symlinkSync(source, copy, "junction");
      continue;
    }
    copyFolder(source, copy);
    const file = join(source, "package.json");
    const manifest = JSON.parse(readFileSync(file, "utf8"));
    const needed = Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies });
    copyPackages(needed, file, copy, [...ancestors, source]);
  }
}

/** `require.resolve` would remember its answer, and a package's `exports` can hide its manifest. */
function findPackage(name: string, importer: string): string | undefined {
  const folders = createRequire(importer).resolve.paths(name) ?? [];
  return folders.map((folder) => join(folder, name)).find((folder) => existsSync(join(folder, "package.json")));
}

function copyFolder(source: string, target: string): void {
  mkdirSync(target, { recursive: true });
  for (const entry of readdirSync(source, { withFileTypes: true })) {
    if (entry.name === "node_modules") continue;
    (entry.isDirectory() ? copyFolder : copyFile)(join(source, entry.name), join(target, entry.name));
  }
}

function copyFile(source: string, target: string): void {
  try {
    linkSync(source, target);
  } catch {
    // The file is on another disk or belongs to another user.
    if (SYSTEM.hasFreeLinks && statSync(source).size > MAX_COPY_BYTES) symlinkSync(source, target);
    else copyFileSync(source, target);
  }
}
