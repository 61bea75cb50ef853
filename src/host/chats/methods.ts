import type { Input } from "../../core/chat/decide.ts";
import type { Chat } from "../../protocol/chat.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { Handlers, Services } from "../rpc/handler.ts";
import { answerRequest } from "./answer-request.ts";
import type { ChatFactory } from "./chat-factory.ts";
import { createChat } from "./create-chat.ts";
import { deleteChat } from "./delete-chat.ts";
import type { LiveChat } from "./live-chat.ts";

export function chatMethods(services: Services, factory: ChatFactory) {
  return {
    "chat/create": (params, caller) => createChat(services, factory, params, caller),
    "chat/answer": (params, caller) => answerRequest(services, params, caller),

    "chat/interrupt": async ({ chat }) => {
      const turn = chat.state.turn?.id;
      void chat.dispatch({ type: "interrupt" });
      if (turn) await chat.until((state) => state.turn?.id !== turn);
      await chat.until((state) => state.terminal?.leave !== "now");
      return chat.public;
    },

    "task/stop": async ({ chat, ...params }) => {
      const refused = await chat.dispatch({ type: "stopTask", task: params.task });
      if (refused) throw new Refusal("unavailable", `The agent did not stop the task: ${refused}`);
      return chat.public;
    },

    "chat/sleep": ({ chat }) => apply(chat, { type: "sleep" }),
    "chat/rename": ({ chat, title }) => apply(chat, { type: "rename", title }),
    "chat/declineMode": ({ chat }) => apply(chat, { type: "declineMode" }),
    "chat/markRead": ({ chat, seen }) => apply(chat, { type: "markRead", seen }).then(() => null),
    "chat/delete": ({ chat }) => deleteChat(services, chat),
  } satisfies Partial<Handlers>;
}

async function apply(chat: LiveChat, input: Input): Promise<Chat> {
  await chat.dispatch(input);
  return chat.public;
}
