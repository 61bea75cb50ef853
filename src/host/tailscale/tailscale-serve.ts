import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Environment } from "../../agents/agent.ts";
import type { TailscaleState } from "../../protocol/host.ts";
import { messageOf, Refusal } from "../../protocol/refusal.ts";
import type { TailscaleCommand } from "./command.ts";
import type { ServeEntry } from "./entries.ts";

type Options = { home: string; env: Environment; onChange?(): void };
type Step = (entries: typeof import("./entries.ts"), tailscale: TailscaleCommand) => Promise<void>;

/** Remembers this host's entry in Tailscale Serve, and whether it worked when it was last looked at. */
export class TailscaleServe {
  readonly #options: Options;
  readonly #file: string;
  readonly #closing = new AbortController();
  #entry: ServeEntry | undefined;
  #problem: string | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(options: Options) {
    this.#options = options;
    this.#file = join(options.home, "tailscale.json");
    this.#entry = readEntry(this.#file);
  }

  get state(): TailscaleState | undefined {
    const entry = this.#entry;
    return entry && { url: new URL(`https://${entry.name}:${entry.port}`).origin, problem: this.#problem };
  }

  async isInstalled(): Promise<boolean> {
    return (await import("./command.ts")).findTailscale(this.#options.env) !== undefined;
  }

  turnOn(target: string, { mayMove = true } = {}): Promise<void> {
    return this.#inTurn(async ({ addEntry, checkEntry }, tailscale) => {
      const entry = await addEntry(tailscale, { target, last: this.#entry, mayMove });
      writeFileSync(`${this.#file}.new`, JSON.stringify(entry));
      renameSync(`${this.#file}.new`, this.#file);
      this.#entry = entry;
      await checkEntry(tailscale, entry);
    });
  }

  /** A host that starts may have another port than the last one. */
  resume(target: string): void {
    // The state tells of a failure.
    if (this.#entry) this.turnOn(target, { mayMove: false }).catch(() => {});
  }

  async check(target: string): Promise<TailscaleState | undefined> {
    if (!this.#entry) return undefined;
    await this.#inTurn(async ({ checkEntry }, tailscale) => {
      if (!this.#entry) return;
      await checkEntry(tailscale, this.#entry);
      if (this.#entry.target === target) return;
      throw new Refusal(
        "conflict",
        "Serve points at the host's earlier port. `reins start --tailscale` corrects that.",
      );
    }).catch(() => {});
    return this.state;
  }

  /** The host stops answering to the name even if Tailscale can't be told. */
  turnOff(): Promise<void> {
    return this.#inTurn(async ({ removeEntry }, tailscale) => {
      const entry = this.#entry;
      if (!entry) return;
      rmSync(this.#file, { force: true });
      this.#entry = undefined;
      await removeEntry(tailscale, entry).catch(async (error) => {
        if (!(await this.isInstalled())) return;
        const remedy = `Once Tailscale works, \`tailscale serve --https=${entry.port} --set-path=/ off\` removes it.`;
        throw new Refusal(
          "unavailable",
          `Reins no longer uses Serve, but its entry stays. ${remedy} ${messageOf(error)}`,
        );
      });
    });
  }

  close(): void {
    this.#closing.abort();
  }

  /** Steps run one at a time, since each reads Tailscale's settings before it changes them. */
  #inTurn(step: Step): Promise<void> {
    const done = this.#queue.then(async () => {
      const before = JSON.stringify(this.state);
      try {
        const [entries, { TailscaleCommand }] = await Promise.all([import("./entries.ts"), import("./command.ts")]);
        await step(entries, new TailscaleCommand(this.#options.env, this.#closing.signal));
        this.#problem = undefined;
      } catch (error) {
        this.#problem = messageOf(error);
        throw error;
      } finally {
        if (JSON.stringify(this.state) !== before) this.#options.onChange?.();
      }
    });
    this.#queue = done.catch(() => {});
    return done;
  }
}

function readEntry(file: string): ServeEntry | undefined {
  try {
    const saved = JSON.parse(readFileSync(file, "utf8"));
    return z.object({ name: z.hostname(), port: z.int().min(1).max(65_535), target: z.string() }).parse(saved);
  } catch {
    return undefined;
  }
}
