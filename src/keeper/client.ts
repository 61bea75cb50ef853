import { randomUUID } from "node:crypto";
import pLimit from "p-limit";
import { nodePath } from "../system/programs.ts";
import { dial, type KeeperLink, SMALL_HEAP, startKeeper } from "./dial.ts";
import type { RunnerSpec } from "./job-runner.ts";
import { KeeperProcess, type KeptProcess } from "./kept-process.ts";
import type { FirstMessage, HeldRun, KeeperSettings, ToHost } from "./messages.ts";
import type { SpawnCommand } from "./process.ts";
import { Records } from "./records.ts";
import type { ShellSpec } from "./shell/messages.ts";

export type { KeptProcess };

/** `program` is the path of `keeper.js`. */
export type KeeperOptions = Partial<KeeperSettings> & { socket: string; recordFolder: string; program: string };

const DEFAULTS = {
  abandonMs: 10 * 60_000,
  graceMs: 10_000,
  bufferBytes: 16 * 2 ** 20,
  attachedBufferBytes: 256 * 2 ** 20,
};
/** A keeper that was started ahead of time waits this long for its first run. */
const WARM_MS = 10_000;

/** A host reaches its data folder's keeper through this. The keeper need not be running. */
export class Keeper {
  readonly #program: string;
  readonly #settings: KeeperSettings;
  readonly #records: Records;
  readonly #processes = new Set<KeeperProcess>();
  readonly #linkQueue = pLimit(1);
  #warmLink: Promise<KeeperLink | undefined> | undefined;

  constructor({ program, ...settings }: KeeperOptions) {
    this.#program = program;
    this.#settings = { ...DEFAULTS, ...settings };
    this.#records = new Records(settings.recordFolder);
  }

  /** Returns the runs that can be attached to, including exited ones with unacknowledged output. It starts no keeper. */
  async held(): Promise<string[]> {
    return (await this.#list()).runs.map(({ runId }) => runId);
  }

  /** Starts the keeper now, for a `spawn` that will follow other work. */
  warm(): void {
    if (this.#warmLink) return;
    const warmLink = this.#linkOrStart().catch(() => undefined);
    this.#warmLink = warmLink;
    setTimeout(() => this.#warmLink === warmLink && this.#dropWarmLink(), WARM_MS).unref();
  }

  /** A failure shows in `exited`. An earlier process of the same run is ended. */
  spawn(runId: string, command: SpawnCommand): KeptProcess {
    const linking = this.#linkOrStart();
    const dropWarmLink = () => this.#dropWarmLink();
    linking.then(dropWarmLink, dropWarmLink);
    return this.#track(linking, { type: "spawn", runId, marker: randomUUID(), command });
  }

  /** Starts a job's runner, which is part of the keeper's program, as a run. */
  spawnJob(runId: string, spec: RunnerSpec, env: SpawnCommand["env"]): KeptProcess {
    const args = [this.#program, "job", JSON.stringify(spec)];
    return this.spawn(runId, { command: nodePath(), args, cwd: spec.folder, env });
  }

  /** Starts a shell's runner, which is also part of the keeper's program, as a run. */
  spawnShell(runId: string, spec: ShellSpec, env: SpawnCommand["env"]): KeptProcess {
    const args = [SMALL_HEAP, this.#program, "shell", JSON.stringify(spec)];
    return this.spawn(runId, { command: nodePath(), args, cwd: spec.cwd, env });
  }

  /** If the run is not held, `pid` is `null` and `exited` says so. */
  attach(runId: string): KeptProcess {
    const linking = dial(this.#settings.socket).then((link) => link ?? Promise.reject(new Error("No keeper runs.")));
    return this.#track(linking, { type: "attach", runId });
  }

  /** This also ends what a dead keeper left behind. Wait for it before the next `spawn`. */
  async endAllExcept(runIds: Iterable<string>): Promise<void> {
    const wanted = new Set(runIds);
    // The records are read first, so one that the keeper then does not list belongs to a dead keeper's run.
    const recorded = this.#records.markers();
    const { runs, ending } = await this.#list();
    const toEnd = new Set([...recorded, ...ending]);
    for (const { runId, marker } of runs) {
      if (wanted.has(runId)) toEnd.delete(marker);
      else toEnd.add(marker);
    }
    await Promise.all([...toEnd].map((marker) => this.#end(marker)));
  }

  /** Detaches from every run, and ends none. */
  close(): void {
    for (const kept of this.#processes) kept.detach();
    this.#dropWarmLink();
  }

  #track(linking: Promise<KeeperLink>, firstMessage: Extract<FirstMessage, { runId: string }>): KeeperProcess {
    const kept = new KeeperProcess(linking, firstMessage, (marker) => this.#end(marker));
    this.#processes.add(kept);
    void kept.closed.then(() => this.#processes.delete(kept));
    return kept;
  }

  /** Calls are queued, so that two launches do not start two keepers. */
  #linkOrStart(): Promise<KeeperLink> {
    return this.#linkQueue(
      async () => (await dial(this.#settings.socket)) ?? startKeeper(this.#program, this.#settings),
    );
  }

  #dropWarmLink(): void {
    void this.#warmLink?.then((link) => link?.socket.destroy());
    this.#warmLink = undefined;
  }

  async #end(marker: string): Promise<void> {
    await this.#ask({ type: "end", marker });
    // The keeper removes the record of each run that it ends.
    if (this.#records.markers().includes(marker)) await this.#records.endStray(marker);
  }

  async #list(): Promise<{ runs: HeldRun[]; ending: string[] }> {
    const reply = await this.#ask({ type: "list" });
    return reply?.type === "held" ? reply : { runs: [], ending: [] };
  }

  async #ask(question: FirstMessage): Promise<ToHost | undefined> {
    const link = await dial(this.#settings.socket);
    link?.send(question);
    const reply = await link?.next();
    link?.socket.destroy();
    return reply;
  }
}
