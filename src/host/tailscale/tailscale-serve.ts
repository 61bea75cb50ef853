import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import pLimit from "p-limit";
import { z } from "zod";
import type { Environment } from "../../agents/agent.ts";
import type { TailscaleState } from "../../protocol/host.ts";
import { messageOf } from "../../protocol/refusal.ts";
import { replaceFile } from "../../system/replace-file.ts";
import type { ServeSession, TailscaleCommand } from "./command.ts";
import type { ServeEntry } from "./entries.ts";

type Options = { home: string; env: Environment; onChange?(): void };
type Step = (entries: typeof import("./entries.ts"), tailscale: TailscaleCommand) => Promise<void>;

const RETRY_MS = { first: 1_000, longest: 30_000 };

/** Holds this host's entry in Tailscale Serve while it runs, and knows whether that worked when it was last looked at. */
export class TailscaleServe {
  readonly #options: Options;
  readonly #file: string;
  readonly #closing = new AbortController();
  #entry: ServeEntry | undefined;
  #session: ServeSession | undefined;
  #retry: NodeJS.Timeout | undefined;
  #retryMs = RETRY_MS.first;
  #problem: string | undefined;
  readonly #queue = pLimit(1);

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

  turnOn(target: string): Promise<void> {
    return this.#inTurn(this.#serve(target, true)).finally(() => this.#retryLater(target));
  }

  /** Takes up the remembered entry, whose host may have had another port. The state tells of a failure. */
  async resume(target: string): Promise<void> {
    if (!this.#entry) return;
    await this.#inTurn(async (entries, tailscale) => {
      if (this.#entry) await this.#serve(target, false)(entries, tailscale);
    }).catch(() => {});
    this.#retryLater(target);
  }

  async check(target: string): Promise<TailscaleState | undefined> {
    await this.resume(target);
    return this.state;
  }

  turnOff(): Promise<void> {
    return this.#inTurn(async () => {
      rmSync(this.#file, { force: true });
      this.#entry = undefined;
      await this.#session?.end();
    });
  }

  async close(): Promise<void> {
    clearTimeout(this.#retry);
    this.#closing.abort();
    await this.#session?.ended;
  }

  /** Leaves an entry that works as it is. Only a person's request, which `mayMove`, replaces one that does not. */
  #serve(target: string, mayMove: boolean): Step {
    return async ({ addEntry, checkEntry }, tailscale) => {
      if (this.#session && this.#entry) {
        try {
          return await checkEntry(tailscale, this.#entry);
        } catch (error) {
          if (!mayMove) throw error;
          await this.#session?.end();
        }
      }
      const { entry, session } = await addEntry(tailscale, { target, last: this.#entry, mayMove });
      this.#session = session;
      void session.ended.then(() => {
        this.#session = undefined;
        this.#retryLater(target);
      });
      this.#entry = entry;
      replaceFile(this.#file, JSON.stringify(entry));
      await checkEntry(tailscale, entry);
      this.#retryMs = RETRY_MS.first;
    };
  }

  /** Tailscale may come up after the host, as at a login, and it ends the session when it restarts. */
  #retryLater(target: string): void {
    clearTimeout(this.#retry);
    if (!this.#entry || this.#session || this.#closing.signal.aborted) return;
    this.#retry = setTimeout(() => {
      this.#retryMs = Math.min(this.#retryMs * 2, RETRY_MS.longest);
      void this.resume(target);
    }, this.#retryMs).unref();
  }

  /** Steps run one at a time, since each reads Tailscale's settings before it changes them. */
  #inTurn(step: Step): Promise<void> {
    return this.#queue(async () => {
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
