import { existsSync } from "node:fs";
import { join } from "node:path";
import { countFiles } from "../../protocol/changes.ts";
import type { Failure } from "../../protocol/chat.ts";
import { messageOf } from "../../protocol/refusal.ts";
import type { Actor } from "../../protocol/request.ts";
import type { SetupRecord, Workspace } from "../../protocol/workspace.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import { appendNotice } from "../chats/notices.ts";
import type { Services } from "../rpc/handler.ts";
import { readText } from "../settings/json-file.ts";
import { notAccepted } from "./project-commands.ts";
import { describeExit, type WorkspaceJobs } from "./workspace-jobs.ts";

const load = () => import("../../workspace/local-files.ts");

type Needs = Pick<Services, "journal" | "chats" | "workspaces" | "commands" | "jobs" | "invalidations"> & {
  workspaceJobs: WorkspaceJobs;
};

type Attempt = { done: Promise<Failure | undefined>; waiting: Set<LiveChat>; isStopped: boolean };

/**
 * This takes only the submodules that the main checkout has initialised, so every address is one that the person has
 * used, and it runs no `update` command from the settings.
 */
const SUBMODULES = [
  "git -c protocol.file.allow=always -c core.fsmonitor=false submodule update --checkout",
  'git submodule --quiet foreach "git submodule update --init --recursive --checkout"',
];

const TEARDOWN_MS = 5 * 60_000;
const STOPPED: Failure = { cause: "setup", message: "Set-up was stopped before it finished." };

/** Makes a new worktree ready to work in, and tears it down again. Its record says how far that has come. */
export class Setups {
  readonly #services: Needs;
  readonly #attempts = new Map<string, Attempt>();

  constructor(services: Needs) {
    this.#services = services;
  }

  /** Call this for a worktree that has just been checked out. Nothing that was recorded of an earlier one holds. */
  markDue(root: string): void {
    this.#services.journal.workspaces.update(root, { setup: { state: "due" }, port: undefined });
  }

  /** A worktree from before there was any set-up has no record, and needs none. */
  isReady(root: string): boolean {
    return (this.#record(root)?.state ?? "done") === "done";
  }

  /** Runs the set-up of a chat's worktree unless it is done, or joins it if it is running. This never rejects. */
  ensure(chat: LiveChat, by?: Actor): Promise<Failure | undefined> {
    const root = chat.state.worktree?.path;
    if (!root || this.isReady(root)) return Promise.resolve(undefined);
    return this.#attempt(root, chat, by).done;
  }

  /** Works like `ensure`. Once every chat that waits has been stopped or archived, the set-up is ended too. */
  async waitFor(chat: LiveChat): Promise<Failure | undefined> {
    const root = chat.state.worktree?.path;
    if (!root || this.isReady(root)) return undefined;
    // A stopped attempt takes a moment to end, and its failure is not the next prompt's.
    if (this.#attempts.get(root)?.isStopped) await this.settled(root);
    const attempt = this.#attempt(root, chat);
    attempt.waiting.add(chat);
    void chat
      .until(({ owner }) => owner.kind !== "preparing")
      .then(() => {
        attempt.waiting.delete(chat);
        if (!attempt.waiting.size && this.#attempts.get(root) === attempt) return this.stop(root);
      });
    return attempt.done;
  }

  async settled(root: string): Promise<void> {
    await this.#attempts.get(root)?.done;
  }

  /** Runs it once more, even if it is done. */
  runAgain(chat: LiveChat, root: string, by: Actor): Promise<Failure | undefined> {
    if (this.isReady(root)) this.#update(root, { state: "due" });
    return this.ensure(chat, by);
  }

  /** Lets the agent start without it. A set-up that is running is ended, and whoever waits for it goes on. */
  async skip(root: string): Promise<void> {
    this.#update(root, { state: "done" });
    await this.stop(root);
  }

  async stop(root: string): Promise<void> {
    const attempt = this.#attempts.get(root);
    if (!attempt) return;
    attempt.isStopped = true;
    const job = this.#record(root)?.job;
    if (job) await this.#services.jobs.stop(job.id);
    await attempt.done;
  }

  /** Waits for the set-ups that the last host started. */
  async recover(): Promise<void> {
    const running = [...this.#services.journal.workspaces.all()].filter(([, { setup }]) => setup?.job);
    const chatOf = (id: string | undefined) => (id ? this.#services.chats.find(id) : undefined);
    await Promise.all(running.map(([root, { setup }]) => this.#attempt(root, chatOf(setup?.job?.chat)).done));
  }

  /** Returns those of a worktree's ignored entries that set-up did not make, or that have changed since it did. */
  async notMadeBySetup(root: string, ignored: string[]): Promise<string[]> {
    const made = this.#record(root)?.made;
    if (!made) return ignored;
    const { hasChangedSince, isDependencyFolder } = await load();
    const paths = new Set(made.paths);
    const kept: string[] = [];
    for (const path of ignored) {
      const isSetups =
        paths.has(path) && (isDependencyFolder(path) || !(await hasChangedSince(join(root, path), made.at)));
      if (!isSetups) kept.push(path);
    }
    return kept;
  }

  /** Ends the jobs that run in a worktree, as comes before its removal. */
  async stopJobs(root: string): Promise<void> {
    const checking = this.#services.journal.workspaces.get(root).checking;
    await Promise.all([this.stop(root), checking && this.#services.jobs.stop(checking.id)]);
  }

  /** Call this just before a worktree is removed. If the project's teardown fails, it returns why. It never rejects. */
  async tearDown(root: string, chat?: string): Promise<{ reason: string; detail?: string } | undefined> {
    const { commands, jobs, workspaces, workspaceJobs } = this.#services;
    try {
      await this.stopJobs(root);
      const workspace = await workspaces.of({ cwd: root });
      const command = existsSync(workspace.root) ? commands.find(workspace.project, "teardown") : undefined;
      if (!command) return undefined;
      const { text, acceptedBy } = command;
      if (!acceptedBy) {
        // Where no command has ever run, there is nothing to tear down.
        if (!this.#services.journal.workspaces.get(workspace.root).port) return undefined;
        return { reason: "its teardown has not run", detail: notAccepted(command).message };
      }
      const job = await workspaceJobs.start(workspace, { kind: "teardown", commands: [text], chat, acceptedBy });
      const timer = setTimeout(() => void jobs.stop(job.id), TEARDOWN_MS).unref();
      const exit = await workspaceJobs.finish(job).finally(() => clearTimeout(timer));
      return exit.exitCode === 0 ? undefined : { reason: "its teardown failed", detail: jobs.tail(job.id, 1_000) };
    } catch (error) {
      return { reason: "its teardown could not run", detail: messageOf(error) };
    }
  }

  #attempt(root: string, chat: LiveChat | undefined, by?: Actor): Attempt {
    const running = this.#attempts.get(root);
    if (running) return running;
    const done = this.#run(root, chat, by, () => attempt.isStopped)
      .catch((error): Failure => ({ cause: "setup", message: `Set-up could not run. ${messageOf(error)}` }))
      .then((failure) => {
        this.#attempts.delete(root);
        if (this.isReady(root)) return undefined;
        this.#update(root, failure ? { state: "failed", problem: failure.message } : { state: "done" });
        return failure;
      })
      .catch((error): Failure => ({ cause: "setup", message: messageOf(error) }));
    const attempt: Attempt = { done, waiting: new Set(), isStopped: false };
    this.#attempts.set(root, attempt);
    return attempt;
  }

  async #run(root: string, chat: LiveChat | undefined, by: Actor | undefined, isStopped: () => boolean) {
    const { workspaces, workspaceJobs, jobs } = this.#services;
    let { job, before } = this.#record(root) ?? {};
    if (!job) this.#update(root, { state: "running" });
    const workspace = await workspaces.of({ cwd: root });
    let at: number | undefined;
    try {
      if (!job) {
        before = await this.notMadeBySetup(root, await this.#ignored(root));
        await this.#copyFiles(workspace, chat);
        const request = this.#requestFor(workspace);
        if (isStopped()) return STOPPED;
        if (!request.commands.length) return undefined;
        const started = { ...request, kind: "setup" as const, chat: chat?.state.id, by };
        job = await workspaceJobs.start(workspace, started, (job) => this.#update(root, { job, before }));
        if (isStopped()) await jobs.stop(job.id);
      }
      const exit = await workspaceJobs.finish(job);
      at = exit.at;
      return exit.exitCode === 0 ? undefined : { cause: "setup" as const, message: `${describeExit("setup", exit)}.` };
    } finally {
      const earlier = new Set(before);
      const paths = before ? (await this.#ignored(root).catch(() => [])).filter((path) => !earlier.has(path)) : [];
      this.#update(root, { job: undefined, before: undefined, made: { paths, at: at ?? Date.now() } });
      workspaces.changed(workspace);
    }
  }

  #requestFor({ root, project }: Workspace) {
    const command = this.#services.commands.find(project, "setup");
    if (command && !command.acceptedBy) throw notAccepted(command);
    const commands = [...(existsSync(join(root, ".gitmodules")) ? SUBMODULES : []), ...(command ? [command.text] : [])];
    return { commands, acceptedBy: command?.acceptedBy ?? undefined };
  }

  async #copyFiles(workspace: Workspace, chat: LiveChat | undefined): Promise<void> {
    const { workspaces, journal } = this.#services;
    const { project } = workspace;
    // A bare repository has no main checkout to copy from.
    if (project === workspace.root || !existsSync(join(project, ".git"))) return;
    const { localFiles, copyLocalFiles } = await load();
    const named = (journal.projects.get(project).include ?? []).map(
      (path) => `/${path.replace(/[\\*?[\] ]/g, "\\$&")}`,
    );
    const patterns = [...readText(join(project, ".worktreeinclude")).split(/\r\n?|\n/), ...named];
    const [source, target] = await Promise.all([
      workspaces.repository({ ...workspace, root: project }),
      workspaces.repository(workspace),
    ]);
    const { copied, notIgnored } = await copyLocalFiles(project, target, await localFiles(source, patterns));
    const tell = (paths: string[], text: string) =>
      chat && paths.length && appendNotice(chat, { text, detail: paths.slice(0, 50).join("\n") });
    tell(copied, `Copied ${countFiles(copied.length)} that git ignores from the main checkout`);
    tell(notIgnored, `Left out ${countFiles(notIgnored.length)} that this branch does not ignore, and would commit`);
  }

  async #ignored(root: string): Promise<string[]> {
    const repository = await this.#services.workspaces.repository({ root, project: root, inRepository: true });
    return (await load()).ignoredEntries(repository);
  }

  #record(root: string): SetupRecord | undefined {
    return this.#services.journal.workspaces.get(root).setup;
  }

  #update(root: string, fields: Partial<SetupRecord>): void {
    const setup: SetupRecord = { state: "due", ...this.#record(root), ...fields };
    this.#services.journal.workspaces.update(root, { setup });
    this.#services.invalidations.publish("setup/state");
  }
}
