import { existsSync } from "node:fs";
import { copyFile, mkdtemp, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Version } from "../core/attribution.ts";
import type { CommitResult } from "../protocol/commit.ts";
import { messageOf, Refusal } from "../protocol/refusal.ts";
import { COMMIT_AND_STAGE, stagingPlan } from "./commit-script.ts";
import { asInput, parentsOf, records, shown } from "./git.ts";
import { type Repository, untrustedPrograms } from "./repository.ts";
import { entryOf, type Status } from "./status.ts";

/** What a path holds in the commit, and in the index afterwards. If it `isWhole`, the disk has nothing more of it. */
export type CommitEntry = { path: string; committed: Version; staged: Version; isWhole: boolean };

/** The entries' paths start at the root, and their versions are in the repository. */
export type PreparedCommit = { status: Status; entries: CommitEntry[] };

/**
 * Git runs the editor after the pre-commit hook, and gives up if it fails, so this script stands in for one. It passes
 * if HEAD has not moved, and if the hook has staged no file that holds work which is not meant for the commit. Its
 * first write fails if the host has gone, and nobody would hear of the commit.
 */
const LAST_CHECK = `echo >&2 && test "$(git rev-parse -q --verify HEAD) $(git branch --show-current)" = "$REINS_HEAD" &&
{ test ! -s "$REINS_GUARDED" || git diff-index --cached --quiet "$REINS_TREE" -- ||
  xargs -0 git --literal-pathspecs diff-index --cached --quiet "$REINS_TREE" -- < "$REINS_GUARDED"; } && :`;

const UNDER_WAY = { MERGE_HEAD: "merge", CHERRY_PICK_HEAD: "cherry-pick", REVERT_HEAD: "revert" };

export function requireNothingUnderWay(repository: Repository, status: Status): void {
  const underWay = Object.entries(UNDER_WAY).find(([name]) => existsSync(join(repository.gitDir, name)));
  if (underWay || status.hasConflicts) {
    const state = underWay ? `A ${underWay[1]} is under way` : "The repository has unresolved conflicts";
    throw new Refusal("conflict", `${state}, so nothing was committed. Finish that with git first.`);
  }
}

export async function requireMayCommit(repository: Repository, trusted: boolean): Promise<void> {
  const programs = trusted ? [] : [...(await repository.programSettings()), ...(await repository.hooks())];
  if (programs.length) throw untrustedPrograms("A commit", programs);
}

export function stalePreview(): Refusal {
  return new Refusal(
    "conflict",
    "Something has changed since the preview, so nothing was committed. Look at it again.",
  );
}

/** Commits exactly these entries, with the person's identity and hooks, from an index of its own. */
export async function commit(repository: Repository, prepared: PreparedCommit, message: string): Promise<CommitResult> {
  const { status, entries } = prepared;
  requireNoOverlap(prepared);
  const index = join(repository.gitDir, "index");
  if (existsSync(`${index}.lock`)) {
    throw new Refusal("conflict", `Another git command is at work here. If none is, delete ${index}.lock.`);
  }
  const scratch = await mkdtemp(join(repository.gitDir, "reins-commit-"));
  try {
    const cwd = repository.root;
    const env = { GIT_INDEX_FILE: join(scratch, "index") };
    const inScratch = async (args: string[], input?: Buffer) =>
      (await repository.inert(args, { cwd, env, input })).output;
    // The copy knows which files are unchanged, which saves git from reading them all.
    if (existsSync(index)) await copyFile(index, env.GIT_INDEX_FILE);
    await inScratch(status.head ? ["read-tree", "--reset", status.head] : ["read-tree", "--empty"]);
    const versions = new Map(entries.map(({ path, committed }) => [path, committed]));
    await inScratch(["update-index", "-z", "--index-info"], indexInfo(versions, status));
    const tree = String(await inScratch(["write-tree"])).trim();

    const guarded = new Set(status.dirty);
    for (const { path, isWhole } of entries) if (isWhole) guarded.delete(path);
    const check = {
      GIT_EDITOR: LAST_CHECK,
      REINS_HEAD: `${status.head} ${shown(status.branch)}`,
      REINS_TREE: tree,
      REINS_GUARDED: join(scratch, "guarded"),
      REINS_SCRATCH: scratch,
    };
    await writeFile(check.REINS_GUARDED, asInput([...guarded]));
    const byHooks = async () => changedEntries(await inScratch(["diff-index", "--cached", "-z", tree, "--"]));
    await writeFile(join(scratch, "planned"), stagingPlan(entries));
    const config = { "alias.reins-commit": `!${COMMIT_AND_STAGE}` };
    await repository.run(["reins-commit"], { cwd, config, env: check, input: `${message}\n` }).catch(async (error) => {
      if (existsSync(join(scratch, "committed"))) {
        const problem = "The commit was made, but the index still has these files as they were.";
        throw new Refusal("unavailable", `${problem} ${messageOf(error)}`);
      }
      const head = await repository.ask("rev-parse", "--quiet", "--verify", "HEAD");
      if (`${head} ${await repository.currentBranch()}` !== check.REINS_HEAD) throw stalePreview();
      const swept = [...(await byHooks()).keys()].filter((path) => guarded.has(path));
      if (!swept.length) throw new Refusal("unavailable", stripVTControlCharacters(messageOf(error)));
      const names = swept.slice(0, 10).map(shown).join(", ");
      throw new Refusal("conflict", `Nothing was committed: a hook staged changes to ${names} that were not shown.`);
    });

    const rewritten = await byHooks();
    const made = await repository.ask("rev-parse", "--short", "HEAD");
    return { commit: made, branch: shown(status.branch), rewritten: [...rewritten.keys()].map(shown) };
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Git would silently drop a file that stands where a new one needs a folder, and the other way round. */
function requireNoOverlap({ status, entries }: PreparedCommit): void {
  const removed = new Set(entries.filter(({ committed }) => !committed).map(({ path }) => path));
  const files = new Set(entries.filter(({ committed }) => committed).map(({ path }) => path));
  const folders = new Set([...files].flatMap(parentsOf));
  for (const [path, { head, index }] of status.files) {
    if (!(head || index) || removed.has(path)) continue;
    if (folders.has(path) || parentsOf(path).some((parent) => files.has(parent))) {
      throw new Refusal("conflict", `Nothing was committed: it would also remove ${shown(path)}, which is not chosen.`);
    }
  }
}

function indexInfo(versions: Map<string, Version>, { head }: Status): Buffer {
  const all = [...versions];
  const none = "0".repeat(head.length || (all.find(([, version]) => version)?.[1]?.id.length ?? 40));
  return asInput(all.map(([path, version]) => `${version?.mode ?? 0} ${version?.id ?? none}\t${path}`));
}

/** Reads the new side of git's raw diff format. */
function changedEntries(output: Buffer): Map<string, Version> {
  const fields = records(output);
  const changed = new Map<string, Version>();
  for (let at = 0; at < fields.length; at += 2) {
    const [, mode, , id] = (fields[at] ?? "").split(" ");
    changed.set(fields[at + 1] ?? "", entryOf(mode, id));
  }
  return changed;
}
