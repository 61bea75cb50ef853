import type { Repository } from "./repository.ts";

/** A base is the branch that work lands on. It may exist locally, on a remote, or both. */
export type Base = {
  /** This is its short name, such as `main`. */
  branch: string;
  /** This is its full ref: the remote's where a person named that or no local one exists. */
  ref: string;
  /** These are its local ref and the remote's, as far as they exist. A commit that either has is not a branch's own. */
  tips: string[];
  /** This remote has the branch, as far as the last fetch told. */
  remote?: string;
};

const USUAL_BASES = ["main", "master", "trunk", "develop"];

/** Returns the base that a workspace recorded. If that is no branch, it is the remote's default or a usual name. */
export async function findBase(repository: Repository, recorded: string | undefined): Promise<Base | undefined> {
  const format = "--format=%(refname) %(symref) %(upstream:remotename)";
  const lines = (await repository.ask("for-each-ref", format, "refs/heads", "refs/remotes")).split("\n");
  const refs = new Map(
    lines.map((line) => line.split(" ")).map(([ref = "", target, remote]) => [ref, { target, remote }]),
  );
  const remotes = (await repository.ask("remote")).split("\n").filter(Boolean);
  remotes.sort((a, b) => Number(b === "origin") - Number(a === "origin"));

  function named(name: string): Omit<Base, "tips"> | undefined {
    const ref = `refs/heads/${name}`;
    const holder = [refs.get(ref)?.remote, ...remotes].find((each) => each && refs.has(`refs/remotes/${each}/${name}`));
    if (refs.has(ref)) return { branch: name, ref, remote: holder };
    if (holder) return { branch: name, ref: `refs/remotes/${holder}/${name}`, remote: holder };
    const remote = remotes.find((each) => name.startsWith(`${each}/`) && refs.has(`refs/remotes/${name}`));
    return remote ? { branch: name.slice(remote.length + 1), ref: `refs/remotes/${name}`, remote } : undefined;
  }

  const defaults = remotes.map((each) =>
    refs.get(`refs/remotes/${each}/HEAD`)?.target?.slice(`refs/remotes/${each}/`.length),
  );
  const base = [recorded, ...defaults, ...USUAL_BASES].map((name) => (name ? named(name) : undefined)).find(Boolean);
  if (!base) return undefined;
  const tips = [`refs/heads/${base.branch}`, `refs/remotes/${base.remote}/${base.branch}`];
  return { ...base, tips: tips.filter((ref) => refs.has(ref)) };
}

/** Returns the commit that a branch's own work starts from, whichever tip of the base it last took in. */
export function mergeBase(repository: Repository, base: Base, head = "HEAD"): Promise<string> {
  return repository.ask("merge-base", head, ...base.tips);
}

/** Returns the merge base of what is checked out. While the base is being merged in, its commits are in the files already. */
export async function startOfWork(repository: Repository, base: Base): Promise<string> {
  const [found, merging] = await Promise.all([
    mergeBase(repository, base),
    repository.ask("rev-parse", "--quiet", "--verify", "MERGE_HEAD"),
  ]);
  const incoming = found && merging && (await mergeBase(repository, base, merging));
  return incoming && (await repository.ask("merge-base", found, incoming)) === found ? incoming : found;
}
