import type { Logger } from "pino";
import type { Journal } from "../../journal/journal.ts";
import type { Chats } from "../chats/chats.ts";
import { Notifier } from "./notifier.ts";
import { PushSender, type PushSettings } from "./push-sender.ts";
import type { Screens } from "./screens.ts";

export type Push = { sender: PushSender; screens: Screens; close(): void };

/** Start it before the chats recover, so that a turn which did not survive the last host is announced. */
export function startPush(journal: Journal, chats: Chats, settings: () => PushSettings, log: Logger): Push {
  const sender = new PushSender({ devices: journal.devices, settings, log });
  const notifier = new Notifier({ sender, timeline: journal.timeline, news: journal.news, log });
  const left = journal.news.all();
  for (const id of new Set([...journal.activeChatIds(), ...left.keys()]))
    notifier.resume(chats.get(id).public, left.get(id));
  const stop = chats.onChange((event) => notifier.hear(event));
  return {
    sender,
    screens: notifier.screens,
    close() {
      stop();
      notifier.close();
      sender.close();
    },
  };
}
