import { DevServerRunner } from "../dev-servers/dev-servers.ts";
import type { Jobs } from "../jobs/jobs.ts";
import type { Services } from "../rpc/handler.ts";
import { Checks } from "./checks.ts";
import { OwnCommands } from "./own-commands.ts";
import { Commands } from "./project-commands.ts";
import { SandboxedWork } from "./sandboxed-work.ts";
import { Setups } from "./setups.ts";
import { WorkspaceJobs } from "./workspace-jobs.ts";

export type CommandServices = {
  jobs: Jobs;
  commands: Commands;
  sandboxedWork: SandboxedWork;
  setups: Setups;
  checks: Checks;
  ownCommands: OwnCommands;
  devServers: DevServerRunner;
};

type Needs = Pick<Services, "journal" | "chats" | "workspaces" | "histories" | "invalidations" | "jobs">;

export function commandServices(needs: Needs): CommandServices {
  const { jobs, journal, chats } = needs;
  const commands = new Commands(journal);
  const sandboxedWork = new SandboxedWork(needs);
  const shared = { ...needs, commands, workspaceJobs: new WorkspaceJobs(jobs, journal, chats, sandboxedWork) };
  const devServers = new DevServerRunner(shared);
  const ownCommands = new OwnCommands(shared);
  const setups = new Setups({ ...shared, sandboxedWork, ownCommands, devServers });
  const checks = new Checks({ ...shared, setups });
  return { jobs, commands, sandboxedWork, setups, ownCommands, devServers, checks };
}
