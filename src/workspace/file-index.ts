import type { Dirent } from "node:fs";
import { lstat, readdir, readFile } from "node:fs/promises";
import { dirname, join, relative, sep } from "node:path";
import { setImmediate as letOthersRun } from "node:timers/promises";
import fuzzysort, { type Prepared } from "fuzzysort";
import ignore, { type Ignore } from "ignore";

const MOST_PATHS = 100_000;
const LONGEST_WALK_MS = 5_000;
const LARGEST_RULES_BYTES = 200_000;
const MATCHES = 20;

/** The rules of one ignore file, which are about the paths below `base`. */
type Rules = { base: string; matcher: Ignore };

/** These are a folder's paths, shallowest first. Those of folders end with a slash. */
export type FileIndex = Prepared[];

/** Reads the folder itself and follows no link. Git is not asked, since a repository can configure it to run commands. */
export async function indexFiles(root: string): Promise<FileIndex> {
  const index: FileIndex = [];
  const deadline = Date.now() + LONGEST_WALK_MS;
  const folders = [{ folder: root, inherited: await rulesAbove(root) }];
  for (const { folder, inherited } of folders) {
    const entries = await readdir(folder, { withFileTypes: true }).catch((): Dirent[] => []);
    const own = entries.some(({ name }) => name === ".gitignore") ? await readRules(folder, ".gitignore") : [];
    const rules = [...own, ...inherited];
    const scoped = rules.map(({ base, matcher }) => ({ matcher, prefix: prefixOf(base, folder) }));
    const shown = prefixOf(root, folder);
    for (const entry of entries) {
      const name = entry.isDirectory() ? `${entry.name}/` : entry.name;
      const verdicts = scoped.map(({ matcher, prefix }) => matcher.test(prefix + name));
      if (entry.name === ".git" || verdicts.find(({ ignored, unignored }) => ignored || unignored)?.ignored) continue;
      if (entry.isDirectory()) folders.push({ folder: join(folder, entry.name), inherited: rules });
      if (index.push(fuzzysort.prepare(shown + name)) % 500 === 0) await letOthersRun();
      if (index.length >= MOST_PATHS || Date.now() > deadline) return index;
    }
  }
  return index;
}

export function matchFiles(index: FileIndex, query: string): string[] {
  const matches = query ? fuzzysort.go(query, index, { limit: MATCHES, threshold: 0 }) : index.slice(0, MATCHES);
  return matches.map(({ target }) => target);
}

/** Those of the enclosing repository, if there is one, nearest first. */
async function rulesAbove(root: string): Promise<Rules[]> {
  const rules: Rules[] = [];
  for (let folder = root; ; folder = dirname(folder)) {
    if (folder !== root) rules.push(...(await readRules(folder, ".gitignore")));
    if (await lstat(join(folder, ".git")).catch(() => undefined)) {
      rules.push(...(await readRules(folder, ".git/info/exclude")));
      // Whoever works in an ignored folder wants its files.
      return rules.filter(({ base, matcher }) => base === root || !matcher.ignores(prefixOf(base, root)));
    }
    if (folder === dirname(folder)) return [];
  }
}

async function readRules(base: string, name: string): Promise<Rules[]> {
  const path = join(base, name);
  const stats = await lstat(path).catch(() => undefined);
  if (!stats?.isFile() || stats.size > LARGEST_RULES_BYTES) return [];
  const lines = (await readFile(path, "utf8").catch(() => "")).split(/\r?\n/);
  // Each further wildcard multiplies the time that a pattern can take.
  const tame = lines.filter((line) => line.split(/\*+/).length <= 5);
  return [{ base, matcher: ignore({ ignorecase: false, allowRelativePaths: true }).add(tame) }];
}

function prefixOf(base: string, folder: string): string {
  return base === folder ? "" : `${relative(base, folder).replaceAll(sep, "/")}/`;
}
