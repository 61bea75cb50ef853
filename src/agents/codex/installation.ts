import { join } from "node:path";
import type { Mode } from "../../protocol/mode.ts";
import { homeOf } from "../../system/programs.ts";
import type { Environment, Launch } from "../agent.ts";
import type { AgentProgram } from "../failures.ts";

/** This is the oldest Codex that has all of the protocol that Reins uses. */
export const OLDEST_VERSION = "0.177.0";

/** What `config.json` may say of Codex. */
export type CodexSettings = {
  name?: string;
  command?: string;
  args?: string[];
  env?: Record<string, string>;
  options?: Record<string, string>;
  timeoutSeconds?: number;
  modes?: Partial<Record<Mode, { id: string; summary?: string }>>;
};

/** Codex as it is set up on this machine. `args` go before its subcommand. `spawn` starts processes of no chat's. */
export type Installation = AgentProgram &
  Pick<CodexSettings, "options" | "timeoutSeconds" | "modes"> & {
    args: string[];
    env: Environment;
    spawn: Launch["spawn"];
  };

export function installationOf(env: Environment, spawn: Launch["spawn"], settings: CodexSettings = {}): Installation {
  const { name = "Codex", command = "codex", args = [], options, timeoutSeconds, modes } = settings;
  // Settings from when Codex ran through its ACP adapter may name that, and it has no app server.
  const namesAdapter = [command, ...args].some((word) => word.includes("codex-acp"));
  return {
    ...{ name, options, timeoutSeconds, modes, spawn },
    ...(namesAdapter ? { command: "codex", args: [] } : { command, args }),
    env: { ...env, ...settings.env },
    fixes: { install: "Run `npm install -g @openai/codex@latest`.", signIn: "Run `codex login`." },
  };
}

export function codexHome(env: Environment): string {
  return env.CODEX_HOME || join(homeOf(env), ".codex");
}
