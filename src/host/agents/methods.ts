import { startingMode } from "../../core/modes.ts";
import { mayRunCommand } from "../../core/roles.ts";
import type { SlashCommand } from "../../protocol/host.ts";
import type { Handlers, Services } from "../rpc/handler.ts";
import { rememberFor } from "../rpc/remember-for.ts";
import { readConfig } from "../settings/config.ts";

export function agentMethods({ paths, agents, folders }: Services) {
  const recentCommands = rememberFor<SlashCommand[]>(60_000);

  return {
    "agent/list": () => {
      const settings = readConfig(paths.config).agents;
      return Promise.all(
        agents.all.map(async (agent) => ({
          id: agent.id,
          name: agent.name,
          modes: await agent.modes(),
          defaultMode: startingMode({ how: "new", saved: settings[agent.id]?.mode }).level,
          defaultModel: settings[agent.id]?.model,
          defaultEffort: settings[agent.id]?.effort,
          steers: agent.steers ?? true,
          takesExtraFolders: agent.takesExtraFolders,
          hasAccounts: agents.accountsOf(agent.id).length > 0 || undefined,
          inspectable: agent.inspectable,
          missing: agent.absence?.(),
        })),
      );
    },
    "agent/details": ({ agent, account }) => agents.details(agent, account),
    "agent/commands": async ({ agent, path }, caller) => {
      const folder = path === undefined ? undefined : await folders.inspect(path, agent);
      const cwd = folder?.trusted ? folder.path : undefined;
      const commands = await recentCommands(`${agent} ${cwd}`, () => agents.get(agent).commands(cwd));
      return commands.filter(({ name, mention }) => mention || mayRunCommand(caller.actor, name));
    },
  } satisfies Partial<Handlers>;
}
