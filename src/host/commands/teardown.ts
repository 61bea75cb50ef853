import { existsSync } from "node:fs";
import { messageOf } from "../../protocol/refusal.ts";
import type { StartedJob } from "../../protocol/workspace.ts";
import type { Services } from "../rpc/handler.ts";
import { notAccepted } from "./project-commands.ts";
import { outsideRemedy, type WorkspaceJobs } from "./workspace-jobs.ts";

type Needs = Pick<Services, "journal" | "workspaces" | "commands" | "jobs"> & { workspaceJobs: WorkspaceJobs };

/** The reason completes a sentence that ends in "because". The `output` is on the job's row too. */
export type TeardownProblem = { reason: string; detail?: string; output?: string };

type Asker = Pick<StartedJob, "chat" | "by"> & { outsideSandbox?: boolean };

const TEARDOWN_MS = 5 * 60_000;

/** Runs the project's teardown in a worktree, or joins the one that an earlier host started. This never rejects. */
export async function runTeardown(
  services: Needs,
  root: string,
  asker: Asker = {},
): Promise<TeardownProblem | undefined> {
  const { journal, workspaces, commands, workspaceJobs } = services;
  try {
    const { tearingDown, port } = journal.workspaces.get(root);
    if (tearingDown) return await finish(services, root, tearingDown);
    const workspace = await workspaces.of({ cwd: root });
    const command = existsSync(root) ? commands.find(workspace.project, "teardown") : undefined;
    if (!command) return undefined;
    const { text, acceptedBy } = command;
    // A workspace with no ports has never run a command or an agent, so it has nothing to tear down.
    if (!acceptedBy)
      return port ? { reason: "its teardown has not run", detail: notAccepted(command).message } : undefined;
    const job = await workspaceJobs.start(
      workspace,
      { kind: "teardown", commands: [text], acceptedBy, ...asker },
      (started) => journal.workspaces.update(root, { tearingDown: started }),
    );
    return await finish(services, root, job);
  } catch (error) {
    return { reason: "its teardown could not run", detail: messageOf(error) };
  }
}

async function finish({ journal, jobs, workspaceJobs }: Needs, root: string, job: StartedJob) {
  const timer = setTimeout(() => void jobs.stop(job.id), TEARDOWN_MS).unref();
  const exit = await workspaceJobs.finish(job).finally(() => clearTimeout(timer));
  journal.workspaces.update(root, { tearingDown: undefined });
  if (exit.exitCode === 0) return undefined;
  const output = jobs.tail(job.id, 1_000);
  if (!job.sandboxed) return { reason: "its teardown failed", output };
  return { reason: "its teardown failed in the sandbox", detail: outsideRemedy(job), output };
}
