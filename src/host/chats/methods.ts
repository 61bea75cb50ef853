import type { Input } from "../../core/chat/decide.ts";
import { describeOutcome } from "../../core/chat/requests.ts";
import type { Chat } from "../../protocol/chat.ts";
import { requestItemId } from "../../protocol/item.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { Request } from "../../protocol/request.ts";
import { requirePrompt } from "../prompts/new-prompt.ts";
import type { Caller } from "../rpc/caller.ts";
import type { Handlers, Services } from "../rpc/handler.ts";
import { receiptFor } from "../rpc/receipts.ts";
import type { LiveChat } from "./live-chat.ts";

export function drivingHandlers({ journal, chats, agents, attachments, histories, worktrees }: Services) {
  async function command(idOrPrefix: string, caller: Caller, input: Input): Promise<Chat> {
    const chat = caller.drive(chats.get(idOrPrefix));
    await chat.dispatch(input);
    return chat.public;
  }

  function findRequest(chat: LiveChat, named: string | undefined): Request {
    const { id, requests } = chat.public;
    const [request, another] = requests.filter((open) => named === undefined || open.id.startsWith(named));
    const exact = requests.find((open) => open.id === named || requestItemId(open.id) === named);
    if (exact) return exact;
    if (another) {
      const listed = requests.map((open) => `${open.id} (${open.title})`).join(", ");
      throw new Refusal("invalid", `${requests.length} requests are open. Name one of: ${listed}.`);
    }
    if (request) return request;
    const closed = named ? journal.timeline.get(id, requestItemId(named)) : journal.timeline.last(id, "request");
    const outcome = closed?.kind === "request" ? closed.outcome : undefined;
    if (outcome) throw new Refusal("conflict", `${named ? "" : "No request is open. "}${describeOutcome(outcome)}`);
    throw new Refusal("not-found", named ? `The chat has no request "${named}".` : "No request is open.");
  }

  return {
    "chat/send": (params, caller) => {
      const chat = caller.drive(chats.get(params.chat));
      const prompt = requirePrompt(params, caller, attachments);
      const { receipt, earlier } = receiptFor(journal, chat, "send", params.key, prompt.id);
      if (earlier === undefined) void chat.dispatch({ type: "send", prompt, steer: params.steer ?? false }, receipt);
      return { promptId: earlier ?? prompt.id, chat: chat.public };
    },

    "chat/answer": async ({ key, answer, ...params }, caller) => {
      const chat = caller.drive(chats.get(params.chat));
      const { receipt, earlier } = receiptFor(journal, chat, "answer", key);
      if (earlier !== undefined) return chat.public;
      const request = findRequest(chat, params.request);
      if (request.kind === "plan" && answer.type === "allow") {
        await agents.requireMode(chat.state.agent, answer.mode ?? chat.state.level);
        // This very answer may have come again meanwhile, or someone else's.
        if (receiptFor(journal, chat, "answer", key).earlier !== undefined) return chat.public;
        findRequest(chat, request.id);
      }
      const refused = await chat.dispatch({ type: "answer", requestId: request.id, answer, by: caller.actor }, receipt);
      if (refused) throw new Refusal("unavailable", `The answer counts, but the agent did not confirm it: ${refused}`);
      return chat.public;
    },

    "chat/interrupt": async (params, caller) => {
      const chat = caller.drive(chats.get(params.chat));
      const turn = chat.state.turn?.id;
      void chat.dispatch({ type: "interrupt" });
      if (turn) await chat.until((state) => state.turn?.id !== turn);
      await chat.until((state) => state.terminal?.leave !== "now");
      return chat.public;
    },

    "chat/retry": (params, caller) => {
      const chat = caller.drive(chats.get(params.chat));
      const { receipt, earlier } = receiptFor(journal, chat, "retry", params.key);
      if (earlier === undefined) void chat.dispatch({ type: "retry", by: caller.actor }, receipt);
      return chat.public;
    },

    "task/stop": async (params, caller) => {
      const chat = caller.drive(chats.get(params.chat));
      const refused = await chat.dispatch({ type: "stopTask", task: params.task });
      if (refused) throw new Refusal("unavailable", `The agent did not stop the task: ${refused}`);
      return chat.public;
    },

    "chat/sleep": ({ chat }, caller) => command(chat, caller, { type: "sleep" }),
    "chat/rename": ({ chat, title }, caller) => command(chat, caller, { type: "rename", title }),
    "chat/declineMode": ({ chat }, caller) => command(chat, caller, { type: "declineMode" }),
    "chat/markRead": async ({ chat, seen }) => {
      await chats.get(chat).dispatch({ type: "markRead", seen });
      return null;
    },
    "chat/delete": async ({ chat }) => {
      const doomed = chats.get(chat);
      const attached = journal.attachments.of(doomed.state.id);
      await chats.delete(doomed);
      await attachments.discard(attached);
      await histories.prune(doomed.state.cwd);
      await worktrees.release(doomed.state);
      return null;
    },
  } satisfies Partial<Handlers>;
}
