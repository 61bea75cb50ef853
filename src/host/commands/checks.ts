import { existsSync } from "node:fs";
import type { ProjectCommand } from "../../protocol/project-commands.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { Actor } from "../../protocol/request.ts";
import type { CheckResult, CheckState, RunningCheck, Workspace } from "../../protocol/workspace.ts";
import { FolderQueues } from "../../workspace/folder-queues.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import type { Services } from "../rpc/handler.ts";
import { notAccepted } from "./project-commands.ts";
import type { WorkspaceJobs } from "./workspace-jobs.ts";

type Needs = Pick<Services, "journal" | "workspaces" | "commands" | "setups"> & { workspaceJobs: WorkspaceJobs };

type AcceptedCommand = { text: string; acceptedBy: Actor };

type RunOptions = {
  /** This runs in place of the project's check. */
  command?: AcceptedCommand;
  /** A result from this time on will do, if it still holds. */
  since?: number;
  /** The check does not start once this has aborted. */
  signal?: AbortSignal;
  /** This runs between the set-up and the check, and may throw to stop there. */
  afterSetup?(): Promise<void>;
};

const NO_CHECK =
  'This project has no check. Set one in the app, with `reins commands --check COMMAND`, or as "check" in reins.json.';

/** The check did not run, because its set-up has not passed. */
export class NotSetUp extends Refusal {
  readonly problem: string;

  constructor(problem: string) {
    super("conflict", `The check did not run. ${problem}`);
    this.problem = problem;
  }
}

/** Runs a project's check, one at a time in each workspace, and keeps the last result with the tree that it is for. */
export class Checks {
  readonly #services: Needs;
  readonly #queues = new FolderQueues();

  constructor(services: Needs) {
    this.#services = services;
  }

  /** Throws a refusal if `reins.json` is broken. */
  commandOf({ project }: Workspace): ProjectCommand | undefined {
    return this.#services.commands.find(project, "check");
  }

  /**
   * Refuses with `not-found` if there is no check, and with `untrusted` if its text is not accepted. Set-up runs first
   * if that is due. It does not use `workspaces.inTurn`, so a caller may hold that.
   * If a check of the same tree is running, its result is this one's.
   */
  async run(workspace: Workspace, chat: LiveChat, by: Actor, options: RunOptions = {}): Promise<CheckResult> {
    const { journal, workspaces, workspaceJobs } = this.#services;
    const { command, since = Number.POSITIVE_INFINITY, signal } = options;
    if (!command) this.requireCommand(workspace, chat);
    const earlier = journal.workspaces.get(workspace.root).checking?.id;
    return this.#queues.run(workspace.root, async () => {
      signal?.throwIfAborted();
      if (!existsSync(workspace.root)) throw new Refusal("not-found", `The folder ${workspace.root} no longer exists.`);
      const failure = await this.#services.setups.ensureCurrent(chat, by);
      if (failure) throw new NotSetUp(failure.message);
      await options.afterSetup?.();
      const { text, acceptedBy } = command ?? this.requireCommand(workspace, chat);
      const last = journal.workspaces.get(workspace.root).check;
      const isRecent = last && last.exitCode !== null && (last.job === earlier || last.at >= since);
      if (isRecent && last.command === text && (await this.#holds(workspace, last))) return last;
      const tree = await this.#treeOf(workspace);
      const request = { kind: "check" as const, commands: [text], chat: chat.state.id, by, acceptedBy };
      const job = await workspaceJobs.start(workspace, request, (started) => {
        signal?.throwIfAborted();
        journal.workspaces.update(workspace.root, { checking: { ...started, tree } });
      });
      workspaces.changed(workspace);
      return this.#finish(workspace, { ...job, tree });
    });
  }

  /** A result is stale once the tree or the command is another. Outside a repository, nothing can tell, so it is too. */
  async state(workspace: Workspace, chat?: LiveChat): Promise<CheckState | null> {
    const { check, checking } = this.#services.journal.workspaces.get(workspace.root);
    if (checking) return { state: "running", job: checking.id };
    if (!check) return null;
    const isCurrent = await this.#isCurrent(workspace, check, chat).catch(() => false);
    return { ...check, state: !isCurrent ? "stale" : check.passed ? "passed" : "failed" };
  }

  /** Waits for the checks that the last host started. */
  async recover(): Promise<void> {
    const { journal, workspaces } = this.#services;
    const finishing = [...journal.workspaces.all()].map(([root, { checking }]) => {
      if (checking)
        return this.#queues.run(root, async () => this.#finish(await workspaces.of({ cwd: root }), checking, root));
      return undefined;
    });
    await Promise.all(finishing);
  }

  async #finish(workspace: Workspace, job: RunningCheck, root = workspace.root): Promise<CheckResult> {
    const { journal, workspaces, workspaceJobs } = this.#services;
    const { exitCode, at } = await workspaceJobs.finish(job);
    const { tree, command } = job;
    const treeChanged = (await this.#treeOf(workspace).catch(() => undefined)) !== tree;
    const check = {
      passed: exitCode === 0,
      exitCode,
      tree,
      command,
      job: job.id,
      at,
      ...(treeChanged && { treeChanged }),
    };
    journal.workspaces.update(root, { check, checking: undefined });
    workspaces.changed(workspace);
    return check;
  }

  async #isCurrent(workspace: Workspace, check: CheckResult, chat?: LiveChat): Promise<boolean> {
    const command = this.commandOf(workspace)?.text ?? chat?.state.autoCheck?.command;
    return check.command === command && this.#holds(workspace, check);
  }

  async #holds(workspace: Workspace, { tree, treeChanged }: CheckResult): Promise<boolean> {
    return !!tree && !treeChanged && tree === (await this.#treeOf(workspace));
  }

  /** A chat's own check stands in if the project has none. */
  requireCommand(workspace: Workspace, chat?: LiveChat): AcceptedCommand {
    const command = this.commandOf(workspace);
    const own = chat?.state.autoCheck;
    if (!command && own) return { text: own.command, acceptedBy: own.by };
    if (!command) throw new Refusal("not-found", NO_CHECK);
    if (!command.acceptedBy) throw notAccepted(command);
    return { text: command.text, acceptedBy: command.acceptedBy };
  }

  async #treeOf(workspace: Workspace): Promise<string> {
    if (!workspace.inRepository) return "";
    const { workingTreeId } = await import("../../workspace/working-tree.ts");
    return workingTreeId(await this.#services.workspaces.repository(workspace));
  }
}
