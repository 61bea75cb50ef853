import { createClient } from "redis";
import { messageOf, Refusal } from "../protocol/refusal.ts";
import { LocalBus, type Receiver } from "./bus.ts";

export type RedisBusOptions = {
  url: string;
  warn(message: string): void;
  /** The bus calls this when messages may have gone missing. */
  lost(): void;
};

type RedisClient = ReturnType<typeof newConnection>;

const PREFIX = "reins:1:";
const RETRY_MS = 500;
const PING_MS = 2_000;
const PINGS_TO_ANSWER = 3;
/** Past this, Redis is not keeping up, and senders are turned away instead of queued. */
const UNCONFIRMED_BYTES = 32_000_000;
const TOPICS_AT_ONCE = 1_000;

/** Reaches other nodes by publish and subscribe. It sets no key, so Redis holds nothing and may restart empty. */
export class RedisBus extends LocalBus {
  readonly #options: RedisBusOptions;
  /** This is set from the moment that Redis is connected. */
  #connection: RedisClient | undefined;
  #timer: NodeJS.Timeout | undefined;
  #unconfirmed = 0;
  #closed = false;

  private constructor(options: RedisBusOptions) {
    super();
    this.#options = options;
  }

  /** Rejects if the first attempt fails: that is more likely a mistake than an outage. */
  static async open(options: RedisBusOptions): Promise<RedisBus> {
    // The address may hold a password, so no message repeats it.
    if (!/^rediss?:\/\//.test(options.url) || !URL.canParse(options.url)) {
      throw new Refusal("invalid", "The address of Redis must look like redis://HOST:6379, or rediss:// for TLS.");
    }
    const bus = new RedisBus(options);
    await bus.#connect().catch((error) => {
      const cause = messageOf(error) || error.code;
      throw new Refusal("unavailable", `Can't use Redis at ${new URL(options.url).host} (${cause}). Check --redis.`);
    });
    return bus;
  }

  override get up(): boolean {
    return this.#connection !== undefined;
  }

  override async subscribe(topic: string, receiver: Receiver): Promise<void> {
    void super.subscribe(topic, receiver);
    await this.#use((connection) => connection.subscribe(PREFIX + topic, this.#receive, true));
  }

  override unsubscribe(topic: string): void {
    super.unsubscribe(topic);
    void this.#use(async (connection) => {
      await connection.unsubscribe(PREFIX + topic);
      // The client takes a subscription that is made meanwhile for one that it has already.
      if (this.receivers.has(topic)) await connection.subscribe(PREFIX + topic, this.#receive, true);
    });
  }

  override send(topic: string, message: Buffer, undelivered?: () => void): void {
    if (this.receivers.has(topic)) super.send(topic, message);
    else void this.#publish(topic, message).then((receivers) => receivers || undelivered?.());
  }

  override announce(topic: string, message: Buffer): void {
    void this.#publish(topic, message);
  }

  override close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
    if (this.#connection) this.#drop(this.#connection, "closed");
  }

  readonly #receive = (message: Buffer, channel: Buffer): void => {
    // A slice that waits for a slow reader would keep all that arrived with it in memory.
    this.receivers.get(channel.toString().slice(PREFIX.length))?.(Buffer.from(message));
  };

  async #publish(topic: string, message: Buffer): Promise<number | undefined> {
    if (this.#unconfirmed > UNCONFIRMED_BYTES) return undefined;
    this.#unconfirmed += message.length;
    const receivers = await this.#use((connection) => connection.publish(PREFIX + topic, message));
    this.#unconfirmed -= message.length;
    return receivers;
  }

  /** After any failure the connection starts afresh, which puts every subscription back. */
  async #use<Result>(command: (connection: RedisClient) => Promise<Result>): Promise<Result | undefined> {
    const connection = this.#connection;
    if (!connection) return undefined;
    try {
      return await command(connection);
    } catch (error) {
      this.#drop(connection, messageOf(error));
      return undefined;
    }
  }

  async #connect(): Promise<void> {
    const connection = newConnection(this.#options.url);
    connection.on("error", (error) => this.#drop(connection, messageOf(error)));
    const deadline = setTimeout(() => destroy(connection), PING_MS * PINGS_TO_ANSWER);
    await connection.connect().finally(() => clearTimeout(deadline));
    if (this.#closed) return destroy(connection);
    this.#connection = connection;
    this.#watch(connection);
    const channels = [...this.receivers.keys()].map((topic) => PREFIX + topic);
    while (channels.length) {
      const some = channels.splice(0, TOPICS_AT_ONCE);
      void this.#use(() => connection.subscribe(some, this.#receive, true));
    }
  }

  /** A Redis that hangs closes no socket. */
  #watch(connection: RedisClient): void {
    let unanswered = 0;
    this.#timer = setInterval(async () => {
      if (unanswered++ >= PINGS_TO_ANSWER) return this.#drop(connection, "it does not answer");
      if (await this.#use(() => connection.ping())) unanswered = 0;
    }, PING_MS);
  }

  #drop(connection: RedisClient, cause: string): void {
    if (connection !== this.#connection) return;
    this.#connection = undefined;
    clearInterval(this.#timer);
    destroy(connection);
    if (this.#closed) return;
    this.#options.warn(`Lost Redis (${cause}). Until it is back, only hosts on this node can be reached from it.`);
    this.#options.lost();
    this.#retry();
  }

  #retry(): void {
    if (this.#closed) return;
    this.#timer = setTimeout(() => {
      this.#connect().then(
        () => this.#closed || this.#options.warn("Redis is back."),
        () => this.#retry(),
      );
    }, RETRY_MS);
  }
}

/** In RESP3 one connection can both publish and subscribe. */
function newConnection(url: string) {
  return createClient({ url, RESP: 3, socket: { reconnectStrategy: false } });
}

function destroy(connection: RedisClient): void {
  if (connection.isOpen) connection.destroy();
}
