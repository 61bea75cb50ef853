import { applyListEvent } from "../core/view.ts";
import type { Chat, ChatEvent } from "../protocol/chat.ts";
import type { HostInfo } from "../protocol/host.ts";
import type { MethodName, Params } from "../protocol/methods.ts";
import { messageOf, Refusal, type RefusalReason } from "../protocol/refusal.ts";
import { WIRE_VERSION, type Wire } from "../protocol/wire.ts";
import { ChatFeeds, type ChatHandle, type RecentChats } from "./chat-feeds.ts";
import { HostClock } from "./host-clock.ts";
import { type Call, Disconnected, type Notification, type Open, Session, Unanswered } from "./session.ts";
import { createStore, type Store } from "./store.ts";

export { type ChatHandle, Disconnected, Unanswered };

export type Connection = {
  /** `connecting` is the first attempt only. `refused` is final. */
  status: "connecting" | "online" | "offline" | "refused";
  /** This stays as it was last known while the host is away. */
  host?: HostInfo;
  /** This says to a person why there is no connection. Code branches on `status` and `refusal` instead. */
  reason?: string;
  refusal?: RefusalReason;
};

/** This is what an earlier connection showed. It stands in if the first attempt to connect fails. */
export type LastKnown = { host: HostInfo; chats: Chat[]; clockAhead?: number };

export type ClientOptions = {
  dial: () => Promise<Wire>;
  /** These fields go into `host/hello`. An agent's shell gives the token of its run or terminal UI here. */
  hello?: Partial<Params<"host/hello">>;
  reconnect?: boolean;
  lastKnown?: LastKnown;
  /** A long list first comes as its head, and whole a moment later. */
  headFirst?: boolean;
  recent?: RecentChats;
};

/** By then a screen has drawn the head of the list. */
const WHOLE_LIST_AFTER_MS = 400;

type ProgressListener = (done: number, total: number) => void;

const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 3_000;
const STALE_DIAL_MS = 1_000;

/** A client is the connection to one host. The app and the command line both use it. */
export class Client {
  readonly #connection = createStore<Connection>({ status: "connecting" });
  readonly connection: Store<Connection> = this.#connection;
  readonly clock: HostClock;
  /** While this is set, a chat that the list lacks may still exist. */
  isListPartial = false;
  readonly #options: ClientOptions;
  readonly #chats = createStore<Chat[] | undefined>(undefined);
  readonly #feeds: ChatFeeds;
  readonly #progressListeners = new Set<{ key: string; listener: ProgressListener }>();
  readonly #invalidationListeners = new Set<(method: MethodName, folder?: string) => void>();
  #wantsChats = false;
  #session: Session | undefined;
  /** This is why there will be no further connection. */
  #finalError: Error | undefined;
  #endPause = () => {};
  #redial = () => {};

  constructor(options: ClientOptions) {
    this.#options = options;
    this.clock = new HostClock(options.lastKnown?.clockAhead);
    this.#feeds = new ChatFeeds(
      (method, params) => (this.#session ?? this).call(method, params),
      (id) => this.#chats.get()?.find((chat) => chat.id === id),
      options.recent,
    );
    void this.#stayConnected();
  }

  /** Waits to be online. Once no attempt is left, rejects with what ended the last, such as the dial's own error. */
  async ready(): Promise<HostInfo> {
    for (;;) {
      if (this.#finalError) throw this.#finalError;
      const { status, host } = this.connection.get();
      if (status === "online" && host) return host;
      await this.#nextChange();
    }
  }

  /** Rejects with a `Refusal` or `Disconnected`. Only the first attempt to connect is waited for. */
  readonly call: Call = async (method, params) => {
    if (this.connection.get().status === "connecting") await this.#nextChange();
    return this.#onlineSession().call(method, params);
  };

  /** Calls a method that opens a stream, and rejects as `call` does. The stream does not outlive this connection. */
  readonly open: Open = async (method, params) => {
    if (this.connection.get().status === "connecting") await this.#nextChange();
    return this.#onlineSession().open(method, params);
  };

  /** Lists the chats, most recently updated first. The value is `undefined` until the list has arrived. */
  chats(): Store<Chat[] | undefined> {
    if (!this.#wantsChats) {
      this.#wantsChats = true;
      this.#subscribe("list/subscribe");
    }
    return this.#chats;
  }

  /**
   * `onEvent` starts with a reset, and runs after `view` has taken each event in.
   * Offline, the view starts as the chat was last listed, with the items that were kept and a `seq` of 0.
   */
  openChat(idOrPrefix: string, onEvent?: (event: ChatEvent) => void): ChatHandle {
    return this.#feeds.open(idOrPrefix, onEvent);
  }

  /** Hears how far the long command with that key has come, until the returned function is called. */
  onProgress(key: string, listener: ProgressListener): () => void {
    const entry = { key, listener };
    this.#progressListeners.add(entry);
    return () => void this.#progressListeners.delete(entry);
  }

  /** Hears of each method whose answers have changed on the host, until the returned function is called. */
  onInvalidate(listener: (method: MethodName, folder?: string) => void): () => void {
    this.#invalidationListeners.add(listener);
    this.#subscribe("invalidation/subscribe");
    return () => void this.#invalidationListeners.delete(listener);
  }

  /** Checks the connection, or tries again, now: for when a tab is shown or the network returns. */
  wake(): void {
    if (this.#online) this.#session?.probe();
    else {
      this.#redial();
      this.#endPause();
    }
  }

  close(): void {
    this.#finish(new Disconnected("The connection was closed."));
    this.#session?.close();
    this.#endPause();
  }

  get #online(): boolean {
    return this.connection.get().status === "online";
  }

  #onlineSession(): Session {
    if (this.#online && this.#session) return this.#session;
    throw this.#finalError instanceof Refusal ? this.#finalError : new Disconnected(this.connection.get().reason);
  }

  async #stayConnected(): Promise<void> {
    let retryMs = FIRST_RETRY_MS;
    while (!this.#finalError) {
      let error: Error;
      try {
        await this.#connectUntilLost();
        retryMs = FIRST_RETRY_MS;
        error = new Disconnected();
      } catch (cause) {
        error = cause instanceof Error ? cause : new Disconnected(messageOf(cause));
      }
      this.#session?.close();
      if (this.#finalError || error instanceof Refusal || !this.#options.reconnect) return this.#finish(error);
      const pause = this.#pause(retryMs * (0.5 + Math.random() / 2));
      this.#goOffline(error);
      await pause;
      retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
    }
  }

  /** The subscriptions go out with the hello, so that a connection is up to date after one round trip. */
  async #connectUntilLost(): Promise<void> {
    const { hello, reconnect } = this.#options;
    const wire = await this.#dial();
    // Nothing is believed of a host until it has agreed on the wire's version.
    let held: Notification[] | undefined = [];
    const session = new Session(wire, this.clock, (notification) =>
      held ? held.push(notification) : this.#notify(notification),
    );
    this.#session = session;
    if (this.#finalError) return;
    if (reconnect) session.startHeartbeat();
    const greeting = Promise.all([
      session.call("host/hello", { wire: WIRE_VERSION, ...hello }),
      // The clock is known before any deadline is shown.
      reconnect && session.readClock(),
    ]);
    if (this.#wantsChats) this.#subscribe("list/subscribe");
    if (this.#invalidationListeners.size) this.#subscribe("invalidation/subscribe");
    this.#feeds.setOnline(true);
    const [host] = await greeting.finally(() => wire.admitted);
    if (this.#finalError) return;
    this.#connection.set({ status: "online", host });
    for (const notification of held) this.#notify(notification);
    held = undefined;
    await session.ended;
  }

  /** An attempt that began on a network that is gone would hang until its time-out, so waking starts another. */
  #dial(): Promise<Wire> {
    return new Promise<Wire>((resolve, reject) => {
      let startedAt = 0;
      let attempts = 0;
      let settled = false;
      const attempt = async () => {
        const own = ++attempts;
        startedAt = Date.now();
        try {
          const wire = await this.#options.dial();
          if (settled) return wire.close();
          settled = true;
          resolve(wire);
        } catch (error) {
          if (own !== attempts) return;
          settled = true;
          reject(error);
        }
      };
      this.#redial = () => {
        if (!settled && Date.now() - startedAt >= STALE_DIAL_MS) void attempt();
      };
      void attempt();
    });
  }

  #finish(error: Error): void {
    if (this.#finalError) return;
    this.#finalError = error;
    this.#goOffline(error);
  }

  #goOffline(error: Error): void {
    const refusal = error instanceof Refusal ? error.reason : undefined;
    const status = refusal ? "refused" : "offline";
    const { lastKnown } = this.#options;
    this.#chats.set(this.#chats.get() ?? lastKnown?.chats);
    this.#feeds.setOnline(false);
    const host = this.connection.get().host ?? lastKnown?.host;
    this.#connection.set({ host, status, reason: error.message, refusal });
  }

  #subscribe(method: "list/subscribe" | "invalidation/subscribe"): void {
    // The next connection subscribes again.
    const headOnly = method === "list/subscribe" && this.#options.headFirst && !this.#chats.get();
    this.#session?.call(method, headOnly ? { headOnly } : {}).catch(() => {});
  }

  #notify({ method, params }: Notification): void {
    if (method === "chat/event") this.#feeds.receive(params.chat, params.event);
    else if (method === "list/event") {
      if (params.type === "reset") this.isListPartial = params.isPartial === true;
      this.#chats.set(applyListEvent(this.#chats.get() ?? [], params));
      if (params.type === "reset" && params.isPartial)
        setTimeout(() => this.#subscribe("list/subscribe"), WHOLE_LIST_AFTER_MS);
    } else if (method === "invalidate") {
      for (const listener of this.#invalidationListeners)
        for (const name of params.methods) listener(name, params.folder);
    } else if (method === "progress") {
      for (const { key, listener } of this.#progressListeners)
        if (key === params.key) listener(params.done, params.total);
    }
  }

  #pause(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, ms);
      this.#endPause = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }

  #nextChange(): Promise<void> {
    return new Promise((resolve) => {
      const unsubscribe = this.connection.subscribe(() => {
        unsubscribe();
        resolve();
      });
    });
  }
}
