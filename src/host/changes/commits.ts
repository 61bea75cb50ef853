import type { Change } from "../../core/attribution.ts";
import { CHANGE_LIMITS } from "../../protocol/changes.ts";
import {
  type CommitPreview,
  type CommitResult,
  commitSummary,
  isUncommitted,
  rewrittenNote,
} from "../../protocol/commit.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { commit, requireMayCommit, stalePreview } from "../../workspace/commit.ts";
import { CommitPlan } from "../../workspace/commit-plan.ts";
import { shown } from "../../workspace/git.ts";
import { Repository } from "../../workspace/repository.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import { appendNotice } from "../chats/notices.ts";
import type { Services } from "../rpc/handler.ts";
import { reviewOf } from "./review-of.ts";

type Needs = Pick<Services, "journal" | "histories" | "folders" | "workspaces">;

/** `turn` is the id of a turn's prompt. Without it, the changes are the whole chat's. */
type CommitRequest = { turn?: string; paths: string[]; message: string; expect?: string };

/** Says what a commit of the changes that Review shows would take, file by file. */
export async function previewCommit(chat: LiveChat, turn: string | undefined, needs: Needs): Promise<CommitPreview> {
  const review = await reviewOf(chat, needs);
  const doubts = await review.doubts(turn);
  return withPlan(chat, turn, await repositoryOf(chat, needs), needs, async ({ files: all, branch, digest }) => {
    const files = all
      .slice(0, CHANGE_LIMITS.listedFiles)
      .map((file) => ({ ...file, doubt: doubts.get(file.path) ?? doubts.get(file.from ?? "") }));
    return { files, more: all.length - files.length, branch, digest };
  });
}

/** Says whether any of the chat's own changes is left to commit. */
export async function hasUncommitted(chat: LiveChat, needs: Needs): Promise<boolean> {
  const { state } = chat;
  await needs.histories.of(state.cwd).settled();
  if (!needs.journal.changes.in(state).turns(state.id).length) return false;
  return withPlan(chat, undefined, await repositoryOf(chat, needs), needs, async ({ files }) =>
    files.some(isUncommitted),
  );
}

/** With `expect`, this commits just what the preview with that digest showed, or nothing. */
export async function commitChanges(chat: LiveChat, request: CommitRequest, needs: Needs): Promise<CommitResult> {
  const { turn, paths, message, expect } = request;
  const place = await repositoryOf(chat, needs);
  await requireMayCommit(place.repository, place.trusted);
  const prepared = await withPlan(chat, turn, place, needs, (plan, changes) => {
    if (expect !== undefined && expect !== plan.digest) throw stalePreview();
    const known = new Set(changes.map(({ path }) => shown(path)));
    const stray = paths.find((path) => !known.has(path));
    if (stray) throw new Refusal("not-found", `${stray} is not among the changed files. \`reins diff\` lists them.`);
    return plan.prepare(paths);
  });
  // Hooks can take minutes, so the folder's snapshots do not wait for this part.
  const made = await commit(place.repository, prepared, message);
  needs.workspaces.changed(await needs.workspaces.of(chat.state));
  return announceCommit(chat, made, message);
}

export function announceCommit(chat: LiveChat, made: CommitResult, message: string): CommitResult {
  appendNotice(chat, { text: `${commitSummary(made)}: ${message.split("\n")[0]}`, detail: rewrittenNote(made) });
  return made;
}

async function repositoryOf({ state: { cwd, agent } }: LiveChat, { folders, histories }: Needs) {
  const repository = await Repository.find(cwd, histories.env);
  return { repository, trusted: (await folders.inspect(cwd, agent)).trusted };
}

function withPlan<Result>(
  { state }: LiveChat,
  turn: string | undefined,
  { repository, trusted }: Awaited<ReturnType<typeof repositoryOf>>,
  { journal, histories }: Needs,
  work: (plan: CommitPlan, changes: Change[]) => Promise<Result>,
): Promise<Result> {
  const { id, cwd } = state;
  const log = journal.changes.in(state);
  const history = histories.of(cwd);
  return history.inTurn(async () => {
    const turns = log.turns(id).filter((each) => each.turn === (turn ?? each.turn));
    const changes = turns.flatMap((each) => log.files(id, each.turn)).filter(({ undo }) => !undo);
    return work(await CommitPlan.of(repository, await history.store(), changes, trusted), changes);
  });
}
