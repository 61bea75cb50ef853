import { relative } from "node:path";
import type { z } from "zod";
import type { CheckChoice } from "../../core/chat/auto-check.ts";
import type { CommandTexts } from "../../protocol/project-commands.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { type BudgetLimits, DEFAULT_ROUNDS } from "../../protocol/unattended.ts";
import type { CHECK_CHOICE } from "../../protocol/unattended-methods.ts";
import { inSubfolder } from "../../system/job-shell.ts";
import type { Caller } from "../rpc/caller.ts";
import type { Services } from "../rpc/handler.ts";

/** Settles the text of a chat's check. `accept` holds the project's commands that the caller accepts along with it. */
export async function chooseCheck(
  { checks, workspaces }: Pick<Services, "checks" | "workspaces">,
  cwd: string,
  { command, rounds = DEFAULT_ROUNDS }: z.output<typeof CHECK_CHOICE>,
  caller: Caller,
  accept?: CommandTexts,
): Promise<CheckChoice> {
  caller.requireAccess(command ? "person" : "answer");
  const workspace = await workspaces.of({ cwd });
  // Checks run at the workspace's root, and a person means their own command for the chat's folder.
  const folder = relative(workspace.root, cwd);
  const own = command && folder ? inSubfolder(folder, command) : command;
  return { command: own ?? accept?.check ?? checks.requireCommand(workspace).text, rounds, by: caller.actor };
}

export function requireBudgetWorks({ agents }: Pick<Services, "agents">, id: string, budget?: BudgetLimits): void {
  const agent = agents.get(id);
  if (budget?.usd && agent.reportsNoCost) {
    throw new Refusal("invalid", `${agent.name} reports no cost, so that could never stop it. Limit its time instead.`);
  }
}
