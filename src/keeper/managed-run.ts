import { Alarm } from "./alarm.ts";
import { Backlog } from "./backlog.ts";
import type { Link } from "./link.ts";
import type { KeeperSettings, ToHost, ToKeeper } from "./messages.ts";
import type { Exit, TracedProcess } from "./process.ts";
import { StandIn } from "./stand-in.ts";

export type HostLink = Link<ToKeeper, ToHost>;

/** The keeper has one of these for each run. It holds the process, its unacknowledged output and the attached host. */
export class ManagedRun {
  readonly runId: string;
  /** Resolves when the process tree is gone and nothing is left to hand over. */
  readonly released: Promise<void>;
  ending = false;
  readonly #agent: TracedProcess;
  readonly #settings: KeeperSettings;
  readonly #backlog = new Backlog();
  readonly #standIn = new StandIn((line) => this.#agent.stdin.write(line));
  #acknowledged: { offset: number; note: string | null } = { offset: 0, note: null };
  #host: HostLink | undefined;
  #exit: Exit | undefined;
  #abandonTimer: NodeJS.Timeout | undefined;
  readonly #deadline = new Alarm(() => this.#onDeadline());
  /** This timer runs from the deadline on, while the attached host may still lift it. */
  #graceTimer: NodeJS.Timeout | undefined;
  #release = () => {};

  constructor(runId: string, agent: TracedProcess, settings: KeeperSettings) {
    this.runId = runId;
    this.#agent = agent;
    this.#settings = settings;
    agent.stdout.on("data", (bytes: Buffer) => this.#keep(bytes)).on("error", () => {});
    const reported = agent.exited.then((exit) => {
      agent.stdout.destroy();
      this.#exit = exit;
      this.#host?.send({ type: "exited", exit });
      this.#endIfDrained();
    });
    this.released = new Promise<void>((resolve) => {
      this.#release = resolve;
    }).then(async () => {
      await Promise.all([agent.end(), reported]);
      this.#host?.socket.end();
    });
  }

  async attach(host: HostLink): Promise<void> {
    const pid = await this.#agent.pid;
    this.#host?.send({ type: "replaced" });
    this.#host?.socket.end();
    this.#standIn.replyToAll();
    this.#host = host;
    clearTimeout(this.#abandonTimer);

    const resumption = { ...this.#acknowledged, liveFrom: this.#backlog.end };
    host.send({ type: "attached", marker: this.#agent.trace.marker, pid, resumption });
    for (const chunk of this.#backlog.chunks()) host.sendBytes(chunk);
    if (this.#exit) host.send({ type: "exited", exit: this.#exit });
    host.socket.on("drain", () => this.#applyBackpressure());
    this.#applyBackpressure();

    await host.closed;
    if (this.#host !== host) return;
    this.#host = undefined;
    this.#standIn.replyToAll();
    this.#abandonTimer = setTimeout(() => this.end(), this.#settings.abandonMs).unref();
    if (!this.resumable || this.#graceTimer) void this.end();
    this.#applyBackpressure();
  }

  get resumable(): boolean {
    return !this.ending && this.#backlog.start === this.#acknowledged.offset;
  }

  write(lines: Buffer): void {
    this.#standIn.hearHost(lines);
    this.#agent.stdin.write(lines);
  }

  receive(from: HostLink, message: ToKeeper): void {
    if (this.#host && this.#host !== from) return;
    if (message.type === "closeInput") this.#agent.stdin.end();
    if (message.type === "standIn") this.#standIn.rule = message.rule;
    if (message.type === "endAt") this.#endAt(message.at);
    if (message.type !== "acknowledge" || message.offset < this.#acknowledged.offset) return;
    this.#acknowledged = { offset: Math.min(message.offset, this.#backlog.end), note: message.note };
    this.#backlog.dropBefore(message.offset);
    this.#endIfDrained();
  }

  end(): Promise<void> {
    this.ending = true;
    clearTimeout(this.#abandonTimer);
    this.#endAt(null);
    this.#release();
    return this.released;
  }

  #endAt(at: number | null): void {
    clearTimeout(this.#graceTimer);
    this.#graceTimer = undefined;
    this.#deadline.set(at);
  }

  #onDeadline(): void {
    if (this.#host) this.#graceTimer = setTimeout(() => this.end(), this.#settings.graceMs).unref();
    else void this.end();
  }

  #endIfDrained(): void {
    if (this.#exit && !this.#backlog.size) void this.end();
  }

  #keep(bytes: Buffer): void {
    this.#backlog.append(bytes);
    this.#standIn.hearProcess(bytes);
    if (this.#host) {
      this.#host.sendBytes(bytes);
      this.#backlog.dropBefore(this.#backlog.end - this.#settings.attachedBufferBytes);
    } else this.#standIn.replyToAll();
    this.#applyBackpressure();
  }

  /** An attached host sets the pace by reading, not by acknowledging: one message may be larger than any bound. */
  #applyBackpressure(): void {
    const full = this.#host ? this.#host.socket.writableNeedDrain : this.#backlog.size >= this.#settings.bufferBytes;
    // What a dead process left in its pipe is small, and would be lost if it were not read now.
    if (full && !this.#agent.hasExited()) this.#agent.stdout.pause();
    else this.#agent.stdout.resume();
  }
}
