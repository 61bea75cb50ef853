import { existsSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { nameFiles } from "../../protocol/branch.ts";
import type { Failure } from "../../protocol/chat.ts";
import { messageOf } from "../../protocol/refusal.ts";
import type { Actor } from "../../protocol/request.ts";
import type { SetupRecord, StartedJob } from "../../protocol/workspace.ts";
import type { Repository } from "../../workspace/repository.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import { appendNotice } from "../chats/notices.ts";
import type { Services } from "../rpc/handler.ts";
import { notAccepted } from "./project-commands.ts";
import type { SandboxedWork } from "./sandboxed-work.ts";
import { runTeardown, type TeardownProblem } from "./teardown.ts";
import { describeExit, outsideRemedy, type WorkspaceJobs } from "./workspace-jobs.ts";

const load = () => import("./worktree-files.ts");

type Needs = Pick<
  Services,
  "journal" | "chats" | "workspaces" | "commands" | "jobs" | "invalidations" | "devServers" | "ownCommands"
> & {
  workspaceJobs: WorkspaceJobs;
  sandboxedWork: SandboxedWork;
};

/** `outsideSandbox` is a person's choice for one run. */
type Asker = { by?: Actor; outsideSandbox?: boolean };

type Attempt = { done: Promise<Failure | undefined>; waiting: Set<LiveChat>; isStopped: boolean };

/**
 * This takes only the submodules that the main checkout has initialised, so every address is one that the person has
 * used, and it runs no `update` command from the settings.
 */
const SUBMODULES = [
  "git -c protocol.file.allow=always -c core.fsmonitor=false submodule update --checkout",
  'git submodule --quiet foreach "git submodule update --init --recursive --checkout"',
];

/** A failure carries this much of the end of the output. */
const FAILURE_CHARS = 1_500;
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

  isUnderWay(root: string): boolean {
    const state = this.#record(root)?.state;
    return state === "due" || state === "running";
  }

  /** Runs the set-up of a chat's worktree unless it is done, or joins it if it is running. This never rejects. */
  ensure(chat: LiveChat, by?: Actor): Promise<Failure | undefined> {
    const root = chat.state.worktree?.path;
    if (!root || this.isReady(root)) return Promise.resolve(undefined);
    return this.#attempt(root, chat, { by }).done;
  }

  /** Works like `ensure`, and runs it again if it came too late for this worktree, or the dependencies have changed. */
  async ensureCurrent(chat: LiveChat, by: Actor): Promise<Failure | undefined> {
    const root = chat.state.worktree?.path;
    const failure = await this.ensure(chat, by);
    if (failure || !root) return failure;
    const { dependencies, made } = this.#record(root) ?? {};
    if (!dependencies) return (await this.#hasMissed(root)) ? this.runAgain(chat, root, { by }) : undefined;
    const files = await load();
    if (dependencies === files.dependenciesId(await files.readManifests(await this.#repository(root))))
      return undefined;
    // An installer may delete the packages and then be unable to fetch them, while nobody is there to let it out.
    const { sandboxedWork, workspaces } = this.#services;
    if (by.kind === "reins" && sandboxedWork.rulesFor(await workspaces.of(chat.state), chat.state.id)) {
      appendNotice(chat, { text: "The dependencies have changed. This check uses what is installed now" });
      return undefined;
    }
    // Nobody has asked for this run, and it might write over what a person has put in a file such as `.env`.
    const edited = await files.atRiskFromSetup(root, made);
    if (edited.length) {
      const cause = `The dependencies have changed, and set-up might undo changes to ${nameFiles(edited)}.`;
      return { cause: "setup", message: `${cause} Run it yourself with \`reins setup\`, then try again.` };
    }
    appendNotice(chat, { text: "The dependencies have changed, so set-up runs again" });
    return this.runAgain(chat, root, { by });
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
  runAgain(chat: LiveChat, root: string, asker: Asker): Promise<Failure | undefined> {
    if (this.isReady(root)) this.#update(root, { state: "due" });
    return this.#attempt(root, chat, asker).done;
  }

  /** Lets the agent start without it. A set-up that is running is ended, and whoever waits for it goes on. */
  async skip(root: string): Promise<void> {
    this.#update(root, { state: "done", dependencies: undefined, wasSkipped: true });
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

  /** Waits for the set-ups and teardowns that the last host started. */
  async recover(): Promise<void> {
    const { journal, chats } = this.#services;
    const finishing = [...journal.workspaces.all()].flatMap(([root, { setup, tearingDown }]) => [
      setup?.job && this.#attempt(root, chats.find(setup.job.chat ?? "")).done,
      tearingDown && runTeardown(this.#services, root),
    ]);
    await Promise.all(finishing);
  }

  /** Returns those of a worktree's ignored entries that a person has to agree to lose. */
  async notMadeBySetup(root: string, ignored: string[]): Promise<string[]> {
    return (await load()).notMade(root, ignored, this.#record(root)?.made);
  }

  /** Ends the jobs that run in a worktree, as comes before its removal. */
  async stopJobs(root: string): Promise<void> {
    const checking = this.#services.journal.workspaces.get(root).checking;
    await Promise.all([
      this.stop(root),
      this.#services.devServers.stopAll(root),
      this.#services.ownCommands.stop((command) => command.root === root),
      checking && this.#services.jobs.stop(checking.id),
    ]);
  }

  /** Call this just before a worktree is removed. If the project's teardown fails, it returns why. */
  async tearDown(root: string, chat?: string): Promise<TeardownProblem | undefined> {
    await this.stopJobs(root);
    const { fromFork, setup, sandboxed } = this.#services.journal.workspaces.get(root);
    if (sandboxed?.isTornDown) return undefined;
    // A teardown could run a fork's code, which nobody has agreed to unless they ran its set-up.
    if (fromFork && !setup) return undefined;
    return runTeardown(this.#services, root, { chat });
  }

  /** Runs the teardown with a person's own access, in place of the one that a removal would run in the sandbox. */
  async tearDownNow(root: string, chat: string, by: Actor): Promise<TeardownProblem | undefined> {
    await this.stopJobs(root);
    const problem = await runTeardown(this.#services, root, { chat, by, outsideSandbox: true });
    if (!problem) this.#setTornDown(root, true);
    return problem;
  }

  #setTornDown(root: string, isTornDown: true | undefined): void {
    const { workspaces } = this.#services.journal;
    const { sandboxed } = workspaces.get(root);
    if (sandboxed) workspaces.update(root, { sandboxed: { ...sandboxed, isTornDown } });
  }

  /** Says whether a worktree is older than its project's set-up, and nobody has readied it by hand. */
  async #hasMissed(root: string): Promise<boolean> {
    const { journal, workspaces, commands } = this.#services;
    const { fromFork, setup } = journal.workspaces.get(root);
    const { project } = await workspaces.of({ cwd: root });
    if (fromFork || setup?.wasSkipped || !commands.find(project, "setup")?.acceptedBy) return false;
    return !(await this.notMadeBySetup(root, await (await load()).ignoredEntries(await this.#repository(root)))).length;
  }

  #attempt(root: string, chat: LiveChat | undefined, asker: Asker = {}): Attempt {
    const running = this.#attempts.get(root);
    if (running) return running;
    const done = this.#run(root, chat, asker, () => attempt.isStopped)
      .catch((error): Failure => ({ cause: "setup", message: `Set-up could not run. ${messageOf(error)}` }))
      .then((failure) => {
        this.#attempts.delete(root);
        // A person may have skipped it meanwhile.
        const outcome = this.isReady(root) ? undefined : failure;
        this.#update(root, { state: outcome ? "failed" : "done", problem: outcome?.message, job: undefined });
        return outcome;
      })
      .catch((error): Failure => ({ cause: "setup", message: messageOf(error) }));
    const attempt: Attempt = { done, waiting: new Set(), isStopped: false };
    this.#attempts.set(root, attempt);
    return attempt;
  }

  async #run(root: string, chat: LiveChat | undefined, asker: Asker, isStopped: () => boolean) {
    const { journal, workspaces, workspaceJobs, commands, jobs } = this.#services;
    const { job: earlier, made } = this.#record(root) ?? {};
    if (earlier) return this.#finish(root, earlier);
    this.#update(root, { state: "running", dependencies: undefined, wasSandboxed: undefined });
    this.#setTornDown(root, undefined);
    const [files, workspace] = await Promise.all([load(), workspaces.of({ cwd: root })]);
    const { project } = workspace;
    const command = commands.find(project, "setup");
    const texts = [...(existsSync(join(root, ".gitmodules")) ? SUBMODULES : []), ...(command ? [command.text] : [])];
    const main = files.hasMainCheckout(project) && (await workspaces.repository({ ...workspace, root: project }));
    const paths = main ? await files.filesToCopy(main, journal.projects.get(project).include) : [];
    if (!paths.length && !texts.length) return undefined;

    const worktree = await workspaces.repository(workspace);
    const before = await files.notMade(root, await files.ignoredEntries(worktree), made);
    // An edit among the packages that outlives this run is still not set-up's own.
    this.#update(root, { before, made: made && { ...made, gaps: [...(made.gaps ?? []), [made.at, Date.now()]] } });
    for (const notice of await files.copyFiles(project, worktree, paths)) if (chat) appendNotice(chat, notice);
    const manifests = await files.readManifests(worktree);
    const acceptedBy = command?.acceptedBy ?? undefined;
    const refusal = command && !acceptedBy && { cause: "setup" as const, message: notAccepted(command).message };
    const failure = isStopped() ? STOPPED : refusal || undefined;
    if (failure || !texts.length) {
      await this.#recordMade(root, Date.now());
      return failure;
    }
    const request = { kind: "setup" as const, commands: texts, chat: chat?.state.id, acceptedBy, ...asker };
    const dependencies = files.dependenciesId(manifests);
    const job = await workspaceJobs.start(workspace, request, (job) => this.#update(root, { job, dependencies }));
    if (isStopped()) await jobs.stop(job.id);
    const outcome = await this.#finish(root, job);
    if (outcome) return outcome;
    // A lockfile that set-up has made is no change. The others count as they were, since an agent may have been at work.
    const installed = new Map([...(await files.readManifests(worktree)), ...manifests]);
    if (!this.isReady(root)) this.#update(root, { dependencies: files.dependenciesId(installed) });
    return undefined;
  }

  async #finish(root: string, job: StartedJob): Promise<Failure | undefined> {
    const { workspaces, workspaceJobs, jobs } = this.#services;
    const exit = await workspaceJobs.finish(job);
    await this.#recordMade(root, exit.at);
    workspaces.changed(await workspaces.of({ cwd: root }));
    if (exit.exitCode === 0) return undefined;
    const detail = stripVTControlCharacters(jobs.tail(job.id, FAILURE_CHARS)).trimEnd();
    const wasSandboxed = job.sandboxed && exit.exitCode !== null;
    if (wasSandboxed) this.#update(root, { wasSandboxed });
    const remedy = wasSandboxed ? ` ${outsideRemedy(job)}` : "";
    return { cause: "setup", message: `${describeExit(job, exit)}.${remedy}`, ...(detail && { detail }) };
  }

  async #recordMade(root: string, at: number): Promise<void> {
    const { ignoredEntries } = await load();
    const worktree = await this.#repository(root);
    const before = new Set(this.#record(root)?.before);
    const paths = (await ignoredEntries(worktree)).filter((path) => !before.has(path));
    this.#update(root, { before: undefined, made: { ...this.#record(root)?.made, paths, at } });
  }

  #repository(root: string): Promise<Repository> {
    return this.#services.workspaces.repository({ root, project: root, inRepository: true });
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
