import type { Handlers, Services } from "../rpc/handler.ts";
import { forkChat } from "./fork.ts";
import { rewindChat } from "./rewind.ts";
import { SessionImporter } from "./session-importer.ts";

/** These methods fork and rewind chats, and import agent sessions that were started outside Reins. */
export function historyMethods(services: Services) {
  const importer = new SessionImporter(services);
  return {
    "chat/fork": (params, caller) => forkChat(services, params, caller),
    "chat/rewind": (params, caller) => rewindChat(services, params, caller).then(() => params.chat.public),
    "session/list": ({ cwd }) => importer.list(cwd),
    "session/import": (params, caller) => importer.import(params, caller),
  } satisfies Partial<Handlers>;
}
