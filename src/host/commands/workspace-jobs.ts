import { randomUUID } from "node:crypto";
import type { Journal } from "../../journal/journal.ts";
import { JOB_LABELS, type JobExit, type JobSummary } from "../../protocol/job.ts";
import type { StartedJob, Workspace } from "../../protocol/workspace.ts";
import type { Chats } from "../chats/chats.ts";
import type { Jobs } from "../jobs/jobs.ts";
import { workspaceVariables } from "./ports.ts";
import type { SandboxedWork } from "./sandboxed-work.ts";

/** A timeline row keeps this much of its job's output. */
const ROW_CHARS = 4_000;

type Request = Pick<StartedJob, "kind" | "name" | "chat" | "by" | "acceptedBy"> & {
  commands: string[];
  /** Without this, the job runs at the workspace's root. */
  cwd?: string;
  env?: Record<string, string>;
  /** A person has chosen to run this very job with their own access. Any other is confined as its workspace is. */
  outsideSandbox?: boolean;
};

/** Runs commands in a workspace, each with a row on a chat's timeline, which is also its ledger entry. */
export class WorkspaceJobs {
  readonly #jobs: Jobs;
  readonly #journal: Journal;
  readonly #chats: Chats;
  readonly #sandboxedWork: SandboxedWork;

  constructor(jobs: Jobs, journal: Journal, chats: Chats, sandboxedWork: SandboxedWork) {
    this.#jobs = jobs;
    this.#journal = journal;
    this.#chats = chats;
    this.#sandboxedWork = sandboxedWork;
  }

  /** `record` journals the job before it starts, for a later host to `finish`. */
  async start(
    workspace: Workspace,
    { commands, cwd = workspace.root, env: own, outsideSandbox, ...request }: Request,
    record: (job: StartedJob) => void = () => {},
  ) {
    const env = { ...own, ...(await workspaceVariables(this.#journal.workspaces, workspace)) };
    const rules = outsideSandbox ? undefined : this.#sandboxedWork.rulesFor(workspace, request.chat);
    const sandbox = rules && (await this.#jobs.sandbox(cwd, rules));
    const job: StartedJob = { ...request, id: randomUUID(), command: commands.join("\n"), sandboxed: rules && true };
    record(job);
    this.#jobs.start(job.id, { cwd, commands, env, sandbox });
    this.#writeRow(job, "running", job.kind === "own" ? promptLine(job) : `${labelOf(job)} is running`);
    return job;
  }

  async finish(job: StartedJob): Promise<JobExit> {
    const exit = await this.#jobs.ended(job.id);
    if (!job.chat || this.#journal.timeline.isAbandoned(job.chat, job.id)) return exit;
    const status = exit.exitCode === 0 ? "done" : exit.exitCode === null && !exit.problem ? "interrupted" : "failed";
    const outcome = status === "done" ? "" : ` (${describeOutcome(exit)})`;
    const text = job.kind === "own" ? promptLine(job) + outcome : describeExit(job, exit);
    this.#writeRow(job, status, text, this.#jobs.tail(job.id, ROW_CHARS));
    return exit;
  }

  #writeRow({ chat, ...job }: StartedJob, status: JobSummary["status"], text: string, detail?: string): void {
    const row = { id: job.id, kind: "notice", topic: "job", text, detail, job: { ...job, status } } as const;
    if (chat) this.#chats.find(chat)?.append([{ ...row, at: Date.now() }]);
  }
}

/** Sums up a person's own command in one line. */
function promptLine({ command }: StartedJob): string {
  const [line = ""] = /^.{0,120}/u.exec(command) ?? [];
  return `$ ${line}${line === command ? "" : "…"}`;
}

export function describeOutcome({ exitCode, problem }: JobExit): string {
  if (exitCode !== null) return `exited with code ${exitCode}`;
  return problem ? `could not run: ${problem.replace(/\.$/, "")}` : "was stopped";
}

function labelOf({ kind, name }: Pick<JobSummary, "kind" | "name">): string {
  return name ? `${JOB_LABELS[kind]} ${name}` : JOB_LABELS[kind];
}

export function describeExit(
  job: Pick<JobSummary, "kind" | "name" | "sandboxed">,
  { exitCode, problem }: JobExit,
): string {
  const { kind } = job;
  const label = labelOf(job);
  if (kind === "dev" && exitCode === null && !problem) return `${label} was stopped`;
  if (exitCode === 0) return `${label} ${kind === "check" ? "passed" : "finished"}`;
  if (exitCode !== null) return `${label} failed${job.sandboxed ? " in the sandbox" : ""} with exit code ${exitCode}`;
  return problem ? `${label} could not run: ${problem.replace(/\.$/, "")}` : `${label} was ended before it finished`;
}

/** Says why a set-up or a teardown was confined, and how a person gets past its failure. */
export function outsideRemedy({ kind, chat }: StartedJob): string {
  const command = `reins ${kind} ${chat?.slice(0, 8) ?? "CHAT"}${kind === "setup" ? " --no-sandbox" : ""}`;
  const why = "It runs what an agent wrote in Sandbox, so it reaches only allowed hosts and this worktree.";
  return `${why} Review the changes, then run it with your own access: \`${command}\`.`;
}
