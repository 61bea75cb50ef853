import type { Chat } from "../../protocol/chat.ts";
import type { ParsedParams } from "../../protocol/methods.ts";
import type { StartingPoints } from "../../protocol/project-start.ts";
import type { Services } from "../rpc/handler.ts";

/** This runs none of the repository's own programs, and fetches nothing. */
export async function startingPoints(
  { folders, workspaces, journal }: Services,
  typed: string,
): Promise<StartingPoints> {
  const workspace = await workspaces.of({ cwd: await folders.resolve(typed) });
  const { project, root } = workspace;
  const known = { project, root, lastChoices: journal.projects.get(project).lastChoices };
  if (!workspace.inRepository) return { ...known, branches: [], workspaces: [] };
  const { listBranches, listWorkspaces } = await import("../../workspace/starting-points.ts");
  const repository = await workspaces.repository(workspace);
  const [branches, checkouts] = await Promise.all([listBranches(repository), listWorkspaces(repository)]);
  return { ...known, branches, workspaces: checkouts };
}

/** Returns whether they differ from the last ones. */
export function rememberChoices({ journal }: Services, { project, agent }: Chat, params: ParsedParams<"chat/create">) {
  if (!project) return false;
  const last = journal.projects.get(project.path).lastChoices;
  const { model, effort, worktree = false } = params;
  // A chat that had no base to choose says nothing about it.
  const choseBase = worktree && params.pr === undefined && !(params.branch && !params.base);
  const base = choseBase ? params.base : last?.base;
  const lastChoices = { agent, model, effort, worktree, base };
  if (JSON.stringify(lastChoices) === JSON.stringify(last)) return false;
  journal.projects.update(project.path, { lastChoices });
  return true;
}
