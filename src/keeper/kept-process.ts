import { once } from "node:events";
import { Readable, Writable } from "node:stream";
import { messageOf } from "../protocol/refusal.ts";
import type { KeeperLink } from "./dial.ts";
import type { FirstMessage, Resumption, ToHost } from "./messages.ts";
import { type AgentProcess, type Exit, failure } from "./process.ts";
import type { StandInRule } from "./stand-in.ts";

/** This process outlives the host. Input reaches it in whole lines only. */
export interface KeptProcess extends AgentProcess {
  /** This never rejects. `note` is the one that was acknowledged with `offset`. */
  readonly resumed: Promise<Resumption>;
  /** Drops the output before that byte, and keeps the note for the next host. */
  acknowledge(offset: number, note: string): void;
  /** The keeper ends the process at that time of day, unless a host has moved or lifted it. */
  endAt(at: number | null): void;
  /** From here on, the keeper replies to such requests whenever no host does. */
  standIn(rule: StandInRule): void;
  /** Leaves the process to the next host. After this nothing is read, written or ended, and `exited` stays pending. */
  detach(): void;
}

const NEWLINE = 10;
/** `exited` waits this long for a reader to finish the output. */
const READ_MS = 500;

/** The host has one of these for each run that it is attached to. */
export class KeeperProcess implements KeptProcess {
  readonly stdout = new Readable({ read() {} });
  readonly stdin = new Writable({
    write: (bytes: Buffer, _, done) => {
      this.#forwardLines(bytes);
      done();
    },
    final: (done) => {
      this.#whenLinked((link) => link.send({ type: "closeInput" }));
      done();
    },
  });
  readonly pid: Promise<number | null>;
  readonly resumed: Promise<Resumption>;
  readonly exited: Promise<Exit>;
  /** Resolves once the connection is over, for whatever reason. */
  readonly closed: Promise<void>;
  readonly #endRun: (marker: string) => Promise<void>;
  readonly #attached = deferred<Extract<ToHost, { type: "attached" }> | undefined>();
  readonly #exit = deferred<Exit>();
  #link: KeeperLink | undefined;
  #waiting: ((link: KeeperLink) => void)[] = [];
  #unfinishedLine: Buffer[] = [];
  #marker: string | undefined;
  #state: "running" | "exited" | "detached" = "running";
  #ending: Promise<void> | undefined;

  constructor(
    linking: Promise<KeeperLink>,
    firstMessage: Extract<FirstMessage, { runId: string }>,
    endRun: (marker: string) => Promise<void>,
  ) {
    this.#endRun = endRun;
    if (firstMessage.type === "spawn") this.#marker = firstMessage.marker;
    this.pid = this.#attached.promise.then((attached) => attached?.pid ?? null);
    this.resumed = this.#attached.promise.then((each) => each?.resumption ?? { offset: 0, note: null, liveFrom: 0 });
    this.exited = this.#exit.promise;
    this.closed = linking
      .then((link) => this.#serve(link, firstMessage))
      .catch((error: unknown) => this.#finish(failure(messageOf(error))))
      .finally(() => this.#attached.resolve(undefined));
  }

  acknowledge(offset: number, note: string): void {
    this.#whenLinked((link) => link.send({ type: "acknowledge", offset, note }));
  }

  endAt(at: number | null): void {
    this.#whenLinked((link) => link.send({ type: "endAt", at }));
  }

  standIn(rule: StandInRule): void {
    this.#whenLinked((link) => link.send({ type: "standIn", rule }));
  }

  detach(): void {
    this.#whenLinked((link) => link.socket.end());
    this.#state = "detached";
  }

  async end(): Promise<void> {
    if (this.#state !== "detached") this.#ending ??= this.#attached.promise.then(() => this.#endTree());
    await this.#ending;
  }

  async #endTree(): Promise<void> {
    if (this.#marker) await this.#endRun(this.#marker);
  }

  async #serve(link: KeeperLink, firstMessage: FirstMessage): Promise<void> {
    link.onBytes = (bytes) => this.#state === "running" && this.stdout.push(bytes);
    link.onMessage = (message) => {
      if (message.type === "exited") this.#finish(message.exit);
      if (message.type === "replaced") this.detach();
      if (message.type !== "attached") return;
      this.#marker = message.marker;
      this.#attached.resolve(message);
    };
    link.send(firstMessage);
    this.#link = link;
    for (const action of this.#waiting.splice(0)) action(link);

    await link.closed;
    if (this.#state !== "running") return;
    // The agent is gone before anyone hears of it, so that its successor never works beside it.
    await this.#endTree();
    this.#finish(failure("The keeper, which held the agent's process, has died."));
  }

  #finish(exit: Exit): void {
    if (this.#state !== "running") return;
    this.#state = "exited";
    this.stdout.push(null);
    const report = () => this.#exit.resolve(exit);
    if (!this.stdout.readableLength) setImmediate(report);
    else once(this.stdout, "close", { signal: AbortSignal.timeout(READ_MS) }).then(report, report);
  }

  #forwardLines(bytes: Buffer): void {
    const cut = bytes.lastIndexOf(NEWLINE) + 1;
    if (cut) {
      const lines = Buffer.concat([...this.#unfinishedLine.splice(0), bytes.subarray(0, cut)]);
      this.#whenLinked((link) => link.sendBytes(lines));
    }
    if (cut < bytes.length) this.#unfinishedLine.push(bytes.subarray(cut));
  }

  #whenLinked(action: (link: KeeperLink) => void): void {
    if (this.#state === "detached") return;
    if (this.#link) action(this.#link);
    else this.#waiting.push(action);
  }
}

function deferred<Value>(): { promise: Promise<Value>; resolve(value: Value): void } {
  let resolve: (value: Value) => void = () => {};
  const promise = new Promise<Value>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}
