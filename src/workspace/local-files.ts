import { constants } from "node:fs";
import { copyFile, lstat, mkdir, readdir, readlink, symlink } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import ignore from "ignore";
import { contains } from "./containment.ts";
import { isDependencyFolder } from "./dependency-folders.ts";
import { Disk } from "./disk.ts";
import { asBytes } from "./git.ts";
import type { Repository } from "./repository.ts";

/** People keep these agent files out of git, and an agent in a worktree would silently do without them. */
const AGENT_FILES = [
  "CLAUDE.md",
  "CLAUDE.local.md",
  "AGENTS.md",
  "AGENTS.override.md",
  "GEMINI.md",
  "/.mcp.json",
  "/.claude/CLAUDE.md",
  "/.claude/settings.json",
  "/.claude/settings.local.json",
  ...["agents", "commands", "hooks", "rules", "skills"].map((folder) => `/.claude/${folder}/`),
  "/.codex/config.toml",
  "/.gemini/settings.json",
  "/opencode.json",
  "/opencode.jsonc",
];

/** Lists what git ignores. A folder that is ignored whole is one entry, which ends in a slash. */
export async function ignoredEntries(repository: Repository): Promise<string[]> {
  const args = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const { output } = await repository.inert(args, { cwd: repository.root });
  return output.toString().split("\0").slice(0, -1);
}

/** Lists the ignored files that a new worktree should get: the agents' own, and those that `patterns` name. */
export async function localFiles(repository: Repository, patterns: string[]): Promise<string[]> {
  const { root } = repository;
  const rules = ignore({ ignorecase: false }).add(AGENT_FILES).add(patterns);
  const positive = (lines: string[]) => lines.map((line) => line.trim()).filter((line) => /^[^#!]/.test(line));
  const named = positive([...AGENT_FILES, ...patterns]).map((line) => line.replace(/^(\*\*)?\//, ""));
  /** A `.env` inside a package is not the person's, so such a folder is searched only for a pattern that names it. */
  const mayHoldMatch = (folder: string) =>
    rules.ignores(folder) ||
    named.some((pattern) => pattern.startsWith(folder) || `/${pattern}`.includes(`/${basename(folder)}/`)) ||
    (positive(patterns).length > 0 && !isDependencyFolder(folder));

  const found = new Set<string>();
  async function visit(path: string): Promise<void> {
    if (!path.endsWith("/")) return void (rules.ignores(path) && found.add(path));
    if (!mayHoldMatch(path)) return;
    const entries = await readdir(join(root, path), { withFileTypes: true }).catch(() => []);
    // Another checkout, such as a worktree that an agent made, has local files of its own.
    if (!rules.ignores(path) && entries.some(({ name }) => name === ".git")) return;
    for (const entry of entries) await visit(`${path}${entry.name}${entry.isDirectory() ? "/" : ""}`);
  }
  for (const path of await ignoredEntries(repository)) await visit(path);
  return [...found].sort();
}

/**
 * Copies files into a worktree, and replaces none. One that the worktree's own commit does not ignore is left out,
 * since the next commit would publish it.
 */
export async function copyLocalFiles(source: string, target: Repository, paths: string[]) {
  const disk = new Disk(target.root);
  const absent = paths.filter((path) => !disk.obstacle(asBytes(path)) && !disk.stat(asBytes(path)));
  if (!absent.length) return { copied: [], notIgnored: [] };
  // Without "./", git would read a name that starts with a colon as a special pattern.
  const input = absent.map((path) => `./${path}\0`).join("");
  const options = { cwd: target.root, input, answers: (code: number) => code === 1 };
  const { output } = await target.inert(["check-ignore", "--no-index", "-z", "--stdin"], options);
  const ignored = new Set(output.toString().split("\0"));
  const copied = absent.filter((path) => ignored.has(`./${path}`));
  for (const path of copied) {
    const [from, to] = [join(source, path), join(target.root, path)];
    await mkdir(dirname(to), { recursive: true });
    const stats = await lstat(from);
    if (stats.isFile()) await copyFile(from, to, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
    if (!stats.isSymbolicLink()) continue;
    const link = await readlink(from);
    const destination = resolve(dirname(from), link);
    // A relative link that leaves the repository would lead nowhere from the worktree.
    await symlink(contains(source, destination) ? link : destination, to);
  }
  return { copied, notIgnored: absent.filter((path) => !ignored.has(`./${path}`)) };
}

/** Tells whether anything at or under a path has been written, added or moved since that time. */
export async function hasChangedSince(path: string, at: number): Promise<boolean> {
  const stats = await lstat(path).catch(() => undefined);
  if (!stats || Math.floor(stats.ctimeMs) > at) return true;
  for (const name of stats.isDirectory() ? await readdir(path) : []) {
    if (await hasChangedSince(join(path, name), at)) return true;
  }
  return false;
}
