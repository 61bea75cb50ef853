import { requireMaySend } from "../../core/roles.ts";
import type { ParsedParams } from "../../protocol/methods.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { SCHEDULE_LIMITS } from "../../protocol/schedule.ts";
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
      if (earlier === undefined) {
        const at = sendingTime(params, Date.now());
        const steer = params.steer ?? false;
        void chat.dispatch(at ? { type: "sendLater", prompt, at } : { type: "send", prompt, steer }, receipt);
      }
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

/** Returns the time of a later message, or nothing for one that goes now. */
function sendingTime({ at, afterSeconds, steer }: Omit<ParsedParams<"chat/send">, "chat">, now: number) {
  const time = afterSeconds ? now + Math.round(afterSeconds * 1000) : at;
  if (time === undefined) return undefined;
  if (steer) throw new Refusal("invalid", "A later message can't join the running turn.");
  if (time <= now) throw new Refusal("invalid", "That time has passed.");
  if (time > now + SCHEDULE_LIMITS.aheadMs) throw new Refusal("limit", "A message can wait for a year at most.");
  return time;
}
