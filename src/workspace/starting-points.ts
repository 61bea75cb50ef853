import { existsSync } from "node:fs";
import type { BranchChoice, StartingPoints } from "../protocol/project-start.ts";
import type { Repository } from "./repository.ts";

const LISTED_BRANCHES = 200;

/** Returns the branches under `patterns`, most recently changed first. */
export async function listBranches(
  repository: Repository,
  patterns = ["refs/heads", "refs/remotes"],
): Promise<BranchChoice[]> {
  const fields = ["refname", "symref", "upstream:lstrip=2", "upstream:track,nobracket", "worktreepath"];
  const format = `--format=${fields.map((field) => `%(${field})%00`).join("")}`;
  const args = ["for-each-ref", "--sort=-committerdate", `--count=${LISTED_BRANCHES}`, format, ...patterns];
  // Git translates the word "behind".
  const { output } = await repository.inert(args, { env: { LC_ALL: "C" } });
  const lines = output.toString().split("\0\n").slice(0, -1);
  return lines.flatMap((line) => {
    const [ref = "", symref, upstream = "", track = "", path] = line.split("\0");
    const commits = Number(/behind (\d+)/.exec(track)?.[1] ?? 0);
    const branch = {
      name: ref.replace(/^refs\/\w+\//, ""),
      isRemote: ref.startsWith("refs/remotes/"),
      behind: commits ? { upstream, commits } : undefined,
      checkedOutAt: path || undefined,
    };
    return symref ? [] : [branch];
  });
}

/** Returns the checkouts that are on disk, the main one first. */
export async function listWorkspaces(repository: Repository): Promise<StartingPoints["workspaces"]> {
  const entries = (await repository.ask("worktree", "list", "--porcelain")).split("\n\n");
  return entries.flatMap((entry) => {
    const path = /^worktree (.*)/.exec(entry)?.[1];
    const branch = /^branch refs\/heads\/(.*)/m.exec(entry)?.[1] ?? null;
    return path && existsSync(path) && !/^bare$/m.test(entry) ? [{ path, branch }] : [];
  });
}
