import type { Logger } from "pino";
import { isWorking } from "../../core/view.ts";
import type { Chat } from "../../protocol/chat.ts";
import { KeepAwake } from "../../system/keep-awake.ts";
import type { Services } from "../rpc/handler.ts";

/** Keeps the machine awake while any chat works or waits for a person. Call `update` when the setting changes. */
export function stayAwake(
  { chats, journal }: Pick<Services, "chats" | "journal">,
  env: Record<string, string | undefined>,
  isOn: () => boolean,
  log: Logger,
) {
  const awake = new KeepAwake(env, (problem) => log.warn({ problem }, "Could not keep the machine awake"));
  const working = new Set<string>();
  const update = () => awake.set(working.size > 0 && isOn());
  const note = (id: string, chat?: Chat) => {
    const before = working.size;
    if (chat && isWorking(chat)) working.add(id);
    else working.delete(id);
    if (working.size !== before) update();
  };
  for (const id of journal.activeChatIds()) note(id, chats.find(id)?.public);
  const stop = chats.onChange((event) => {
    if (event.type === "chat") note(event.chat.id, event.chat);
    if (event.type === "deleted") note(event.id);
  });
  return {
    update,
    close() {
      stop();
      awake.set(false);
    },
  };
}
