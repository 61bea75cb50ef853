import type { Handlers, Services } from "../rpc/handler.ts";
import { Prewarmer } from "./prewarmer.ts";

/** These methods start an agent while its message is being typed. */
export function prewarmMethods(services: Services) {
  const prewarmer = new Prewarmer(services);
  return {
    "typing/chat": async ({ chat }, caller) => ({ started: await prewarmer.forChat(chat, caller) }),
    "typing/newChat": async (params, caller) => ({ started: await prewarmer.forNewChat(params, caller) }),
    "typing/stop": (_params, caller) => {
      prewarmer.stop(caller);
      return null;
    },
  } satisfies Partial<Handlers>;
}
