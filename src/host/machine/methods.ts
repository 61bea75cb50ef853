import { Refusal } from "../../protocol/refusal.ts";
import { WIRE_VERSION } from "../../protocol/wire.ts";
import type { Handlers, Services } from "../rpc/handler.ts";

/** These methods are about the host's own process. */
export function machineMethods({ chats, prewarmed, host }: Services) {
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
  } satisfies Partial<Handlers>;
}
