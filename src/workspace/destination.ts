import type { Base } from "./base.ts";
import type { Repository } from "./repository.ts";

/** A push of a branch goes here. */
export type Destination = {
  /** This is a remote's name, or the address of a fork. */
  remote: string;
  /** This is fit to show, as an address may hold a password. */
  name: string;
  /** This is the branch's name there. */
  branch: string;
  /** This local ref remembers where that branch is. */
  tracking: string;
  isFork: boolean;
};

/** `head` is the commit that the fork's branch is at. */
export type ForkBranch = { address: string; branch: string; head: string };

export const forkTracking = (branch: string) => `refs/reins/forks/${branch}`;

/** Returns the remote that a push of the branch goes to, as git would choose it. */
export async function pushRemote(repository: Repository, branch: string, base?: Base): Promise<string | undefined> {
  const keys = [`branch.${branch}.pushremote`, "remote.pushdefault", `branch.${branch}.remote`];
  const pattern = "^(branch\\..*\\.(push)?remote|remote\\.pushdefault)$";
  const [all, listed] = await Promise.all([
    repository.ask("remote"),
    repository.ask("config", "--get-regexp", pattern),
  ]);
  const chosen = keys.map((key) =>
    listed
      .split("\n")
      .findLast((line) => line.startsWith(`${key} `))
      ?.slice(key.length + 1),
  );
  const remotes = all.split("\n").filter(Boolean);
  return [...chosen, base?.remote, "origin", ...remotes].find((name) => name && remotes.includes(name));
}

/** A branch goes to its own name, whatever it tracks. Only that of a fork's pull request goes back to the fork's. */
export async function destinationOf(
  repository: Repository,
  branch: string,
  base?: Base,
): Promise<Destination | undefined> {
  const [fork, remote] = await Promise.all([forkOf(repository, branch), pushRemote(repository, branch, base)]);
  if (fork || !remote) return fork;
  return { remote, name: remote, branch, tracking: `refs/remotes/${remote}/${branch}`, isFork: false };
}

/** Ties a branch to a fork's with the settings that `gh pr checkout` uses, so that `git pull` works there too. */
export async function followFork(repository: Repository, branch: string, fork: ForkBranch): Promise<void> {
  const settings = { remote: fork.address, pushRemote: fork.address, merge: `refs/heads/${fork.branch}` };
  for (const [key, value] of Object.entries(settings))
    await repository.inert(["config", "--local", "--", `branch.${branch}.${key}`, value]);
  await repository.inert(["update-ref", forkTracking(branch), fork.head]);
}

async function forkOf(repository: Repository, branch: string): Promise<Destination | undefined> {
  const setting = (key: string) => repository.ask("config", "--get", `branch.${branch}.${key}`);
  const address = await setting("pushRemote");
  // No remote's name has a colon.
  if (!address.includes(":") || address !== (await setting("remote"))) return undefined;
  const theirs = /^refs\/heads\/(.+)/.exec(await setting("merge"))?.[1];
  const name = /[^/:@]+\/[^/]+?(?=(\.git)?\/*$)/.exec(address)?.[0] ?? "the fork";
  return theirs ? { remote: address, name, branch: theirs, tracking: forkTracking(branch), isFork: true } : undefined;
}
