import { requireMaySend } from "../../core/roles.ts";
import type { Handlers, Services } from "../rpc/handler.ts";
import { receiptFor } from "../rpc/receipts.ts";
import { requirePrompt } from "./new-prompt.ts";
import { changeQueue, findQueued } from "./queue.ts";

/** These methods send prompts, and change those that wait in the queue. */
export function promptMethods({ journal, attachments }: Services) {
  return {
    "chat/send": ({ chat, ...params }, caller) => {
      const prompt = requirePrompt(params, caller, attachments);
      const { receipt, earlier } = receiptFor(journal, chat, "send", params.key, prompt.id);
      if (earlier === undefined) void chat.dispatch({ type: "send", prompt, steer: params.steer ?? false }, receipt);
      return { promptId: earlier ?? prompt.id, chat: chat.public };
    },

    "chat/retry": ({ chat, ...params }, caller) => {
      const { receipt, earlier } = receiptFor(journal, chat, "retry", params.key);
      if (earlier === undefined) void chat.dispatch({ type: "retry", by: caller.actor }, receipt);
      return chat.public;
    },

    "queue/read": ({ chat, id }) => ({ text: journal.promptText(chat.state.id, findQueued(chat, id)) }),
    "queue/hold": ({ chat, id, release }) => changeQueue(chat, id, { type: release ? "release" : "hold" }),
    "queue/edit": ({ chat, id, prompt }, caller) => {
      requireMaySend(caller.actor, prompt);
      return changeQueue(chat, id, { type: "edit", text: prompt });
    },
    "queue/resume": ({ chat }) => {
      void chat.dispatch({ type: "resumeQueue" });
      return chat.public;
    },
    "queue/remove": ({ chat, id }) => changeQueue(chat, id, { type: "remove" }),
    "queue/steer": ({ chat, id }) => changeQueue(chat, id, { type: "steer" }),
  } satisfies Partial<Handlers>;
}
