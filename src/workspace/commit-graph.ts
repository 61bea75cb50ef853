import { Refusal } from "../protocol/refusal.ts";
import { records, shown } from "./git.ts";
import type { Repository } from "./repository.ts";

const MERGE_DRIVERS = /^merge\..*\.driver$/;

/** Git exits with this for a flag that it does not know. */
const UNKNOWN_USAGE = 129;

/** Returns the id of the commit, or nothing if there is none of that name. */
export function commitOf(repository: Repository, ref: string): Promise<string> {
  return repository.ask("rev-parse", "--quiet", "--verify", "--end-of-options", `${ref}^{commit}`);
}

export function treeOf(repository: Repository, commit: string): Promise<string> {
  return repository.ask("rev-parse", `${commit}^{tree}`);
}

/** Counts the commits that are reached from `from`, and not from `without`. */
export async function countBetween(repository: Repository, from: string[], without: string[]): Promise<number> {
  return from.length ? Number(await repository.ask("rev-list", "--count", ...from, "--not", ...without, "--")) : 0;
}

export async function isAncestor(repository: Repository, older: string, newer: string): Promise<boolean> {
  const { code } = await repository.inert(["merge-base", "--is-ancestor", older, newer], { answers: () => true });
  return code === 0;
}

/** Returns the commits that a branch has been at, newest first, each with the command that took it there. */
export async function reflogOf(repository: Repository, branch: string): Promise<{ id: string; action: string }[]> {
  const args = ["log", "--walk-reflogs", "--no-show-signature", "--max-count=500", "--format=%H %gs"];
  const lines = (await repository.ask(...args, `refs/heads/${branch}`, "--")).split("\n").filter(Boolean);
  return lines.map((line) => line.split(/[ :]/)).map(([id = "", action = ""]) => ({ id, action }));
}

/** Works out a merge without touching a checkout. The repository's own merge drivers run only if it is `trusted`. */
export async function trialMerge(
  repository: Repository,
  ours: string,
  theirs: string,
  trusted: boolean,
): Promise<{ tree: string; conflicts: string[] }> {
  const drivers = trusted ? [] : await repository.programSettings(MERGE_DRIVERS);
  const off = [...drivers.map(shown), ...(trusted ? [] : ["merge.renormalize"])];
  const config = Object.fromEntries(off.map((key) => [key, "false"]));
  const args = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs];
  const answers = (code: number) => code === 1 || code === UNKNOWN_USAGE;
  // A partial clone has to fetch the contents that it merges.
  const { output, code } = await repository[trusted ? "run" : "inert"](args, {
    cwd: repository.root,
    config,
    answers,
    silenceMs: 5 * 60_000,
  });
  if (code === UNKNOWN_USAGE)
    throw new Refusal("unavailable", "Merging needs git 2.38 or later. Upgrade git on the host.");
  const [tree = "", ...conflicts] = records(output);
  // Git can report a conflict, such as a folder that was split in two, without naming a file.
  return { tree, conflicts: code && !conflicts.length ? ["."] : conflicts.map(shown) };
}
