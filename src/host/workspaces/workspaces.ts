import { existsSync } from "node:fs";
import type { Environment } from "../../agents/agent.ts";
import { launchPlace } from "../../core/chat/launch-spec.ts";
import type { ChatState } from "../../core/chat/state.ts";
import type { Journal } from "../../journal/journal.ts";
import type { Workspace } from "../../protocol/workspace.ts";
import { contains } from "../../workspace/containment.ts";
import { FolderQueues } from "../../workspace/folder-queues.ts";
import { mainCheckout } from "../../workspace/main-checkout.ts";
import type { Repository } from "../../workspace/repository.ts";
import { repositoryRoot } from "../../workspace/repository-root.ts";

type Place = Pick<ChatState, "cwd" | "worktree">;

/** Finds the workspace and the project behind a folder, and keeps Reins's own changes to them from overlapping. */
export class Workspaces {
  readonly #journal: Journal;
  readonly #env: Environment;
  readonly #queues = new FolderQueues();
  readonly #listeners = new Set<(workspace: Workspace) => void>();

  constructor(journal: Journal, env: Environment) {
    this.#journal = journal;
    this.#env = env;
  }

  /** This starts no process, and also finds a worktree that archiving has removed. */
  async of({ cwd, worktree }: Place): Promise<Workspace> {
    if (worktree && !existsSync(worktree.path))
      return { ...(await this.of({ cwd: worktree.source })), root: worktree.path };
    const root = repositoryRoot(cwd);
    if (!root) return { root: cwd, project: cwd, inRepository: false };
    return { root, project: (await mainCheckout(root)) ?? root, inRepository: true };
  }

  /** Throws a refusal that names the cause if the workspace is gone, or is no repository. */
  async repository({ root }: Workspace): Promise<Repository> {
    return (await import("../../workspace/repository.ts")).Repository.find(root, this.#env);
  }

  /** Returns the chats that work in it, archived ones too. */
  async chatsIn({ root }: Pick<Workspace, "root">): Promise<ChatState[]> {
    const under = this.#journal.chatsUnder(root).filter(({ cwd }) => contains(root, cwd));
    const roots = await Promise.all(under.map(async (chat) => (await this.of(chat)).root));
    return under.filter((_chat, index) => roots[index] === root);
  }

  /** Returns the ids of the open chats that use it. One whose agent has entered another worktree still does. */
  async usersOf(root: string): Promise<string[]> {
    const open = this.#journal.chatsUnder(root).filter(({ archived }) => !archived);
    const places = await Promise.all(open.map((chat) => Promise.all([this.of(chat), this.of(launchPlace(chat))])));
    return open.filter((_chat, index) => places[index]?.some((each) => each.root === root)).map(({ id }) => id);
  }

  /** Runs `work` after all earlier work on that folder, which is a workspace's root or its project's. */
  inTurn<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
    return this.#queues.run(folder, work);
  }

  /** Call this when its files, its branch or its record have changed. */
  changed(workspace: Workspace): void {
    for (const listener of this.#listeners) listener(workspace);
  }

  onChange(listener: (workspace: Workspace) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }
}
