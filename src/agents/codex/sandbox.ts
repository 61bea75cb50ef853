import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { dataPaths } from "../../client/paths.ts";
import { contains } from "../../workspace/containment.ts";
import { isPlaceholder, PROTECTED_NAMES } from "../../workspace/placeholders.ts";
import { repositoryRoot } from "../../workspace/repository-root.ts";
import type { Environment } from "../agent.ts";
import { sandboxPolicy } from "../sandbox/policy.ts";
import { parseToml } from "../toml.ts";
import { codexHome } from "./installation.ts";

export const SANDBOX_PROFILE = "reins-sandbox";

/** Defines Sandbox as a permission profile of one process, whose threads may then enter it. */
export async function sandboxArgs(env: Environment, cwd: string, opensIn?: string): Promise<string[]> {
  const paths = dataPaths(env);
  // The profile is fixed for the life of the process, so it can't name what comes later, such as one attachment.
  const folders = ["attachments", "jobs", "snapshots", "comparisons", "reverts", "terminals"].map((name) =>
    join(paths.home, name),
  );
  for (const folder of folders) mkdirSync(folder, { recursive: true, mode: 0o700 });
  const policy = await sandboxPolicy(env, { cwd, attachments: [paths.attachments] });
  const { writable, readOnly, hidden, readable, gitFolder } = policy;

  const root = repositoryRoot(cwd);
  const git = root && gitFolder && dirname(gitFolder) !== root ? worktreeGit(root, gitFolder) : { write: [], read: [] };
  // For one that is missing, Codex would put down a placeholder that `git add` takes.
  const inFolder = [".claude", ...PROTECTED_NAMES].filter(
    (name) => existsSync(join(cwd, name)) && !isPlaceholder(cwd, name),
  );
  const access = {
    none: hidden.flatMap((path) => allExcept(path, readable)),
    // Where commands have another temporary folder, they do not need the shared one.
    read: [
      ...(env.TMPDIR ? [":slash_tmp"] : []),
      root ?? cwd,
      ...readOnly,
      ...git.read,
      ...inFolder.map((name) => join(cwd, name)),
    ],
    write: [...writable, ...git.write],
  };
  const byPath = new Map(Object.entries(access).flatMap(([kind, paths]) => paths.map((path) => [path, kind])));
  const entries = [...byPath].map(([path, kind]) => `${JSON.stringify(path)}="${kind}"`);
  // Codex refuses a profile unless one is named as the default.
  const own = await parseToml(await readFile(join(codexHome(env), "config.toml"), "utf8").catch(() => ""));
  const first = JSON.stringify(opensIn ?? own.default_permissions ?? ":read-only");
  return [
    "--config",
    `default_permissions=${first}`,
    "--config",
    `permissions.${SANDBOX_PROFILE}={extends=":workspace",filesystem={${entries.join(",")}}}`,
  ];
}

/** A thread that leaves the profile keeps what it hid, but not the exceptions. So nothing above one of those is hidden. */
function allExcept(path: string, open: string[]): string[] {
  if (open.includes(path)) return [];
  if (!open.some((each) => contains(path, each))) return [path];
  return readdirSync(path).flatMap((name) => allExcept(join(path, name), open));
}

/**
 * Names what a commit in a worktree writes. One in the main checkout needs all of `.git`, where a new file can lead
 * git to settings that run a program, so that one asks.
 */
function worktreeGit(root: string, gitFolder: string): { write: string[]; read: string[] } {
  const own = resolve(
    root,
    readFileSync(join(root, ".git"), "utf8")
      .replace(/^gitdir: /, "")
      .trimEnd(),
  );
  const settings = join(own, "config.worktree");
  // Codex would block a missing one with a placeholder, and a command fails if another removes that as it starts.
  if (!existsSync(settings)) writeFileSync(settings, "");
  return {
    write: [own, ...["objects", "refs", "logs"].map((name) => join(gitFolder, name))],
    read: [join(own, "commondir"), join(own, "gitdir"), settings],
  };
}
