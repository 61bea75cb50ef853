import { once } from "node:events";
import { mkdirSync, rmSync } from "node:fs";
import { createServer, type Server } from "node:net";
import { dirname } from "node:path";
import { messageOf } from "../protocol/refusal.ts";
import { identify } from "../system/process-table.ts";
import { SYSTEM } from "../system/traits.ts";
import { answers, Link } from "./link.ts";
import { type HostLink, ManagedRun } from "./managed-run.ts";
import { type FirstMessage, KEEPER_VERSION, type KeeperSettings, type ToKeeper } from "./messages.ts";
import { failure, spawnAgent } from "./process.ts";
import { Records } from "./records.ts";
import { startWatchdog } from "./watchdog.ts";

/** Holds runs for whichever host connects. The process ends with it. */
export class KeeperServer {
  readonly #settings: KeeperSettings;
  readonly #ownCommand: string[];
  readonly #records: Records;
  readonly #identity = identify(process.pid);
  readonly #server: Server = createServer((socket) => this.#accept(new Link(socket)));
  readonly #runs = new Map<string, ManagedRun>();
  readonly #links = new Set<HostLink>();

  /** `ownCommand`, with a marker added, ends that run. */
  constructor(settings: KeeperSettings, ownCommand: string[]) {
    this.#settings = settings;
    this.#ownCommand = ownCommand;
    this.#records = new Records(settings.recordFolder);
  }

  /** Resolves once a keeper listens, be it this one or one that was there first. */
  async listen(): Promise<void> {
    const { socket } = this.#settings;
    if (await answers(socket)) return;
    if (SYSTEM.hasSocketFiles) {
      mkdirSync(dirname(socket), { recursive: true, mode: 0o700 });
      rmSync(socket, { force: true });
    }
    // This mask is only for the socket. The agents inherit the person's own mask.
    const mask = process.umask(0o177);
    this.#server.listen(socket);
    process.umask(mask);
    await once(this.#server, "listening");
    this.#server.on("error", () => {});
  }

  /** A host sends nothing until it is greeted, so one that connects at this moment just starts another keeper. */
  exitIfIdle(): void {
    if (this.#runs.size || this.#links.size) return;
    this.#server.close();
    process.exit();
  }

  async shutDown(): Promise<void> {
    this.#server.close();
    while (this.#runs.size) await Promise.all([...this.#runs.values()].map((run) => run.end()));
    process.exit();
  }

  #accept(host: HostLink): void {
    this.#links.add(host);
    void host.closed.then(() => {
      this.#links.delete(host);
      this.exitIfIdle();
    });
    host.onMessage = (message) => this.#open(host, message);
    host.send({ type: "greeting", version: KEEPER_VERSION, keeper: this.#identity });
  }

  #open(host: HostLink, message: ToKeeper): void {
    const all = [...this.#runs].map(([marker, run]) => ({ marker, runId: run.runId, run }));
    if (message.type === "list") {
      const runs = all.filter(({ run }) => run.resumable).map(({ runId, marker }) => ({ runId, marker }));
      const ending = all.filter(({ run }) => !run.resumable).map(({ marker }) => marker);
      host.send({ type: "held", runs, ending });
    } else if (message.type === "end") {
      void Promise.resolve(this.#runs.get(message.marker)?.end()).then(() => host.send({ type: "ended" }));
    } else if (message.type === "spawn" || message.type === "attach") {
      const held = all.find(({ runId, run }) => runId === message.runId && run.resumable)?.run;
      try {
        if (message.type === "spawn") void held?.end();
        join(host, message.type === "spawn" ? this.#spawn(message) : held);
      } catch (error) {
        host.send({ type: "exited", exit: failure(messageOf(error)) });
        host.socket.end();
      }
    }
  }

  #spawn({ runId, marker, command }: Extract<FirstMessage, { type: "spawn" }>): ManagedRun {
    // The record is written first, so that a crash never leaves a process that nobody knows of.
    this.#records.write({ marker });
    const agent = spawnAgent(command, marker);
    const run = new ManagedRun(runId, agent, this.#settings);
    this.#runs.set(marker, run);
    const stopWatchdog = startWatchdog(agent, [...this.#ownCommand, marker]);
    void run.released.then(() => {
      stopWatchdog();
      this.#runs.delete(marker);
      this.#records.remove(marker);
      this.exitIfIdle();
    });
    try {
      this.#records.write(agent.trace);
    } catch {
      // On a full disk, the marker alone has to do.
    }
    return run;
  }
}

function join(host: HostLink, run: ManagedRun | undefined): void {
  if (!run) throw new Error("The agent's process has ended.");
  host.onBytes = (lines) => run.write(lines);
  host.onMessage = (message) => run.receive(host, message);
  void run.attach(host);
}
