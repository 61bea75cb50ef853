import { ancestorsBelow } from "../../core/chat/ancestors.ts";
import { terminalOf, turnOf } from "../../core/chat/owner.ts";
import type { ChatState } from "../../core/chat/state.ts";
import type { Journal } from "../../journal/journal.ts";
import type { Chat } from "../../protocol/chat.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { Caller } from "../rpc/caller.ts";
import type { HandlerParams, Services } from "../rpc/handler.ts";
import type { LiveChat } from "./live-chat.ts";

/** Refuses `count` more children of this chat, if they would make its family too deep or too large. */
export function requireRoomBelow(journal: Journal, parent: ChatState, count = 1): void {
  const ancestors = ancestorsBelow(parent);
  if (ancestors.length > LIMITS.childDepth) {
    const problem = `This chat is ${LIMITS.childDepth} levels below a person's chat, which is the limit`;
    throw new Refusal("limit", `${problem}, so it can't start another. Do the work in this chat.`);
  }
  const started = journal.descendantIds(ancestors.at(-1)?.id ?? parent.id).length;
  if (started + count > LIMITS.descendants) {
    const problem = `Agents may start ${LIMITS.descendants} chats below one chat, and have started ${started}.`;
    throw new Refusal(
      "limit",
      `${problem} Use one of them again with \`reins send\`, or ask the person to delete some.`,
    );
  }
}

/** Stops a chat's turn, and with `children` those of all its descendants. Resolves once they have ended. */
export async function interruptChat(
  { journal, chats }: Services,
  { chat, pauseQueue, children }: HandlerParams<"chat/interrupt">,
  caller: Caller,
): Promise<Chat> {
  const below = children ? journal.descendantIds(chat.state.id).map((id) => chats.get(id)) : [];
  for (const each of below) caller.requireMayDrive(each);
  // A child's queue would otherwise go on at once.
  await Promise.all([interrupt(chat, pauseQueue), ...below.map((each) => interrupt(each, true))]);
  return chat.public;
}

async function interrupt(chat: LiveChat, pauseQueue: boolean | undefined): Promise<void> {
  const turn = turnOf(chat.state)?.id;
  void chat.dispatch({ type: "interrupt", pauseQueue });
  if (turn) await chat.until((state) => turnOf(state)?.id !== turn);
  await chat.until((state) => terminalOf(state)?.leave !== "now");
}
