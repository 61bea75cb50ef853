import { randomUUID } from "node:crypto";
import { existsSync, realpathSync } from "node:fs";
import { basename, join, relative } from "node:path";
import type { Environment } from "../../agents/agent.ts";
import { launchPlace } from "../../core/chat/launch-spec.ts";
import type { ChatState } from "../../core/chat/state.ts";
import type { Journal } from "../../journal/journal.ts";
import type { Worktree, WorktreeState } from "../../protocol/changes.ts";
import { messageOf, Refusal } from "../../protocol/refusal.ts";
import { contains } from "../../workspace/containment.ts";
import { FolderQueues } from "../../workspace/folder-queues.ts";
import type { Repository } from "../../workspace/repository.ts";
import type { WorktreePlan, WorktreeRequest } from "../../workspace/worktree-plan.ts";
import { workspaceVariables } from "../commands/ports.ts";
import type { CommandServices } from "../commands/services.ts";
import { projectPath } from "../rules/projects.ts";
import type { Folders } from "./folders.ts";

const load = () => import("../../workspace/worktree.ts");

const FROM_FORK =
  "These files come from a fork, so they are not trusted, and set-up has not run. Once you have read them, `reins setup` runs it.";

type Commands = Pick<CommandServices, "setups" | "sandboxedWork">;

type Place = Pick<ChatState, "id" | "cwd" | "agent" | "worktree" | "launchedIn">;

/** With `withChanges`, it also gets a copy of what is not committed. */
export type NewWorktree = WorktreeRequest & { withChanges?: boolean; pr?: number };

/** This says what became of a worktree, in words for a person. */
type Release = { text: string; detail?: string; isKept?: boolean };

/** Makes and removes worktrees for chats, and touches none that others made. Changes to one take turns. */
export class Worktrees {
  readonly #folder: string;
  readonly #env: Environment;
  readonly #journal: Journal;
  readonly #folders: Folders;
  readonly #commands: () => Commands;
  readonly #queues = new FolderQueues();
  /** This host has begun to make these. */
  readonly #made = new Set<string>();

  constructor(dataFolder: string, env: Environment, journal: Journal, folders: Folders, commands: () => Commands) {
    this.#folder = join(realpathSync.native(dataFolder), "worktrees");
    this.#env = env;
    this.#journal = journal;
    this.#folders = folders;
    this.#commands = commands;
  }

  /** Returns the worktree that a folder lies in. */
  around(cwd: string): Worktree | undefined {
    if (!contains(this.#folder, cwd)) return undefined;
    return this.#journal
      .chatsUnder(this.#folder)
      .map(launchPlace)
      .find(({ worktree }) => worktree && contains(worktree.path, cwd))?.worktree;
  }

  /** Returns the variables of the worktree that a folder lies in, so that an agent's tests use its ports too. */
  async variablesAt(cwd: string): Promise<Record<string, string> | undefined> {
    const root = this.around(cwd)?.path;
    return root ? workspaceVariables(this.#journal.workspaces, { root, project: await projectPath(root) }) : undefined;
  }

  /** Makes a worktree of the repository that holds `from`. Call `claim` once its chat exists, or else `discard`. */
  async add(from: string, { trusted, withChanges = false, pr, ...request }: NewWorktree & { trusted: boolean }) {
    const [{ addWorktree, discardWorktree }, { planWorktree }, { Repository }] = await Promise.all([
      load(),
      import("../../workspace/worktree-plan.ts"),
      import("../../workspace/repository.ts"),
    ]);
    const repository = await Repository.find(from, this.#env);
    const project = await projectPath(from);
    // The source has to outlast this worktree, which another worktree may not.
    const twin = join(project, relative(repository.root, from));
    const source = this.around(from)?.source ?? (existsSync(twin) ? twin : project);
    const name = basename(source)
      .replace(/[^\w.-]+/g, "-")
      .slice(0, 40);
    const path = join(this.#folder, `${name}-${randomUUID().slice(0, 8)}`);
    const { workspaces } = this.#journal;
    // Git fails on another worktree that is half made, and two tasks may want the same name.
    return this.#queues.run(project, async () => {
      await this.#discardAbandoned(repository, project);
      const fetched =
        pr === undefined
          ? undefined
          : await (await import("./pull-request-start.ts")).planPullRequest(repository, pr, this.#env, trusted);
      const plan = fetched?.plan ?? (await planWorktree(repository, request, this.#branchesOfChats(project)));
      const fromFork = fetched?.fromFork || this.#startsFromFork(repository.root, plan) || undefined;
      const sandboxed = await this.#commands().sandboxedWork.inheritedBy(plan, repository.root, project);
      this.#made.add(path);
      workspaces.update(path, { unclaimed: { project, branch: plan.branch, start: plan.start }, sandboxed });
      const setting = { trusted: trusted && !fromFork, withChanges };
      const cwd = await addWorktree(sandboxed ? repository.withoutHooks() : repository, path, plan, setting).catch(
        (error) => {
          workspaces.delete(path);
          throw error;
        },
      );
      // A fork is another attempt at the same task, so it lands where its source would.
      const base = (withChanges && workspaces.get(repository.root).base) || plan.base;
      workspaces.update(path, { base, madeBranch: plan.existed ? null : plan.branch, pr: fetched?.pr, fromFork });
      if (!fromFork) this.#commands().setups.markDue(path);
      const discard = async () => {
        await this.#queues.run(project, () => discardWorktree(repository, path, plan));
        workspaces.delete(path);
      };
      const claim = () => workspaces.update(path, { unclaimed: undefined });
      const warning = [plan.warning, fromFork && FROM_FORK].filter(Boolean).join(" ");
      const title = fetched && `#${pr} ${fetched.title}`.slice(0, 200);
      return { cwd, worktree: { path, branch: plan.branch, source }, warning, title, claim, discard };
    });
  }

  /** A host that died as it made a chat has left the worktree, which holds the branch that the next try wants. */
  async #discardAbandoned(repository: Repository, project: string): Promise<void> {
    const { inspectWorktree, discardWorktree } = await load();
    const { workspaces } = this.#journal;
    for (const [path, { unclaimed }] of workspaces.all()) {
      if (unclaimed?.project !== project || this.#made.has(path)) continue;
      const worktree = { path, branch: unclaimed.branch, source: project };
      if (this.#users(worktree).length) {
        workspaces.update(path, { unclaimed: undefined });
        continue;
      }
      // Git may still be checking it out, or a person may have begun to work there.
      const found = await inspectWorktree(worktree, this.#env).catch(() => undefined);
      if (!found || found.keptBecause || found.ignored.length) continue;
      if (found.state === "present") await discardWorktree(repository, path, unclaimed);
      workspaces.delete(path);
    }
  }

  /** Says whether a new worktree would get the files of a fork's pull request that another one has checked out. */
  #startsFromFork(root: string, { branch, base }: WorktreePlan): boolean {
    return [...this.#journal.workspaces.all()].some(
      ([path, { fromFork, madeBranch }]) => fromFork && (path === root || [branch, base].includes(madeBranch ?? "")),
    );
  }

  /** An archived chat gets its branch back even if that was deleted, so no other task may take the name. */
  #branchesOfChats(project: string): string[] {
    return this.#journal
      .chatsUnder(this.#folder)
      .map(launchPlace)
      .flatMap(({ worktree }) => (worktree && contains(project, worktree.source) ? worktree.branch : []));
  }

  async inspect({ id, worktree }: Place): Promise<WorktreeState | null> {
    if (!worktree) return null;
    const state = await (await load()).inspectWorktree(worktree, this.#env);
    state.ignored = await this.#commands().setups.notMadeBySetup(worktree.path, state.ignored);
    const isShared =
      state.state === "present" && this.#users(worktree).some((other) => other.id !== id && !other.archived);
    return isShared ? { ...state, keptBecause: "another chat works in it" } : state;
  }

  /** Brings back one that archiving removed, and refuses if it is gone for another reason. */
  async ready(place: Place): Promise<void> {
    const { cwd, worktree } = launchPlace(place);
    if (!worktree) return;
    await this.#queues.run(worktree.path, async () => {
      if (existsSync(worktree.path)) return;
      const { presenceOf, restoreWorktree } = await load();
      if (presenceOf(worktree) === "missing") {
        throw new Refusal(
          "not-found",
          `This chat's worktree, ${worktree.path}, was removed outside Reins. You can still read the chat, and archive it.`,
        );
      }
      const { trusted } = await this.#folders.inspect(worktree.source, place.agent);
      const { fromFork } = this.#journal.workspaces.get(worktree.path);
      if (!fromFork) this.#commands().setups.markDue(worktree.path);
      const project = await projectPath(worktree.source);
      const skipsHooks = !!this.#commands().sandboxedWork.rulesFor({ root: worktree.path, project });
      await this.#queues.run(project, () =>
        restoreWorktree(worktree, cwd, { env: this.#env, trusted: trusted && !fromFork, skipsHooks }),
      );
    });
  }

  /** Removes the worktree of a chat that is archived or deleted, if no work is lost by it. Says what became of it. */
  async release(place: Place, deleteIgnored: string[] = []): Promise<Release | undefined> {
    const { worktree } = place;
    if (!worktree) return undefined;
    const kept = (reason: string, detail?: string) => ({
      text: `The worktree ${worktree.path} is kept, because ${reason}.`,
      detail,
      isKept: true,
    });
    return this.#queues.run(worktree.path, async () => {
      const { removeWorktree, forgetWorktree } = await load();
      try {
        if (this.#users(worktree).every(({ archived }) => archived))
          await this.#commands().setups.stopJobs(worktree.path);
        const { state, keptBecause, ignored = [] } = (await this.inspect(place)) ?? {};
        if (state !== "present") return undefined;
        if (keptBecause) return kept(keptBecause);
        const agreed = new Set(deleteIgnored);
        if (ignored.some((path) => !agreed.has(path)))
          return kept("it holds ignored files", ignored.slice(0, 50).join("\n"));
        // A message may have brought the chat back meanwhile.
        if (this.#users(worktree).some(({ archived }) => !archived)) return undefined;
        const problem = await this.#commands().setups.tearDown(worktree.path, place.id);
        if (problem) return kept(problem.reason, problem.detail);
        await removeWorktree(worktree, this.#env);
        return {
          text: "The worktree was removed. Its branch stays, and is checked out again if the chat comes back.",
        };
      } catch (error) {
        return kept("git could not remove it", messageOf(error));
      } finally {
        if (!this.#users(worktree).length) await forgetWorktree(worktree);
      }
    });
  }

  #users({ path }: Worktree): ChatState[] {
    return this.#journal
      .chatsUnder(path)
      .filter((chat) => contains(path, chat.cwd) || contains(path, launchPlace(chat).cwd));
  }
}
