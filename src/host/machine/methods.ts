import { Refusal } from "../../protocol/refusal.ts";
import { WIRE_VERSION } from "../../protocol/wire.ts";
import { chatFinder } from "../rpc/agent-identity.ts";
import type { Handlers, Services } from "../rpc/handler.ts";

/** These methods are about the host's own process. */
export function machineMethods(services: Services) {
  const { host } = services;
  return {
    "host/hello": ({ wire, agent, insideChat }, caller) => {
      if (wire !== WIRE_VERSION) {
        const remedy =
          wire > WIRE_VERSION
            ? "Run `reins restart`."
            : "Reload the app, or upgrade what serves it or this command line.";
        throw new Refusal("unavailable", `The host is Reins ${host.info().version}, another release. ${remedy}`);
      }
      // An older command line sends only `insideChat`, which proves nothing but marks it as an agent's.
      if (agent || insideChat) caller.actAsAgent(chatFinder(services, agent?.token));
      caller.hasGreeted = true;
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
