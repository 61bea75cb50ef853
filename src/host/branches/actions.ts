import { countCommits, nameFiles, type PushResult, type UpdateResult } from "../../protocol/branch.ts";
import { findBase } from "../../workspace/base.ts";
import { abortOperation, finishOperation } from "../../workspace/conflicts.ts";
import { pushBase, pushBranch } from "../../workspace/remotes.ts";
import type { Repository } from "../../workspace/repository.ts";
import { requireBranch, updateBranch } from "../../workspace/update.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import { appendNotice } from "../chats/notices.ts";
import type { Services } from "../rpc/handler.ts";
import { holdingChats, openBranch } from "./branch-context.ts";

/** A push changes no file, so the agent may go on working meanwhile. */
export async function push(
  services: Services,
  chat: LiveChat,
  options: { force?: boolean; base?: boolean } = {},
): Promise<PushResult> {
  const { workspaces, journal } = services;
  const { workspace, repository } = await openBranch(services, chat, "A push");
  const base = await findBase(repository, journal.workspaces.get(workspace.root).base);
  const { force } = options;
  const pushing = options.base
    ? pushBase(repository, base, force)
    : pushBranch(repository, (await requireBranch(repository)).branch, { base, force });
  const { wasUpToDate, ...pushed } = await pushing.finally(() => workspaces.changed(workspace));
  if (!wasUpToDate) appendNotice(chat, { text: `Pushed ${pushed.branch} to ${pushed.remote}` });
  return pushed;
}

export function update(services: Services, chat: LiveChat): Promise<UpdateResult> {
  return changeFiles(services, chat, "An update", async (repository, recordedBase) => {
    const result = await updateBranch(repository, () => findBase(repository, recordedBase));
    if (result.conflicts.length)
      appendNotice(chat, { text: `The update stopped at conflicts in ${nameFiles(result.conflicts)}` });
    else if (result.commits) appendNotice(chat, { text: `Updated the branch with ${countCommits(result.commits)}` });
    return result;
  });
}

export function finish(services: Services, chat: LiveChat): Promise<{ conflicts: string[] }> {
  return changeFiles(services, chat, "Finishing", async (repository) => {
    const conflicts = await finishOperation(repository);
    appendNotice(chat, {
      text: conflicts.length ? `The next commit conflicts in ${nameFiles(conflicts)}` : "The conflicts are resolved",
    });
    return { conflicts };
  });
}

export function abort(services: Services, chat: LiveChat): Promise<{ saved: string }> {
  return changeFiles(services, chat, "Aborting", async (repository) => {
    const saved = await abortOperation(repository);
    appendNotice(chat, {
      text: "Aborted, so the branch is as it was before",
      detail: `The files until then are in commit ${saved}.`,
    });
    return { saved };
  });
}

export async function changeFiles<Result>(
  services: Services,
  chat: LiveChat,
  action: string,
  work: (repository: Repository, recordedBase: string | undefined) => Promise<Result>,
): Promise<Result> {
  const { workspace, repository } = await openBranch(services, chat, action);
  const { base } = services.journal.workspaces.get(workspace.root);
  return holdingChats(services, workspace, chat, "merge", () =>
    services.workspaces.inTurn(workspace.root, () => work(repository, base)),
  );
}
