import type { Handlers, Services } from "../rpc/handler.ts";
import { projectPath, revokeInProject } from "./projects.ts";

export function ruleMethods(services: Services) {
  const { journal, folders } = services;
  const list = (path: string) => ({ path, rules: journal.projectRules.of(path) });
  // A project's rules outlive its folder, and stay revocable.
  const find = async (typed: string) =>
    journal.projectRules.of(typed).length ? typed : projectPath(await folders.resolve(typed));

  return {
    "rule/revoke": async ({ chat, rule }, { actor }) => {
      await chat.dispatch({ type: "revokeRule", rule, by: actor });
      return chat.public;
    },
    "project/rules": async ({ path }) => list(await find(path)),
    "project/revokeRule": async ({ path, rule }, { actor }) => {
      const project = await find(path);
      await revokeInProject(services, project, rule, actor);
      return list(project);
    },
  } satisfies Partial<Handlers>;
}
