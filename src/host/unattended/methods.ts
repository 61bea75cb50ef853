import type { Handlers, Services } from "../rpc/handler.ts";
import { chooseCheck, requireBudgetWorks } from "./choices.ts";

export function unattendedMethods(services: Services) {
  const { journal, workspaces, checks, invalidations } = services;
  workspaces.onChange(({ root }) => invalidations.publishIn(root, "check/edits"));
  return {
    "chat/setCheck": async ({ chat, check }, caller) => {
      const choice = check ? await chooseCheck(services, chat.state.cwd, check, caller) : undefined;
      void chat.dispatch({ type: "setCheck", choice, by: caller.actor });
      return chat.public;
    },
    "chat/setBudget": ({ chat, budget }, caller) => {
      requireBudgetWorks(services, chat.state.agent, budget);
      void chat.dispatch({ type: "setBudget", budget, by: caller.actor });
      return chat.public;
    },
    "check/edits": async ({ chat }) => {
      const workspace = await workspaces.of(chat.state);
      const command = chat.state.autoCheck?.command ?? checks.commandOf(workspace)?.text;
      if (!command || !workspace.inRepository) return [];
      const { editsToCheck } = await import("../../workspace/check-edits.ts");
      return editsToCheck(await workspaces.repository(workspace), journal.workspaces.get(workspace.root).base, command);
    },
  } satisfies Partial<Handlers>;
}
