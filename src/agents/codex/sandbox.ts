import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { dataPaths } from "../../client/paths.ts";
import { contains } from "../../workspace/containment.ts";
import { isPlaceholder, PROTECTED_NAMES } from "../../workspace/placeholders.ts";
import { repositoryRoot } from "../../workspace/repository-root.ts";
import type { Environment } from "../agent.ts";
import type { Fields } from "../fields.ts";
import { SECRET_VARIABLES, sandboxPolicy } from "../sandbox/policy.ts";

type Place = { cwd: string; chatId: string };

/** Returns Sandbox's access to each path, as a permission profile has it. */
export async function sandboxAccess(env: Environment, place: Place): Promise<Fields> {
  const { cwd, chatId } = place;
  const { home } = dataPaths(env);
  const inbox = join(realpathSync.native(home), "inboxes", chatId);
  // The profile names each part of the data folder, so those that come on first use have to be there.
  const parts = ["attachments", "inboxes", "jobs", "snapshots", "comparisons", "reverts", "terminals"];
  for (const name of parts) mkdirSync(join(home, name), { recursive: true, mode: 0o700 });
  const policy = await sandboxPolicy(env, { cwd });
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
    // Codex shows a folder inside a hidden one only if it is writable.
    write: [...writable, ...git.write, inbox],
  };
  return Object.fromEntries(Object.entries(access).flatMap(([kind, paths]) => paths.map((path) => [path, kind])));
}

/** Returns the settings that blank the secret variables, as a profile has no say in those. */
export function blankedSecrets(env: Environment): Record<string, string> {
  const present = SECRET_VARIABLES.filter((name) => env[name]);
  return Object.fromEntries(present.map((name) => [`shell_environment_policy.set.${name}`, ""]));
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
