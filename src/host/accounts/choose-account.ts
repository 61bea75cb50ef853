import type { ChatState } from "../../core/chat/state.ts";
import { DEFAULT_ACCOUNT } from "../../protocol/account.ts";
import type { Caller } from "../rpc/caller.ts";
import type { Services } from "../rpc/handler.ts";
import { projectPath } from "../rules/projects.ts";

type Needs = Pick<Services, "agents" | "folders" | "journal">;

export async function preferredAccount({ folders, journal }: Needs, agent: string, folder: string): Promise<string> {
  const project = await projectPath(await folders.resolve(folder));
  return journal.projects.get(project).accounts?.[agent] ?? DEFAULT_ACCOUNT;
}

/** Returns a new chat's account. Only a person names one, and an agent's shell stays with that of its own chat. */
export async function chooseAccount(
  services: Needs,
  { agent, cwd, named, like }: { agent: string; cwd: string; named?: string; like?: ChatState },
  caller: Caller,
): Promise<string | undefined> {
  const { agents } = services;
  if (named !== undefined) {
    caller.requireAccess("person");
    return agents.requireAccount(agent, named);
  }
  const source = [caller.ownChat, like].find((chat) => chat?.agent === agent);
  const account = source ? source.settings.account : await preferredAccount(services, agent, cwd);
  return agents.requireAccount(agent, account);
}
