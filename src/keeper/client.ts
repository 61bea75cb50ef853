import { randomUUID } from "node:crypto";
import { dial, type KeeperLink, startKeeper } from "./dial.ts";
import { KeeperProcess, type KeptProcess } from "./kept-process.ts";
import type { HeldRun, KeeperSettings, Opening, ToHost } from "./messages.ts";
import type { SpawnCommand } from "./process.ts";
import { Records } from "./records.ts";

export type { KeptProcess };

/** `program` is the path of `keeper.js`. */
export type KeeperOptions = Partial<KeeperSettings> & { socket: string; recordFolder: string; program: string };

const DEFAULTS = {
  abandonMs: 10 * 60_000,
  graceMs: 10_000,
  bufferBytes: 16 * 2 ** 20,
  attachedBufferBytes: 256 * 2 ** 20,
};
/** How long a keeper that was started ahead of time waits for its first run. */
const WARM_MS = 10_000;

/** A host's handle on its data folder's keeper, which need not be running. */
export class Keeper {
  readonly #program: string;
  readonly #settings: KeeperSettings;
  readonly #records: Records;
  readonly #attachments = new Set<KeeperProcess>();
  #linking: Promise<unknown> = Promise.resolve();
  #spare: Promise<KeeperLink | undefined> | undefined;

  constructor({ program, ...settings }: KeeperOptions) {
    this.#program = program;
    this.#settings = { ...DEFAULTS, ...settings };
    this.#records = new Records(settings.recordFolder);
  }

  /** The runs that can be attached to, those that exited with output unacknowledged included. Starts no keeper. */
  async held(): Promise<string[]> {
    return (await this.#list()).runs.map(({ runId }) => runId);
  }

  /** Starts the keeper now, for a `spawn` that will follow other work. */
  warm(): void {
    if (this.#spare) return;
    const spare = this.#linkOrStart().catch(() => undefined);
    this.#spare = spare;
    setTimeout(() => this.#spare === spare && this.#dropSpare(), WARM_MS).unref();
  }

  /** A failure shows in `exited`. An earlier process of the same run is ended. */
  spawn(runId: string, command: SpawnCommand): KeptProcess {
    const linking = this.#linkOrStart();
    const dropSpare = () => this.#dropSpare();
    linking.then(dropSpare, dropSpare);
    return this.#attachment(linking, { type: "spawn", runId, marker: randomUUID(), command });
  }

  /** If the run is not held, `pid` is `null` and `exited` says so. */
  attach(runId: string): KeptProcess {
    const linking = dial(this.#settings.socket).then((link) => link ?? Promise.reject(new Error("No keeper runs.")));
    return this.#attachment(linking, { type: "attach", runId });
  }

  /** Also ends what a dead keeper left behind. Wait for it before the next `spawn`. */
  async endAllExcept(runIds: Iterable<string>): Promise<void> {
    const wanted = new Set(runIds);
    // Read first: a record that the keeper does not know of afterwards is a stray's.
    const recorded = this.#records.markers();
    const { runs, ending } = await this.#list();
    const doomed = new Set([...recorded, ...ending]);
    for (const { runId, marker } of runs) {
      if (wanted.has(runId)) doomed.delete(marker);
      else doomed.add(marker);
    }
    await Promise.all([...doomed].map((marker) => this.#end(marker)));
  }

  /** Lets go of every run, and ends none. */
  close(): void {
    for (const attachment of this.#attachments) attachment.detach();
    this.#dropSpare();
  }

  #attachment(linking: Promise<KeeperLink>, opening: Extract<Opening, { runId: string }>): KeeperProcess {
    const attachment = new KeeperProcess(linking, opening, (marker) => this.#end(marker));
    this.#attachments.add(attachment);
    void attachment.closed.then(() => this.#attachments.delete(attachment));
    return attachment;
  }

  /** One at a time, so that two launches do not start two keepers. */
  #linkOrStart(): Promise<KeeperLink> {
    const linking = this.#linking.then(
      async () => (await dial(this.#settings.socket)) ?? startKeeper(this.#program, this.#settings),
    );
    this.#linking = linking.catch(() => {});
    return linking;
  }

  #dropSpare(): void {
    void this.#spare?.then((link) => link?.socket.destroy());
    this.#spare = undefined;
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

  async #ask(question: Opening): Promise<ToHost | undefined> {
    const link = await dial(this.#settings.socket);
    link?.send(question);
    const reply = await link?.next();
    link?.socket.destroy();
    return reply;
  }
}
