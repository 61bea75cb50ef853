import type { Chat } from "./chat.ts";
import type { Actor } from "./request.ts";

/** A project is a repository with all its worktrees, or a plain folder. `rules` are those for one agent. */
export type Project = { path: string; rules: string[] };

/** "Always allow in this project" has added this rule. */
export type ProjectRule = { rule: string; agent: string; by: Actor; at: number };

export type ProjectRules = { path: string; rules: ProjectRule[] };

/** Returns the folder that a chat is listed under. A worktree that git can't trace goes by where it was made from. */
export function projectFolder(chat: Pick<Chat, "cwd" | "worktree" | "launchedIn" | "project">): string {
  const { project } = chat;
  const { cwd, worktree } = chat.launchedIn ?? chat;
  return project && project.path !== worktree?.path ? project.path : (worktree?.source ?? cwd);
}
