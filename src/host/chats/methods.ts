import type { Input } from "../../core/chat/decide.ts";
import type { Chat } from "../../protocol/chat.ts";
import type { Handlers, Services } from "../rpc/handler.ts";
import { answerRequest } from "./answer-request.ts";
import { interruptChat } from "./children.ts";
import { addFolder, configureChat, removeFolder } from "./configure.ts";
import { createChat } from "./create-chat.ts";
import { deleteChat, previewDeletion } from "./delete-chat.ts";
import type { LiveChat } from "./live-chat.ts";
import { setMode } from "./set-mode.ts";
import { taskMethods } from "./task-methods.ts";

export function chatMethods(services: Services) {
  const { agents, prewarmed } = services;
  return {
    "chat/create": async (params, caller) =>
      (params.attempts ? (await import("../attempts/start-race.ts")).startRace : createChat)(services, params, caller),
    "chat/answer": (params, caller) => answerRequest(services, params, caller),

    "chat/interrupt": (params, caller) => interruptChat(services, params, caller),

    ...taskMethods(services),

    "chat/setMode": ({ chat, mode, seconds }, caller) => setMode(agents, chat, mode, caller, seconds),
    "chat/configure": (params) => configureChat(agents, params).then(() => params.chat.public),
    "chat/addFolder": ({ chat, path }, { actor }) => addFolder(services, chat, path, actor),
    "chat/removeFolder": ({ chat, path }, { actor }) => removeFolder(services, chat, path, actor),

    "chat/sleep": async ({ chat }) => {
      // A process that was started ahead of a prompt would keep the login that it found.
      await Promise.all([chat.dispatch({ type: "sleep" }), prewarmed.drop(chat.state.id)]);
      return chat.public;
    },
    "chat/rename": ({ chat, title }) => apply(chat, { type: "rename", title }),
    "chat/declineMode": ({ chat }) => apply(chat, { type: "declineMode" }),
    "chat/markRead": ({ chat, seen }) => apply(chat, { type: "markRead", seen }).then(() => null),
    "chat/mark": ({ chat, pinned, unread }) => apply(chat, { type: "mark", pinned, unread }),
    "chat/delete": ({ chat, keepTranscript }) => deleteChat(services, chat, keepTranscript),
    "chat/previewDeletion": ({ chat }) => previewDeletion(services, chat),
  } satisfies Partial<Handlers>;
}

async function apply(chat: LiveChat, input: Input): Promise<Chat> {
  await chat.dispatch(input);
  return chat.public;
}
