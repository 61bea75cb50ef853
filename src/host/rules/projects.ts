import { existsSync } from "node:fs";
import type { ChatState } from "../../core/chat/state.ts";
import type { Journal } from "../../journal/journal.ts";
import { type Project, projectFolder } from "../../protocol/project.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { Actor } from "../../protocol/request.ts";
import { mainCheckout } from "../../workspace/main-checkout.ts";
import type { Services } from "../rpc/handler.ts";
import { withinRepository } from "../workspaces/folders.ts";

type Needs = Pick<Services, "journal" | "chats" | "invalidations">;

/** Returns the main checkout of the repository that holds `folder`. Outside a repository, it is the folder itself. */
export async function projectPath(folder: string): Promise<string> {
  const root = withinRepository(folder).at(-1) ?? folder;
  return (await mainCheckout(root)) ?? root;
}

export function readProject(journal: Journal, path: string, agent: string): Project {
  return { path, rules: journal.projectRules.of(path).flatMap((each) => (each.agent === agent ? each.rule : [])) };
}

export async function projectOf(journal: Journal, { cwd, agent }: Pick<ChatState, "cwd" | "agent">): Promise<Project> {
  return readProject(journal, await projectPath(cwd), agent);
}

export async function grantInProject(services: Needs, agent: string, { path, rules }: Project, by: Actor) {
  const granted = rules.map((rule) => ({ rule, agent, by, at: Date.now() }));
  services.journal.projectRules.add(path, granted);
  await tellChats(services, path, by, (chatAgent) => readProject(services.journal, path, chatAgent).rules);
}

/** Resolves once every agent in the project has dropped the rule, or has been ended. */
export async function revokeInProject(services: Needs, path: string, rule: string, by: Actor): Promise<void> {
  const { journal } = services;
  if (!journal.projectRules.of(path).some((each) => each.rule === rule)) {
    const remedy = "`reins rules --project` lists its rules.";
    throw new Refusal("not-found", `The project ${path} has no rule "${rule.slice(0, 200)}". ${remedy}`);
  }
  const kept = (agent: string) => readProject(journal, path, agent).rules.filter((other) => other !== rule);
  // The chats go first, so that a crash can't leave an agent with a rule that no list shows.
  const told = tellChats(services, path, by, kept);
  journal.projectRules.remove(path, rule);
  await told;
}

/**
 * Runs `moveChats` with the rules of a renamed project already at its new place. A project that Reins knows there is
 * another one, and gains no rule.
 */
export async function withRulesMoved<Result>(
  services: Needs,
  { from, to }: { from: string; to: string },
  moveChats: () => Promise<Result>,
): Promise<Result> {
  const { projectRules } = services.journal;
  const isKnown = projectRules.of(to).length > 0 || services.chats.list().some((chat) => projectFolder(chat) === to);
  if (isKnown || existsSync(from)) return moveChats();
  projectRules.move(from, to);
  const result = await moveChats().catch((error) => {
    projectRules.move(to, from);
    throw error;
  });
  // A chat that stayed behind must not keep a rule that can no longer be revoked there.
  await tellChats(services, from, undefined, () => []);
  return result;
}

/** Every chat has journaled the change when this returns. An archived chat reads the rules when it next wakes. */
function tellChats(
  { chats, invalidations }: Needs,
  path: string,
  by: Actor | undefined,
  rulesFor: (agent: string) => string[],
) {
  const told = chats
    .list()
    .filter(({ project, archived, terminal }) => project?.path === path && (!archived || terminal))
    .map(({ id, agent }) =>
      chats.find(id)?.dispatch({ type: "project", project: { path, rules: rulesFor(agent) }, by }),
    );
  invalidations.publish("project/rules");
  return Promise.all(told);
}
