import type { ChatFactory } from "../chats/chat-factory.ts";
import type { Handlers, Services } from "../rpc/handler.ts";
import { outsideSessions } from "./outside-sessions.ts";

export function importMethods(services: Services, factory: ChatFactory) {
  const sessions = outsideSessions(services, factory);
  return {
    "session/list": ({ cwd }) => sessions.list(cwd),
    "session/import": sessions.importNamed,
  } satisfies Partial<Handlers>;
}
