import {
  canHandOver,
  countCommits,
  type DiscardPreview,
  losesWork,
  type MergeEntry,
  type NextStep,
} from "../../protocol/branch.ts";
import { countFiles } from "../../protocol/changes.ts";
import type { BranchState } from "../../protocol/workspace.ts";
import { type Lines, styled } from "../output.ts";
import { suggest } from "../target.ts";
import { oneLine, shortId } from "./text.ts";

/** Each step has a command, and flags that follow the chat's id. */
const COMMANDS: Record<NextStep, [string, string?]> = {
  resolve: ["resolve"],
  finish: ["update", "--continue"],
  abort: ["update", "--abort"],
  commit: ["commit", "-m MESSAGE"],
  update: ["update"],
  push: ["push"],
  forcePush: ["push", "--force"],
  openPullRequest: ["pr"],
  mergePullRequest: ["pr", "--merge"],
  merge: ["merge"],
  pushBase: ["push", "--base"],
  cleanUp: ["discard"],
  discard: ["discard"],
};

export function commandFor(step: NextStep, chat: string): string {
  const [name, flags] = COMMANDS[step];
  return [suggest(name), shortId(chat), flags].filter(Boolean).join(" ");
}

export function branchLines(state: BranchState, chat: string): Lines {
  const { base, remote, check, pr, merge, next, operation } = state;
  const position = state.merged
    ? `merged into ${base}`
    : base && `${state.ahead} ahead of ${base}, ${state.behind} behind`;
  const row = (label: string, text: string | null | false | undefined) =>
    !!text && [styled("dim", label.padEnd(13)), text];
  return [
    [
      styled("bold", state.branch ?? "No branch"),
      position ? `  ${position}` : "",
      "  ",
      styled("green", `+${state.additions}`),
      " ",
      styled("red", `−${state.deletions}`),
    ],
    row("Uncommitted", state.uncommitted > 0 && countFiles(state.uncommitted)),
    row("Under way", operation && `a ${operation}`),
    ...state.conflicts.map((path) =>
      row("Conflict", `${oneLine(path)}${state.unresolved.includes(path) ? "" : " (resolved)"}`),
    ),
    row("Remote", remote && `${remote.name}: ${remoteSummary(remote)}`),
    row("Check", check?.state),
    row("Pull request", pr && `#${pr.number} ${pr.state}  ${pr.url}`),
    row("Merge", merge && (merge.failure?.message ?? merge.state)),
    // Outside a worktree, what is uncommitted may be the person's own.
    row("Next", next && `${commandFor(next, chat)}${next === "commit" && state.inWorktree ? " --all" : ""}`),
  ];
}

function remoteSummary({ exists, unpushed, unpulled, rewritten }: NonNullable<BranchState["remote"]>): string {
  if (!exists) return "it does not have this branch";
  if (rewritten) return "it has commits that were rewritten here, which only `reins push --force` replaces";
  const parts = [unpushed && `${countCommits(unpushed)} to push`, unpulled && `${countCommits(unpulled)} to bring in`];
  return parts.filter(Boolean).join(", ") || "up to date";
}

export function conflictLines(conflicts: string[], chat: string): Lines {
  return [
    styled("red", `It stopped at conflicts in ${countFiles(conflicts.length)}:`),
    ...conflicts.map((path) => `  ${oneLine(path)}`),
    `Edit them, or hand them to the agent: ${commandFor("resolve", chat)}`,
    `Then finish: ${commandFor("finish", chat)}`,
    `Or go back:  ${commandFor("abort", chat)}`,
  ];
}

export function mergeLines(entry: MergeEntry): Lines {
  const name = `${shortId(entry.chat)}${entry.branch ? `  ${entry.branch}` : ""}`;
  const checked = entry.checked ? "after its check passed" : "with no check run";
  if (entry.wasMerged) return [[styled("green", "Merged    "), `  ${name} into ${entry.base} earlier`]];
  if (!entry.failure)
    return [
      [styled("green", "Merged    "), `  ${name} into ${entry.base} as ${entry.commit?.slice(0, 7)}, ${checked}`],
    ];
  return [
    [styled("red", "Not merged"), `  ${name}`],
    `  ${entry.failure.message}`,
    canHandOver(entry) && `  To hand it to its agent: ${commandFor("resolve", entry.chat)}`,
  ];
}

export function discardLines(preview: DiscardPreview): Lines {
  const { path, branch, keptBranch, counts, chats } = preview;
  const list = (heading: string, count: number, lines: string[]) =>
    count
      ? [
          styled("yellow", heading),
          ...lines.map((line) => `  ${oneLine(line)}`),
          count > lines.length && `  and ${count - lines.length} more`,
        ]
      : [];
  return [
    preview.isPresent ? `This removes the worktree ${path}.` : "Its worktree is gone already.",
    !!branch && `It deletes the branch ${branch}.`,
    !!keptBranch && `The branch ${keptBranch} stays.`,
    `It archives ${chats.map(({ title }) => `"${oneLine(title)}"`).join(", ")}.`,
    ...list(
      "These commits are lost:",
      counts.commits,
      preview.commits.map(({ id, subject }) => `${id.slice(0, 7)} ${subject}`),
    ),
    ...list("These uncommitted changes are lost:", counts.uncommitted, preview.uncommitted),
    ...list("These ignored files are lost:", counts.ignored, preview.ignored),
    !losesWork(preview) && (preview.merged ? "Its work is merged, so nothing is lost." : "Nothing is lost."),
  ];
}
