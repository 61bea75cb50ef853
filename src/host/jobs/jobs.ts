import { EventEmitter, once } from "node:events";
import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../../agents/agent.ts";
import type { Keeper, KeptProcess } from "../../keeper/client.ts";
import { JobFolder } from "../../keeper/job-folder.ts";
import type { JobSandbox } from "../../keeper/job-sandbox.ts";
import { crashOf } from "../../keeper/process.ts";
import type { JobExit, JobOutput } from "../../protocol/job.ts";
import { Refusal } from "../../protocol/refusal.ts";

/** `env` is added to the host's own. */
export type JobSpec = { cwd: string; commands: string[]; env: Environment; sandbox?: JobSandbox };

type RunningJob = { process: KeptProcess; ended: Promise<JobExit> };

const RUN_PREFIX = "job-";
const KEPT_LOGS = 200;
/** A read that waits for output answers after this long anyway, so that none outlasts its reader by much. */
const READ_WAIT_MS = 20_000;

/** Runs commands for a person. The keeper holds each job, so it outlives the host and can be ended whole. */
export class Jobs {
  readonly #folder: string;
  readonly #keeper: Keeper;
  readonly #env: Environment;
  readonly #running = new Map<string, RunningJob>();
  readonly #stopped = new Set<string>();
  readonly #changes = new EventEmitter().setMaxListeners(0);
  #closed = false;

  constructor(dataFolder: string, keeper: Keeper, env: Environment) {
    this.#folder = join(dataFolder, "jobs");
    this.#keeper = keeper;
    this.#env = env;
  }

  get isClosed(): boolean {
    return this.#closed;
  }

  /** Attaches to the jobs that the last host left, and returns the ids of their runs. */
  async recover(): Promise<string[]> {
    const held = await this.#keeper.held();
    const runs = held.filter((run) => run.startsWith(RUN_PREFIX) && this.#files(run.slice(RUN_PREFIX.length)));
    for (const run of runs) this.#follow(run.slice(RUN_PREFIX.length), this.#keeper.attach(run));
    return runs;
  }

  /** Returns the sandbox for a job in that folder, or refuses. `rules` are a chat's, and name the hosts that it may reach. */
  async sandbox(cwd: string, rules: string[]): Promise<JobSandbox> {
    return (await import("./job-sandbox.ts")).jobSandbox(this.#env, cwd, rules);
  }

  /** The caller picks the id and journals it first, so that a crash never leaves a job that nobody waits for. */
  start(id: string, { cwd, commands, env, sandbox }: JobSpec): void {
    if (this.#closed) throw new Refusal("unavailable", "The host is stopping.");
    const folder = join(this.#folder, id);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.#follow(
      id,
      this.#keeper.spawnJob(RUN_PREFIX + id, { folder, cwd, commands, sandbox }, { ...this.#env, ...env }),
    );
    this.#dropOldLogs();
  }

  /** Resolves once none of the job's processes is left. If this host closes first, it never does. */
  async ended(id: string): Promise<JobExit> {
    return this.#running.get(id)?.ended ?? this.#exitOf(id);
  }

  /** Returns the pid of a running job's first process. */
  async pidOf(id: string): Promise<number | null> {
    return this.#running.get(id)?.process.pid ?? null;
  }

  async stop(id: string): Promise<void> {
    const job = this.#running.get(id);
    if (job) this.#stopped.add(id);
    await job?.process.end();
    await job?.ended;
  }

  /** Tells a job that this host was asked to stop from one that died, as with its keeper. */
  wasStopped(id: string): boolean {
    return this.#stopped.has(id);
  }

  /** Returns the output after `offset`. If there is none yet, it waits a while for some. */
  async read(id: string, offset: number): Promise<JobOutput> {
    const files = this.#files(id);
    if (!files) throw new Refusal("not-found", "This job's log is no longer kept.");
    if (this.#running.has(id) && !files.read(offset).text) {
      await once(this.#changes, id, { signal: AbortSignal.timeout(READ_WAIT_MS) }).catch(() => {});
    }
    const piece = files.read(offset);
    const isLast = !this.#running.has(id) && !files.read(piece.next).text;
    return { ...piece, exit: isLast ? this.#exitOf(id) : null };
  }

  /** Returns the end of the output, from the start of a line where that loses little. */
  tail(id: string, chars: number): string {
    const text = this.#files(id)?.text() ?? "";
    return text.length > chars ? `…\n${text.slice(-chars).replace(/^.{0,500}\n/, "")}` : text;
  }

  /** Deletes the logs of those that have ended. */
  forget(ids: string[]): void {
    for (const id of ids) if (!this.#running.has(id)) rmSync(join(this.#folder, id), { recursive: true, force: true });
  }

  /** Leaves the running jobs to the next host, which finds out how they ended. */
  close(): void {
    this.#closed = true;
    for (const { process } of this.#running.values()) process.detach();
  }

  #follow(id: string, process: KeptProcess): void {
    void process.resumed.then(({ offset }) => {
      let received = offset;
      process.stdout.on("data", (bytes: Buffer) => {
        received += bytes.length;
        process.acknowledge(received, "");
        this.#changes.emit(id);
      });
    });
    const ended = process.exited.then(async (exit) => {
      await process.end();
      if (this.#closed) return new Promise<never>(() => {});
      this.#running.delete(id);
      this.#changes.emit(id);
      return this.#exitOf(id, crashOf(exit));
    });
    this.#running.set(id, { process, ended });
  }

  #exitOf(id: string, problem?: string): JobExit {
    return this.#files(id)?.exit() ?? { exitCode: null, problem, at: Date.now() };
  }

  #files(id: string): JobFolder | undefined {
    const path = join(this.#folder, id);
    return existsSync(path) ? new JobFolder(path) : undefined;
  }

  #dropOldLogs(): void {
    const ended = readdirSync(this.#folder).filter((id) => !this.#running.has(id));
    if (ended.length <= KEPT_LOGS) return;
    const dated = ended.map((id) => join(this.#folder, id)).map((path) => ({ path, at: statSync(path).mtimeMs }));
    for (const { path } of dated.sort((a, b) => b.at - a.at).slice(KEPT_LOGS)) rmSync(path, { recursive: true });
  }
}
