import type { Jobs } from "../jobs/jobs.ts";
import type { Services } from "../rpc/handler.ts";
import { Checks } from "./checks.ts";
import { Commands } from "./project-commands.ts";
import { Setups } from "./setups.ts";
import { WorkspaceJobs } from "./workspace-jobs.ts";

export type CommandServices = { jobs: Jobs; commands: Commands; setups: Setups; checks: Checks };

type Needs = Pick<Services, "journal" | "chats" | "workspaces" | "invalidations" | "jobs">;

export function commandServices(needs: Needs): CommandServices {
  const { jobs, journal, chats } = needs;
  const commands = new Commands(journal);
  const shared = { ...needs, commands, workspaceJobs: new WorkspaceJobs(jobs, journal, chats) };
  const setups = new Setups(shared);
  return { jobs, commands, setups, checks: new Checks({ ...shared, setups }) };
}
