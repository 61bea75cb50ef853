import type { Actor } from "./request.ts";

/** A project is a repository with all its worktrees, or a plain folder. `rules` are those for one agent. */
export type Project = { path: string; rules: string[] };

/** "Always allow in this project" has added this rule. */
export type ProjectRule = { rule: string; agent: string; by: Actor; at: number };

export type ProjectRules = { path: string; rules: ProjectRule[] };
