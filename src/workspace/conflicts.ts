import { copyFile, mkdtemp, rm, utimes } from "node:fs/promises";
import { join } from "node:path";
import { nameFiles } from "../protocol/branch.ts";
import { Refusal } from "../protocol/refusal.ts";
import { conflictsIn, readCheckout, unresolvedIn } from "./checkout-state.ts";
import { asInput } from "./git.ts";
import type { Repository } from "./repository.ts";
import { followSubmodules } from "./submodule-update.ts";
import { HOOK_SILENCE_MS, requireIdentity } from "./update.ts";

/** This ref's log keeps the files of each aborted operation, for as long as git keeps a reflog. */
const ABORTED = "refs/reins/aborted";

const NOTHING_UNDER_WAY = "No merge, rebase, cherry-pick or revert is under way here.";

/** Stages the resolved files and concludes the operation. Returns the conflicts of the next commit, if it stops again. */
export async function finishOperation(repository: Repository): Promise<string[]> {
  const checkout = await readCheckout(repository, true);
  const { operation, conflicts } = checkout;
  if (!operation && !conflicts.length) throw new Refusal("conflict", NOTHING_UNDER_WAY);
  const unresolved = await unresolvedIn(repository, checkout);
  if (unresolved.length) {
    const remedy = "Remove the conflict markers. Where a file has none, choose with `git add` or `git rm`.";
    throw new Refusal("conflict", `These files are not resolved yet: ${nameFiles(unresolved)}. ${remedy}`);
  }
  if (operation) await requireIdentity(repository);
  const cwd = repository.root;
  await repository.run(["update-index", "--add", "--remove", "-z", "--stdin"], {
    cwd,
    input: asInput(conflicts.map(({ path }) => path)),
  });
  if (!operation) return [];
  try {
    await repository.run([operation, "--continue"], { cwd, env: { GIT_EDITOR: "true" }, silenceMs: HOOK_SILENCE_MS });
    await followSubmodules(repository, checkout.head);
    return [];
  } catch (error) {
    const next = conflictsIn(await readCheckout(repository, true));
    if (!next.length) throw error;
    return next;
  }
}

/** Git's abort throws away whatever was edited meanwhile, so this first saves the files in a commit, and returns it. */
export async function abortOperation(repository: Repository): Promise<string> {
  const { operation, head } = await readCheckout(repository, true);
  if (!operation) throw new Refusal("conflict", NOTHING_UNDER_WAY);
  const scratch = await mkdtemp(join(repository.gitDir, "reins-abort-"));
  try {
    const identity = {
      GIT_AUTHOR_NAME: "Reins",
      GIT_AUTHOR_EMAIL: "",
      GIT_COMMITTER_NAME: "Reins",
      GIT_COMMITTER_EMAIL: "",
    };
    const env = { ...identity, GIT_INDEX_FILE: join(scratch, "index") };
    const inScratch = async (...args: string[]) =>
      (await repository.inert(args, { cwd: repository.root, env })).output.toString().trim();
    await copyFile(join(repository.gitDir, "index"), env.GIT_INDEX_FILE);
    // Git reads every file that is newer than the index, so an old date keeps it from missing a quick edit.
    await utimes(env.GIT_INDEX_FILE, 1, 1);
    await inScratch("add", "--all");
    const message = `Files before the ${operation} was aborted`;
    const saved = await inScratch(
      "commit-tree",
      "--no-gpg-sign",
      "-p",
      head,
      "-m",
      message,
      await inScratch("write-tree"),
    );
    await inScratch("update-ref", "--create-reflog", "-m", message, ABORTED, saved);
    // Git refuses to abort over a file that the merge staged and someone then edited. Edits to other files stay.
    const staged = await repository.inert(["diff-index", "--cached", "--name-only", "-z", head, "--"], {
      cwd: repository.root,
    });
    await repository.run(["update-index", "--add", "--remove", "-z", "--stdin"], {
      cwd: repository.root,
      input: staged.output,
    });
    await repository.run([operation, "--abort"], { cwd: repository.root });
    return saved;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
