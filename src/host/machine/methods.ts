import { startingMode } from "../../core/modes.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { WIRE_VERSION } from "../../protocol/wire.ts";
import type { Handlers, Services } from "../rpc/handler.ts";
import { getSetting, readConfig, setSetting } from "../settings/config.ts";
import { listFolder } from "../workspaces/folders.ts";

/** The methods about the host and its machine, rather than about a chat. */
export function machineHandlers({ paths, chats, agents, folders, prewarmed, host }: Services) {
  return {
    "host/hello": ({ wire, insideChat }, caller) => {
      if (wire !== WIRE_VERSION) {
        const remedy =
          wire > WIRE_VERSION
            ? "Run `reins restart`."
            : "Reload the app, or upgrade what serves it or this command line.";
        throw new Refusal("unavailable", `The host is Reins ${host.info().version}, another release. ${remedy}`);
      }
      const ownChat = insideChat && chats.find(insideChat);
      if (ownChat) caller.actAsAgentOf(ownChat);
      else if (insideChat && prewarmed.has(insideChat)) {
        throw new Refusal("forbidden", "This is the shell of an agent whose chat has not begun.");
      }
      const { deviceId: id, name, role } = caller.actor;
      return { ...host.info(), ...(id && role && { device: { id, name, role } }) };
    },
    "host/ping": () => Date.now(),
    "host/check": () => host.check(),
    "host/stop": ({ keepAgents }) => {
      setImmediate(() => host.close(keepAgents ? "keep" : "end"));
      return null;
    },

    "config/get": ({ key }) => getSetting(paths.config, key),
    "config/set": ({ key, value }) => setSetting(paths.config, key, value),

    "agent/list": () => {
      const settings = readConfig(paths.config).agents;
      return Promise.all(
        agents.all.map(async (agent) => ({
          id: agent.id,
          name: agent.name,
          modes: await agent.modes(),
          defaultMode: startingMode({ how: "new", saved: settings[agent.id]?.mode }).level,
          steers: agent.steers ?? true,
          missing: agent.absence?.(),
        })),
      );
    },
    "agent/details": ({ agent }) => agents.details(agent),

    "folder/list": ({ path }) => listFolder(folders.home, path),
    "folder/inspect": ({ path, agent }) => folders.inspect(path, agent),
    "folder/trust": async ({ path }) => {
      const isTrusted = async ({ cwd, agent }: { cwd: string; agent: string }) =>
        (await folders.inspect(cwd, agent).catch(() => undefined))?.trusted;
      // A running agent may have started before its folder had any configuration to skip.
      const waiting = [];
      for (const chat of chats.list()) {
        if (chat.skippedConfig.length || (chat.agentPid && !(await isTrusted(chat)))) waiting.push(chat);
      }
      await folders.trust(path);
      for (const chat of waiting) {
        if (await isTrusted(chat)) void chats.find(chat.id)?.dispatch({ type: "folderTrusted" });
      }
      return null;
    },
  } satisfies Partial<Handlers>;
}
