import { Refusal } from "../../protocol/refusal.ts";
import type { Handlers, Services } from "../rpc/handler.ts";
import { requireInUse } from "../workspaces/end-unused.ts";

/** These methods are about a workspace's dev servers, and the ports that its processes listen on. */
export function devServerMethods(services: Services) {
  const { workspaces, setups, devServers } = services;

  return {
    "dev/list": async ({ chat }) => devServers.list(await workspaces.of(chat.state)),
    "dev/start": async ({ chat, ...choice }, caller) => {
      const workspace = await workspaces.of(chat.state);
      // These refuse at once what would otherwise be refused after a long set-up.
      requireInUse(chat, workspace.root);
      devServers.requireCommands(workspace.project, choice.name);
      const failure = await setups.ensure(chat, caller.actor);
      if (failure) throw new Refusal("conflict", `The dev server did not start. ${failure.message}`);
      await devServers.start(workspace, chat, caller.actor, choice);
      // The chat may have been deleted meanwhile.
      await devServers.stopUnused();
      return devServers.list(workspace);
    },
    "dev/stop": async ({ chat, name }) => {
      const workspace = await workspaces.of(chat.state);
      await (name === undefined ? devServers.stopAll(workspace.root) : devServers.stop(workspace, name));
      return devServers.list(workspace);
    },
    "dev/running": () => devServers.running(),
    "ports/list": async ({ chat }) =>
      (await import("./listening-ports.ts")).listeningPorts(services, await workspaces.of(chat.state)),
  } satisfies Partial<Handlers>;
}
