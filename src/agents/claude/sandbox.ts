import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Query, Settings } from "@anthropic-ai/claude-agent-sdk";
import { dataPaths } from "../../client/paths.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { replaceFile } from "../../system/replace-file.ts";
import { SYSTEM } from "../../system/traits.ts";
import { contains } from "../../workspace/containment.ts";
import type { Environment } from "../agent.ts";
import { type Fields, fieldsOf, textOf } from "../fields.ts";
import { type SandboxPlace, sandboxPolicy } from "../sandbox/policy.ts";
import { FOLDER_VARIABLE, PRELUDE } from "../sandbox/prelude.ts";
import type { Confinement } from "./confinement.ts";
import { configFolder, temporaryFolder } from "./environment.ts";
import { loosening } from "./sandbox-settings.ts";
import { resolved } from "./settings.ts";

export type Sandbox = { settings: Fields; confinement: Confinement };

/** `loaded` holds the settings that the process reads. If they would open the sandbox, this refuses. */
export async function sandboxFor(env: Environment, place: SandboxPlace, loaded: Map<string, Fields>): Promise<Sandbox> {
  const loose = loosening(loaded);
  if (loose) throw new Refusal("unavailable", `Sandbox is not available. ${loose}`);
  const { writable, readOnly, hidden, readable, hiddenVariables, gitFolder } = await sandboxPolicy(env, place);
  // Claude Code opens the repository for commits, except from one of its subfolders.
  const forCommits =
    gitFolder && !contains(place.cwd, gitFolder) && contains(dirname(gitFolder), place.cwd) ? [gitFolder] : [];
  // Each switch is named, so that it outranks the person's and the folder's.
  const settings = {
    enabled: true,
    failIfUnavailable: true,
    autoAllowBashIfSandboxed: true,
    limits: "all",
    enableWeakerNestedSandbox: false,
    enableWeakerNetworkIsolation: false,
    allowNestedUserNamespaces: false,
    allowNewRepositories: false,
    allowAppleEvents: false,
    network: { allowAllUnixSockets: false, allowLocalBinding: false },
    filesystem: { disabled: false, allowWrite: forCommits, denyWrite: readOnly, denyRead: hidden, allowRead: readable },
    credentials: { preset: "standard", envVars: hiddenVariables.map((name) => ({ name, mode: "deny" })) },
  } satisfies Settings["sandbox"];
  // The agent keeps its plans, memory and scratch files in these.
  const own = [...["plans", "projects"].map((name) => join(resolved(configFolder(env)), name)), temporaryFolder(env)];
  return { settings, confinement: { writable: [...writable, ...own], hidden, readable } };
}

/** A sandbox that is turned on in a running process fails open, so the process is asked whether it holds. */
export async function confirmSandbox(query: Query): Promise<void> {
  // The SDK has this method, but leaves it out of `Query`.
  const state = await (query as Query & { getSandboxDialog(): Promise<Fields> }).getSandboxDialog();
  const { unix_sockets, allow_all_unix_sockets } = fieldsOf(state.restrictions);
  const gaps = [fieldsOf(state.dependencies).warnings, state.excluded_commands, unix_sockets].flat().filter(Boolean);
  if (state.enabled === true && !gaps.length && !allow_all_unix_sockets) return;
  const reason = textOf(state.unavailable_reason) || `a policy turns it off or opens it ${gaps.join(", ")}`.trim();
  throw new Refusal("unavailable", `Claude Code's sandbox does not hold: ${reason}.`);
}

/** Every process gets these, as it may enter Sandbox later. Claude Code runs the file ahead of each command. */
export function preludeVariables(env: Environment, cwd: string): Environment {
  if (!SYSTEM.hasPosixShell) return {};
  const file = join(dataPaths(env).home, "cache", "sandbox.sh");
  if (!existsSync(file) || readFileSync(file, "utf8") !== PRELUDE) replaceFile(file, PRELUDE);
  return { CLAUDE_ENV_FILE: file, [FOLDER_VARIABLE]: cwd };
}
