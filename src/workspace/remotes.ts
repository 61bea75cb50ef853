import { existsSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import type { PushResult } from "../protocol/branch.ts";
import { messageOf, Refusal } from "../protocol/refusal.ts";
import type { RemoteBranch } from "../protocol/workspace.ts";
import type { Base } from "./base.ts";
import { commitOf, countBetween, isAncestor, reflogOf } from "./commit-graph.ts";
import { type Destination, destinationOf } from "./destination.ts";
import { FolderQueues } from "./folder-queues.ts";
import type { Repository } from "./repository.ts";

/** Git reports its progress all along, so a long silence is a stall. A pre-push hook may run tests in silence. */
const SILENCE_MS = { network: 60_000, hook: 15 * 60_000 };

const PROGRESS = /^(remote: )?((\w+ (objects|deltas)|Delta compression|Total \d)\b|hint:).*$/;

type Pushed = PushResult & { wasUpToDate?: boolean };

const UPDATE_FIRST = "Bring them in with `reins update`, then push again.";

/** Each of these recognises a failure by git's or ssh's words, and gives its remedy. */
const REMEDIES: [RegExp, string][] = [
  [
    /host key verification failed/i,
    "Its host key is not known, or has changed. Run `git fetch` once in a terminal on the host, and check the key.",
  ],
  [
    /permission denied \(|passphrase/i,
    "It accepted no SSH key, and Reins can't ask for a passphrase. Add the key with `ssh-add` on the host.",
  ],
  [
    /could not read (username|password)|authentication failed/i,
    "It wants a login, and Reins can't ask for one. Store one in a git credential helper on the host, as `gh auth setup-git` does.",
  ],
  [
    /\((fetch first|stale info|remote ref updated since checkout)\)/,
    `It has commits on this branch that are not here. ${UPDATE_FIRST}`,
  ],
  [
    /permission to \S+ denied/i,
    "Your account may not write there. For a fork's pull request, its author has to allow edits by maintainers.",
  ],
  [/\[remote rejected\]/, "It does not allow this push. Its own words follow."],
  [
    /does not appear to be a git repository|could not resolve|unable to access/i,
    "Check its address with `git remote -v`, and the network.",
  ],
];

/** Worktrees share their refs, so of two fetches at once in one repository, one would fail on a lock. */
const fetches = new FolderQueues();

/** Compares a branch that has a commit with the one that it is pushed to. */
export async function readRemoteBranch(
  repository: Repository,
  branch: string,
  base?: Base,
): Promise<RemoteBranch | null> {
  const destination = await destinationOf(repository, branch, base);
  return destination ? compare(repository, branch, destination) : null;
}

async function compare(repository: Repository, branch: string, destination: Destination): Promise<RemoteBranch> {
  const { remote, name, tracking, isFork } = destination;
  const own = `refs/heads/${branch}`;
  const [url, tip] = await Promise.all([
    isFork ? remote : repository.ask("config", "--get", `remote.${name}.url`),
    commitOf(repository, tracking),
  ]);
  const [unpushed, missing] = await Promise.all([
    countBetween(repository, [own], [tip || `--remotes=${name}`]),
    countBetween(repository, tip ? [tip] : [], [own]),
  ]);
  const earlier = missing && unpushed ? (await reflogOf(repository, branch)).map(({ id }) => id) : [];
  const rewritten = earlier.length > 0 && !(await countBetween(repository, [tip], earlier));
  const isHosted = /^[^/]{2,}:/.test(url) && !url.startsWith("file:");
  // The branch itself is new to the remote, even if all its commits are there under another name.
  return {
    name,
    isHosted,
    exists: !!tip,
    unpushed: tip ? unpushed : unpushed || 1,
    unpulled: rewritten ? 0 : missing,
    rewritten,
  };
}

/** Pruning tells that a branch was deleted on the remote. The refspec keeps it away from tags and local branches. */
export async function fetchRemote(repository: Repository, remote: string): Promise<void> {
  const mapped = await repository.ask("config", "--get-all", `remote.${remote}.fetch`);
  const refspecs = mapped.split("\n").filter((each) => each.includes(":refs/remotes/") || each.startsWith("^"));
  const args = [
    "fetch",
    "--progress",
    "--prune",
    "--no-prune-tags",
    "--no-recurse-submodules",
    "--no-write-fetch-head",
    "--refmap=",
    "--",
    remote,
  ];
  if (!refspecs.length) refspecs.push(`+refs/heads/*:refs/remotes/${remote}/*`);
  const common = await repository.ask("rev-parse", "--path-format=absolute", "--git-common-dir");
  await fetches.run(common, () =>
    overNetwork(repository, [...args, ...refspecs], `Could not fetch from ${remote}.`, SILENCE_MS.network),
  );
}

export function fetchFork(repository: Repository, { remote, name, branch, tracking }: Destination): Promise<void> {
  const flags = ["--progress", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head"];
  const args = ["fetch", ...flags, "--", remote, `+refs/heads/${branch}:${tracking}`];
  return overNetwork(repository, args, `Could not fetch from ${name}.`);
}

/** `remedy` says how to bring in the commits that only the remote has. */
export async function pushBranch(
  repository: Repository,
  branch: string,
  { base, force, remedy = UPDATE_FIRST }: { base?: Base; force?: boolean; remedy?: string },
): Promise<Pushed> {
  const ref = `refs/heads/${branch}`;
  const destination = await destinationOf(repository, branch, base);
  if (!destination) {
    throw new Refusal("unavailable", "This repository has no remote. Add one with `git remote add origin URL`.");
  }
  const { tracking, isFork } = destination;
  const target = `refs/heads/${destination.branch}`;
  // This is read first, so that a fetch meanwhile can only make a forced push fail.
  const lease = await commitOf(repository, tracking);
  const remote = await compare(repository, branch, destination);
  const failed = `Nothing was pushed to ${remote.name}.`;
  if (force && branch === base?.branch)
    throw new Refusal("forbidden", `${failed} Reins never force-pushes ${branch}, the base.`);
  if (remote.unpulled || (remote.rewritten && branch === base?.branch)) {
    throw new Refusal("conflict", `${failed} It has commits on ${branch} that are not here. ${remedy}`);
  }
  if (remote.rewritten && !force) {
    const remedy = "To replace them there, use `reins push --force`.";
    throw new Refusal("conflict", `${failed} Commits that it has on ${branch} were amended or rebased here. ${remedy}`);
  }
  const [head, upstream, hook] = await Promise.all([
    commitOf(repository, ref),
    repository.ask("config", "--get", `branch.${branch}.merge`),
    repository.run(["rev-parse", "--path-format=absolute", "--git-path", "hooks/pre-push"]),
  ]);
  const flags = [
    ...(upstream === target ? [] : ["--set-upstream"]),
    ...(remote.rewritten ? [`--force-with-lease=${target}:${lease}`] : []),
  ];
  const silenceMs = existsSync(hook.output.toString().trim()) ? SILENCE_MS.hook : SILENCE_MS.network;
  await overNetwork(
    repository,
    ["push", "--progress", ...flags, "--", destination.remote, `${ref}:${target}`],
    failed,
    silenceMs,
  ).catch((error) => {
    throw new Refusal(
      "unavailable",
      messageOf(error).replace(UPDATE_FIRST, () => remedy),
    );
  });
  // Git keeps no track of a fork, nor a clone of a single branch of the others, so it would look unpushed for ever.
  if (isFork || !(await isAncestor(repository, head, tracking))) await repository.inert(["update-ref", tracking, head]);
  return { remote: remote.name, branch: destination.branch, ...(lease === head && { wasUpToDate: true }) };
}

/** Pushes the local base, wherever that is checked out. */
export async function pushBase(repository: Repository, base: Base | undefined, force?: boolean): Promise<Pushed> {
  if (!base?.tips.includes(`refs/heads/${base.branch}`))
    throw new Refusal("not-found", "This chat has no local base, so there is nothing to push. Merge it first.");
  const remedy = `Bring them in with \`git pull\` where ${base.branch} is checked out, then push again.`;
  return pushBranch(repository, base.branch, { base, force, remedy });
}

export async function overNetwork(
  repository: Repository,
  args: string[],
  failed: string,
  silenceMs = SILENCE_MS.network,
): Promise<void> {
  // The remedies are chosen by git's English words.
  await repository.run(args, { cwd: repository.root, env: { LANGUAGE: "en" }, silenceMs }).catch((error) => {
    const lines = stripVTControlCharacters(messageOf(error))
      .replace(/^Git said: /, "Git said:\n")
      .split(/[\r\n]+/);
    const said = lines
      .filter((line) => !PROGRESS.test(line))
      .join("\n")
      .replace(/(:\/\/)[^\s/]*@/g, "$1");
    const remedy = REMEDIES.find(([pattern]) => pattern.test(said))?.[1];
    throw new Refusal("unavailable", `${failed}${remedy ? ` ${remedy}` : ""}\n${said}`);
  });
}
