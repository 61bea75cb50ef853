import { isDeepStrictEqual } from "node:util";
import type { Logger } from "pino";
import { isWorking } from "../../core/view.ts";
import type { NotificationState, NotificationStateTable } from "../../journal/notification-state.ts";
import type { Timeline } from "../../journal/timeline.ts";
import type { Chat, ListEvent } from "../../protocol/chat.ts";
import type { PushMessage } from "../../protocol/device.ts";
import { endMessage, requestMessage, settledMessage } from "./messages.ts";
import type { PushSender } from "./push-sender.ts";
import { Screens } from "./screens.ts";

type NotifierOptions = {
  sender: Pick<PushSender, "subscribers" | "post">;
  timeline: Pick<Timeline, "last" | "outcome">;
  news: Pick<NotificationStateTable, "set">;
  log: Logger;
};

/** The notifier tracks a chat while it works, or while its notification is held back. */
type Watched = NotificationState & { chat: Chat; stored: NotificationState };

const NO_NEWS: NotificationState = { announced: [], ended: false };
/** A device that was showing a chat to the last host has reconnected within this time. */
const RETURN_MS = 4_000;

/** Decides what is pushed. News of a chat that is on screen is held, and goes out if it still stands when the chat leaves. */
export class Notifier {
  readonly screens = new Screens((chat) => this.#guarded(() => this.#review(chat)));
  readonly #options: NotifierOptions;
  readonly #watched = new Map<string, Watched>();
  #closed = false;

  constructor(options: NotifierOptions) {
    this.#options = options;
  }

  /** Takes a chat over from the last host. A notification that it held back is sent unless a screen shows the chat again. */
  resume(chat: Chat, stored = NO_NEWS): void {
    this.#watched.set(chat.id, { ...stored, chat, stored });
    const isHeld = stored.ended || chat.requests.some(({ id }) => !stored.announced.includes(id));
    if (isHeld) this.screens.set({}, chat.id, RETURN_MS);
  }

  /** The screens leave as the host stops, when nothing can be sent any more. */
  close(): void {
    this.#closed = true;
  }

  hear(event: ListEvent): void {
    this.#guarded(() => {
      if (event.type === "chat") this.#changed(event.chat);
      else if (event.type === "deleted") this.#deleted(event.id);
    });
  }

  #changed(chat: Chat): void {
    const { chat: before, announced = [], ended = false, stored = NO_NEWS } = this.#watched.get(chat.id) ?? {};
    // Reading a transcript counts as work too, but makes nothing unread.
    const wasWorking =
      before !== undefined && isWorking(before) && (!before.unread || before.updatedAt < chat.updatedAt);
    this.#watched.set(chat.id, {
      chat,
      stored,
      announced,
      ended: (ended || wasWorking) && !isWorking(chat) && chat.unread,
    });
    this.#review(chat.id);
    if (!isWorking(chat)) this.#reviewChildren(chat.id);
  }

  #deleted(id: string): void {
    const watched = this.#watched.get(id);
    this.#watched.delete(id);
    if (watched?.announced.length) this.#tell(settledMessage(watched.chat, undefined));
    this.#reviewChildren(id);
  }

  #review(id: string): void {
    const watched = this.#watched.get(id);
    if (!watched) return;
    const { chat, announced } = watched;
    const unseen = !this.screens.shows(id);
    const open = chat.requests.map((request) => request.id);
    const fresh = unseen && chat.requests.find((request) => !announced.includes(request.id));
    const last = announced.at(-1);
    if (fresh) {
      watched.announced = open;
      this.#tell(requestMessage(chat, fresh));
    } else if (last && !announced.some((request) => open.includes(request))) {
      watched.announced = [];
      const outcome = this.#options.timeline.outcome(id, last);
      // The device that answered has the app open, which clears its own notifications.
      this.#tell(settledMessage(chat, outcome), outcome?.type === "answered" ? outcome.by.deviceId : undefined);
    }
    if (watched.ended && unseen) watched.ended = !this.#tellEnd(chat);
    if (!isWorking(chat) && !watched.ended) this.#watched.delete(id);
    const news = { announced: watched.announced, ended: watched.ended };
    if (!isDeepStrictEqual(news, watched.stored)) this.#options.news.set(id, news);
    watched.stored = news;
  }

  /** Returns false if the news has to wait for the chat's parent. */
  #tellEnd(chat: Chat): boolean {
    const { timeline, sender } = this.#options;
    if (!sender.subscribers().length) return true;
    const prompt = timeline.last(chat.id, "user");
    const begun = prompt?.position ?? 0;
    const [notice, reply] = (["notice", "assistant"] as const)
      .map((kind) => timeline.last(chat.id, kind))
      .map((item) => (item && item.position > begun ? item : undefined));
    const topic = notice?.kind === "notice" && notice.position > (reply?.position ?? 0) && notice.topic;
    // A person ended these, and the chat is unread because of an earlier turn.
    if ((topic === "stopped" || topic === "rewind") && chat.failure?.cause !== "budget") return true;
    const message = endMessage(chat, reply?.text);
    const asker = prompt?.kind === "user" ? prompt.by?.kind : undefined;
    const isForParent = asker !== "device" && asker !== "shell" && this.#isAtWork(chat.parent);
    // A parent that works on reports its children's results itself, and may yet answer what one of them asks.
    if (isForParent && message.kind !== "failed") return message.kind === "done";
    this.#tell(message);
    return true;
  }

  #isAtWork(id: string | null): boolean {
    const chat = id && this.#watched.get(id)?.chat;
    return !!chat && isWorking(chat);
  }

  #reviewChildren(parent: string): void {
    for (const { chat, ended } of this.#watched.values()) if (ended && chat.parent === parent) this.#review(chat.id);
  }

  #tell(message: PushMessage, except?: string): void {
    const { sender } = this.#options;
    for (const device of sender.subscribers()) if (device !== except) sender.post(device, message);
  }

  /** It runs inside a chat's commit, which a notification must never fail. */
  #guarded(work: () => void): void {
    try {
      if (!this.#closed) work();
    } catch (err) {
      this.#options.log.error({ err }, "Could not prepare a push");
    }
  }
}
