import type { Version } from "../core/attribution.ts";
import { isPlaceholder } from "./placeholders.ts";
import type { Repository } from "./repository.ts";

/** A file's entries in the last commit and in the index. Their ids are those of the person's repository. */
export type Entries = { head: Version; index: Version };

/** Git says this of a repository at one moment. Paths start at its root. */
export type Status = {
  /** This is empty before the first commit. */
  head: string;
  /** This is empty on a detached HEAD. */
  branch: string;
  /** Every file that git tracks or would add. */
  files: Map<string, Entries>;
  /** The files that differ from the last commit, in the index or on the disk. */
  dirty: Set<string>;
  hasConflicts: boolean;
};

/** `config` turns off the filters that may not run. */
export async function readStatus(repository: Repository, config: Record<string, string>): Promise<Status> {
  const list = (...args: string[]) => repository.list(args, { config });
  const options = ["--branch", "--no-ahead-behind", "--no-renames", "--untracked-files=all"];
  const [tracked, lines] = await Promise.all([
    list("ls-files", "--stage", "-z"),
    list("status", "--porcelain=v2", "-z", "--ignore-submodules=dirty", ...options),
  ]);
  const status: Status = { head: "", branch: "", files: new Map(), dirty: new Set(), hasConflicts: false };
  for (const line of tracked) {
    const [mode, id] = line.split(" ", 2);
    const entry = entryOf(mode, id);
    status.files.set(line.slice(line.indexOf("\t") + 1), { head: entry, index: entry });
  }
  for (const line of lines) {
    const [kind, name, value = "", headMode, indexMode, , headId, indexId, ...rest] = line.split(" ");
    if (kind === "u") status.hasConflicts = true;
    else if (kind === "#") {
      if (name === "branch.oid" && value !== "(initial)") status.head = value;
      if (name === "branch.head" && value !== "(detached)") status.branch = value;
    } else if (kind === "1") {
      status.files.set(rest.join(" "), { head: entryOf(headMode, headId), index: entryOf(indexMode, indexId) });
      status.dirty.add(rest.join(" "));
    } else if (!isPlaceholder(repository.root, line.slice(2))) {
      const path = line.slice(2).replace(/\/$/, "");
      if (!status.files.has(path)) status.files.set(path, { head: null, index: null });
      status.dirty.add(path);
    }
  }
  return status;
}

/** Git writes a mode of zeros for a file that is not there. */
export function entryOf(mode = "", id = ""): Version {
  return Number(mode) ? { mode, id } : null;
}
