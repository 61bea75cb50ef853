import { execFile } from "node:child_process";
import { z } from "zod";
import type { Environment } from "../../agents/agent.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { findProgram } from "../../system/programs.ts";
import { spawnTethered } from "../../system/tether.ts";
import { SYSTEM } from "../../system/traits.ts";

/** Having printed this, `tailscale serve` waits until an admin has followed the link. */
const CONSENT_LINK = /not enabled[\s\S]*?(https:\/\/\S+)\s/;

const SERVING = /Available within your tailnet/;

const NO_ANSWER = "Tailscale does not answer. Restart it.";

const statusSchema = z.object({
  BackendState: z.string(),
  Self: z.object({ DNSName: z.string().regex(/^[\w.-]*$/) }).nullish(),
  CertDomains: z.array(z.string()).nullish(),
});

const entries = {
  TCP: z.record(z.string(), z.unknown()).nullish(),
  Web: z
    .record(z.string(), z.object({ Handlers: z.record(z.string(), z.object({ Proxy: z.string().optional() })) }))
    .nullish(),
  AllowFunnel: z.record(z.string(), z.boolean()).nullish(),
};
const configSchema = z.object({ ...entries, Foreground: z.record(z.string(), z.object(entries)).nullish() });

export type ServeConfig = z.infer<typeof configSchema>;

/** Tailscale keeps an entry for as long as the command that made it runs. */
export type ServeSession = { ended: Promise<void>; end(): Promise<void> };

const NOT_READY: Record<string, string> = {
  NeedsLogin: "Tailscale is not logged in. Log in from its app, or run `tailscale login`.",
  NeedsMachineAuth:
    "This machine waits for an admin of your tailnet. Approve it at https://login.tailscale.com/admin/machines",
  Stopped: "Tailscale is stopped. Connect from its app, or run `tailscale up`.",
};

export function findTailscale(env: Environment): string | undefined {
  return ["tailscale", ...SYSTEM.tailscalePlaces].map((each) => findProgram(each, env)).find(Boolean);
}

/** Runs Tailscale's command line. No answer takes more than `timeoutMs`, and each failure is a refusal that names the remedy. */
export class TailscaleCommand {
  readonly #env: Environment;
  readonly #signal: AbortSignal;
  readonly #timeoutMs: number;

  constructor(env: Environment, signal: AbortSignal, timeoutMs = 10_000) {
    this.#env = env;
    this.#signal = signal;
    this.#timeoutMs = timeoutMs;
  }

  /** Refuses unless the machine is on its tailnet. */
  async machine(): Promise<{ name: string; hasHttps: boolean }> {
    const {
      BackendState: state,
      Self,
      CertDomains,
    } = await this.#read(statusSchema, "status", "--json", "--peers=false");
    if (state !== "Running")
      throw unavailable(NOT_READY[state] ?? `Tailscale is not connected yet (${state}). Check its app.`);
    const name = Self?.DNSName.replace(/\.$/, "").toLowerCase();
    if (!name) throw unavailable("This machine has no name. Enable MagicDNS at https://login.tailscale.com/admin/dns");
    return { name, hasHttps: !!CertDomains?.length };
  }

  async config(): Promise<ServeConfig> {
    return (await this.#read(configSchema.nullable(), "serve", "status", "--json")) ?? {};
  }

  /** With `--bg`, the entry would outlive the host, and publish whichever program took its port next. */
  serve(port: number, target: string): Promise<ServeSession> {
    const { program, env } = this.#program();
    const child = spawnTethered(program, ["serve", `--https=${port}`, target], env);
    const ended = new Promise<void>((resolve) => child.on("close", resolve).on("error", resolve));
    function end(): Promise<void> {
      child.kill("SIGKILL");
      return ended;
    }
    this.#signal.addEventListener("abort", end);
    void ended.then(() => this.#signal.removeEventListener("abort", end));
    return new Promise((resolve, reject) => {
      function fail(refusal: Refusal): void {
        reject(refusal);
        void end();
      }
      const timer = setTimeout(() => fail(unavailable(NO_ANSWER)), this.#timeoutMs);
      let printed = "";
      function watch(text: string): void {
        printed = (printed + text).slice(-4_000);
        const link = CONSENT_LINK.exec(printed)?.[1];
        if (link) fail(httpsIsOff(link));
        else if (SERVING.test(printed)) {
          clearTimeout(timer);
          resolve({ ended, end });
        }
      }
      for (const stream of [child.stdout, child.stderr]) stream.on("data", watch);
      void ended.then(() => {
        clearTimeout(timer);
        reject(unavailable(explain(printed.trim())));
      });
    });
  }

  /** Without the path, this would remove all that the port serves. */
  async remove(port: number): Promise<void> {
    await this.#run("serve", `--https=${port}`, "--set-path=/", "off");
  }

  async #read<Value>(schema: z.ZodType<Value>, ...args: string[]): Promise<Value> {
    const output = await this.#run(...args);
    try {
      return schema.parse(JSON.parse(output));
    } catch {
      throw unavailable(`Reins can't read what \`tailscale ${args.join(" ")}\` prints. Update Tailscale.`);
    }
  }

  #run(...args: string[]): Promise<string> {
    const { program, env } = this.#program();
    const limits = { timeout: this.#timeoutMs, signal: this.#signal, killSignal: "SIGKILL" } as const;
    return new Promise((resolve, reject) => {
      const child = execFile(program, args, { env, windowsHide: true, ...limits }, (error, stdout, stderr) => {
        if (!error) return resolve(stdout);
        reject(unavailable(error.killed ? NO_ANSWER : explain((stderr || stdout || error.message).trim())));
      });
      child.stdin?.end();
    });
  }

  #program(): { program: string; env: Environment } {
    this.#signal.throwIfAborted();
    const program = findTailscale(this.#env);
    if (!program) {
      throw new Refusal("not-found", "Tailscale is not installed. Get it at https://tailscale.com/download");
    }
    // Without this variable and a terminal, the macOS app opens its window instead.
    return { program, env: { ...this.#env, TAILSCALE_BE_CLI: "1" } };
  }
}

export function httpsIsOff(link = "https://login.tailscale.com/admin/dns"): Refusal {
  return unavailable(`HTTPS is not enabled for your tailnet. An admin enables it once, at ${link}`);
}

function explain(said: string): string {
  if (/access denied/i.test(said)) {
    return "Tailscale does not let your user change Serve. Run `sudo tailscale set --operator=$USER` once.";
  }
  if (/failed to connect to local tailscale/i.test(said)) {
    return "Tailscale is not running. Open its app, or on Linux run `sudo systemctl start tailscaled`.";
  }
  if (/flag provided but not defined/.test(said)) return "This Tailscale is too old. Update it to 1.52 or later.";
  return `Tailscale failed: ${said.replace(/[\s\p{Cc}]+/gu, " ").slice(0, 300)}`;
}

function unavailable(message: string): Refusal {
  return new Refusal("unavailable", message);
}
