import { Refusal } from "../../protocol/refusal.ts";
import { STABLE_WIRE_VERSION, WIRE_VERSION } from "../../protocol/wire.ts";
import { chatFinder } from "../rpc/agent-identity.ts";
import type { Handlers, Services } from "../rpc/handler.ts";

/** These methods are about the host's own process. */
export function machineMethods(services: Services) {
  const { host } = services;
  return {
    "host/hello": ({ wire, agent, insideChat }, caller) => {
      const isStable = wire === STABLE_WIRE_VERSION && caller.actor.kind !== "device";
      if (wire !== WIRE_VERSION && !isStable) {
        const remedy =
          wire > WIRE_VERSION
            ? "Run `reins restart`."
            : "Reload the app, or upgrade what serves it or this command line.";
        throw new Refusal("unavailable", `The host is Reins ${host.info().version}, another release. ${remedy}`);
      }
      // `insideChat` proves nothing, and only marks the connection as an agent's.
      if (agent || insideChat) caller.actAsAgent(chatFinder(services, agent?.token), services.agents);
      caller.wire = wire;
      const { deviceId: id, name, role } = caller.actor;
      return { ...host.info(), ...(id && role && { device: { id, name, role } }) };
    },
    "host/ping": () => Date.now(),
    "host/check": () => host.check(),
    "host/stop": ({ keepAgents }) => {
      setImmediate(() => host.close(keepAgents ? "keep" : "end"));
      return null;
    },
  } satisfies Partial<Handlers>;
}
