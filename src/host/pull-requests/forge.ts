import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { PullRequestProposal } from "../../protocol/pull-request.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { findProgram } from "../../system/programs.ts";
import type { Environment } from "../../workspace/git.ts";
import type { Repository } from "../../workspace/repository.ts";

/** This names a repository on a forge, and holds no credentials. `path` is such as `acme/shop`. */
export type ForgeRepository = { origin: string; host: string; path: string };

const SSH_CONFIG_MS = 5_000;

/** Returns nothing for an address that is no forge's, such as a folder. */
export function parseRemote(address: string): (ForgeRepository & { overSsh: boolean }) | undefined {
  const scpLike = address.includes("://") ? null : /^(?:[^/]*@)?([\w.-]{2,}):(?!:)\/?(.+)$/.exec(address);
  const url = URL.parse(scpLike ? `ssh://${scpLike[1]}/${scpLike[2]}` : address);
  const path = url?.pathname.replace(/^\/+|(\.git)?\/*$/g, "");
  // A password with a bare slash in it would be read as a part of the path.
  if (!url || !path || path.includes("@") || !/^\w[\w.-]*$/.test(url.hostname)) return undefined;
  const host = url.hostname.toLowerCase().replace(/^(ssh|www)\.(?=github\.com$)/, "");
  const origin = /^https?:$/.test(url.protocol) ? url.origin : `https://${host}`;
  return { origin, host, path, overSsh: url.protocol.includes("ssh") };
}

/** `insteadOf` may expand a short name to the forge's address, or replace that address with a local mirror. */
async function addressOf(repository: Repository, remote: string): Promise<string> {
  const expanded = await repository.ask("remote", "get-url", "--", remote);
  return parseRemote(expanded) ? expanded : repository.ask("config", "--get", `remote.${remote}.url`);
}

/** Returns the address of another repository on a remote's forge, which the same login or key reaches. */
export async function siblingAddress(repository: Repository, remote: string, path: string): Promise<string> {
  return (await addressOf(repository, remote)).replace(/[^/:]+\/[^/]+\/*$/, `${path}.git`);
}

export async function forgeOf(repository: Repository, remote: string, env: Environment): Promise<ForgeRepository> {
  const found = parseRemote(await addressOf(repository, remote));
  if (!found) {
    const message = `The remote ${remote} is not on a forge such as GitHub, so it has no pull requests. Use \`reins push\` or \`reins merge\`.`;
    throw new Refusal("unavailable", message);
  }
  const ssh = found.overSsh && found.host !== "github.com" && findProgram("ssh", env);
  if (!ssh) return found;
  // People who have two accounts reach GitHub through an alias in their SSH settings. `-G` only prints those.
  const settings = await promisify(execFile)(ssh, ["-G", found.host], { env, timeout: SSH_CONFIG_MS }).catch(() => {});
  const isGitHub = /^hostname (ssh\.)?github\.com\r?$/m.test(settings?.stdout ?? "");
  return isGitHub ? { origin: "https://github.com", host: "github.com", path: found.path } : found;
}

/** Returns the remote that takes requests: the one chosen with `gh repo set-default`, else `usual`, else `origin`. */
export async function targetRemote(repository: Repository, usual: string | undefined): Promise<string> {
  const remotes = (await repository.ask("remote")).split("\n").filter(Boolean);
  const resolved = await repository.ask("config", "--get-regexp", "^remote\\..*\\.gh-resolved$", "^base$");
  const chosen = /^remote\.(.*)\.gh-resolved /.exec(resolved)?.[1];
  const remote = [chosen, usual, "origin", ...remotes].find((each) => each && remotes.includes(each));
  if (remote) return remote;
  throw new Refusal("unavailable", "This repository has no remote. Add one with `git remote add origin ADDRESS`.");
}

export function ownerOf({ path }: ForgeRepository): string {
  return path.split("/")[0] ?? "";
}

/** Returns the forge's own page for a new request. A forge that its name does not reveal gets GitHub's and Gitea's form. */
export function newRequestPage(
  target: ForgeRepository,
  source: ForgeRepository,
  { branch, base }: Pick<PullRequestProposal, "branch" | "base">,
): string {
  const page = (path: string, query: Record<string, string>) =>
    `${source.origin}/${source.path}/${path}?${new URLSearchParams(query)}`;
  if (source.host.includes("gitlab")) {
    return page("-/merge_requests/new", {
      "merge_request[source_branch]": branch,
      "merge_request[target_branch]": base,
    });
  }
  if (source.host === "bitbucket.org") return page("pull-requests/new", { source: branch, dest: base });
  const inPath = (name: string) => name.split("/").map(encodeURIComponent).join("/");
  const fork = source.path === target.path ? "" : `${ownerOf(source)}:`;
  return `${target.origin}/${target.path}/compare/${inPath(base)}...${fork}${inPath(branch)}?expand=1`;
}
