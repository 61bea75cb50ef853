import { lstat, readFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { parse } from "jsonc-parser";
import { COMMANDS_FILE } from "../protocol/project-commands.ts";
import { findBase, startOfWork } from "./base.ts";
import { records, shown } from "./git.ts";
import type { Repository } from "./repository.ts";

const LARGEST_BYTES = 1_000_000;

/** A tool's settings are usually named after it, as in `vitest.config.ts`. These are not. */
const SETTINGS = new Map([
  ["make", /^(GNUm|M|m)akefile$/],
  ["just", /^\.?[jJ]ustfile$/],
  ["tsc", /^tsconfig.*\.json$/],
  ["vitest", /^vite\.config\./],
  ["pytest", /^(conftest\.py|pyproject\.toml|setup\.cfg|tox\.ini)$/],
  ["npm", /^\.npmrc$/],
]);

/**
 * Names the changes since the base that alter what `command` runs: the scripts of package.json that it reaches, the
 * files that those name, and their tools' settings. It goes by the commands' words, and does not look into other files.
 */
export async function editsToCheck(repository: Repository, recordedBase: string | undefined, command: string) {
  const base = await findBase(repository, recordedBase);
  const start =
    (base && (await startOfWork(repository, base))) ||
    (await repository.ask("rev-parse", "--quiet", "--verify", "HEAD"));
  if (!start) return [];
  const git = async (...args: string[]) => (await repository.inert(args, { cwd: repository.root })).output;
  const [old, current] = await Promise.all([
    git("ls-tree", "-r", "-z", "--name-only", start).then(pathsIn),
    git("ls-files", "-z", "--cached", "--others", "--exclude-standard").then(pathsIn),
  ]);

  /** Returns the file before and now. A link or a large file counts as unchanged. */
  async function versions(path: string): Promise<[string, string]> {
    const file = join(repository.root, path);
    const stats = current.has(path) ? await lstat(file).catch(() => undefined) : undefined;
    if (stats && (!stats.isFile() || stats.size > LARGEST_BYTES)) return ["", ""];
    const before = old.has(path) ? await git("cat-file", "-p", `${start}:${path}`) : "";
    return [plain(before), plain(stats ? await readFile(file) : "")];
  }

  const edits: string[] = [];
  const [checkBefore, checkNow] = (await versions(COMMANDS_FILE)).map((text) => fieldOf(text, "check"));
  if (checkBefore !== checkNow) edits.push(`${COMMANDS_FILE}: the check`);

  const folder = /^cd '?([^'&]+?)'? && /.exec(command)?.[1] ?? ".";
  const manifest = posix.join(folder, "package.json");
  const [before, now] = (await versions(manifest)).map(scriptsOf);
  const words = new Set(wordsOf(command));
  const scripts = new Set<string>();
  if (["npm", "pnpm", "yarn", "bun", "--run"].some((runner) => words.has(runner))) {
    // The loop also visits the words that it adds.
    for (const name of words) {
      for (const script of [`pre${name}`, name, `post${name}`]) {
        scripts.add(script);
        for (const word of wordsOf(`${before?.get(script) ?? ""} ${now?.get(script) ?? ""}`)) words.add(word);
      }
    }
  }
  for (const script of scripts)
    if (before?.get(script) !== now?.get(script)) edits.push(`${manifest}: the ${script} script`);

  const patterns = [...words].flatMap((word) => SETTINGS.get(word) ?? []);
  for (const path of new Set([...old, ...current])) {
    const name = posix.relative(posix.join("/", folder), `/${path}`);
    const tool = /^\.?([\w-]+?)(rc(\.\w+)?|(\.config)\.\w+|\.(jsonc?|toml|ini|ya?ml))$/.exec(name)?.[1];
    if (!words.has(name) && !(tool && words.has(tool)) && !patterns.some((pattern) => pattern.test(name))) continue;
    const [was, is] = await versions(path);
    if (was !== is) edits.push(path);
  }
  return edits;
}

function pathsIn(output: Buffer): Set<string> {
  return new Set(records(output).map(shown));
}

function plain(content: Buffer | string): string {
  return content
    .toString()
    .replace(/^\uFEFF/, "")
    .replaceAll("\r\n", "\n");
}

function wordsOf(command: string): string[] {
  return (command.match(/[^\s"'`;&|()<>=]+/g) ?? []).map((word) => posix.normalize(word));
}

/** `reins.json` may have comments and trailing commas. */
function fieldOf(json: string, field: string): unknown {
  return parse(json)?.[field];
}

function scriptsOf(json: string): Map<string, string> {
  return new Map(Object.entries(fieldOf(json, "scripts") ?? {}).map(([name, text]) => [name, String(text)]));
}
