import { once } from "node:events";
import { accessSync, constants, existsSync, statfsSync, statSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname } from "node:path";
import type { Agent, Environment } from "../../agents/agent.ts";
import type { DataPaths } from "../../client/paths.ts";
import type { Check, RelayState, TailscaleState } from "../../protocol/host.ts";
import { messageOf } from "../../protocol/refusal.ts";
import { sandboxProblem } from "../../system/sandbox.ts";
import { SYSTEM } from "../../system/traits.ts";
import { git, gitEnvironment, gitRelease } from "../../workspace/git.ts";
import { LOOPBACK, lastAddress } from "../listeners/bind-address.ts";
import { readConfig } from "../settings/config.ts";

const LITTLE_ROOM_MB = 10;

/** `hostPort`, `relay` and `tailscale` are set when the running host does the checking. */
export type CheckOptions = {
  paths: DataPaths;
  env: Environment;
  agents: Agent[];
  hostPort?: number;
  relay?: RelayState;
  tailscale?: TailscaleState;
};

/** Runs the checks of `reins doctor`, except the journal's. It changes nothing, and one failure does not hide the others. */
export async function runChecks({ paths, env, agents, hostPort, relay, tailscale }: CheckOptions): Promise<Check[]> {
  const agentChecks = await Promise.all(agents.map(checkAgent));
  const { check: config, port } = checkConfig(paths.config);
  return [
    ...agentChecks.flat(),
    await checkGit(env),
    await checkSandbox(env),
    hostPort === undefined
      ? await checkPort(port ?? lastAddress(paths)?.port)
      : passed("Port", `The host listens on ${hostPort}.`),
    ...checkRelay(hostPort === undefined ? await askRelay(lastAddress(paths)?.relay) : relay),
    ...checkTailscale(tailscale),
    checkDataFolder(paths.home),
    config,
  ];
}

async function checkAgent(agent: Agent): Promise<Check[]> {
  const absence = agent.optional && agent.absence?.();
  if (absence) return [{ ...passed(agent.name, "Not installed, which is fine unless you want it."), fix: absence.fix }];
  try {
    const { problem } = await agent.details();
    if (problem && problem.cause !== "credentials") return [failed(agent.name, problem.message, problem.fix)];
    const credentials = `${agent.name} credentials`;
    return [
      passed(agent.name, "It starts."),
      problem ? failed(credentials, problem.message, problem.fix) : passed(credentials, "Found, but not tried."),
    ];
  } catch (error) {
    return [failed(agent.name, messageOf(error), "Install Reins again.")];
  }
}

/** Chats work without git and without Sandbox, so neither is a failure. */
async function checkGit(env: Environment): Promise<Check> {
  const version = await git(["version"], { cwd: tmpdir(), env: gitEnvironment(env) }).then(
    ({ output }) => String(output).trim(),
    () => "",
  );
  if (gitRelease(version) >= 2038) return passed("Git", version);
  const message = version ? `${version} is too old for merging.` : "Not found, so there is no undo, review or merging.";
  return { ...passed("Git", message), fix: "Install git 2.38 or later, and run `reins restart`." };
}

async function checkSandbox(env: Environment): Promise<Check> {
  const fix = await sandboxProblem(env);
  return { ...passed("Sandbox", fix ? "Not available, which is fine unless you want it." : "Available."), fix };
}

async function checkPort(port: number | undefined): Promise<Check> {
  if (!port) return passed("Port", "The next start picks a free one.");
  const server = createServer();
  try {
    await once(server.listen(port, LOOPBACK), "listening");
    return passed("Port", `${port} is free.`);
  } catch (error) {
    const fix = "End the program that holds it, or choose another with `reins config set port N`.";
    return failed("Port", `${port} can't be used: ${messageOf(error)}`, fix);
  } finally {
    server.close();
  }
}

/** Only a registration tries the token, and one made here would push the host's own aside. */
async function askRelay(url: string | undefined): Promise<RelayState | undefined> {
  if (!url) return undefined;
  const problem = await fetch(new URL("/healthz", url), {
    signal: AbortSignal.timeout(5_000),
    redirect: "manual",
  }).then(
    async (response) =>
      (await response.text()) === "ok\n" ? undefined : `It is not serving (HTTP ${response.status}).`,
    (error) => `It can't be reached (${error.cause?.code ?? messageOf(error)}).`,
  );
  return { url, connected: !problem, problem };
}

function checkRelay(relay: RelayState | undefined): Check[] {
  if (!relay) return [];
  if (relay.connected) return [passed("Relay", `${relay.url} is reachable.`)];
  const fix = "Check the relay, name another with `reins restart --relay URL`, or do without with --no-relay.";
  return [failed("Relay", `${relay.url}: ${relay.problem}`, fix)];
}

function checkTailscale(tailscale: TailscaleState | undefined): Check[] {
  if (!tailscale) return [];
  if (!tailscale.problem) return [passed("Tailscale", `Serve passes ${tailscale.url} to the host.`)];
  return [failed("Tailscale", tailscale.problem, "Do that, or do without it: `reins start --no-tailscale`.")];
}

function checkDataFolder(home: string): Check {
  const name = "Data folder";
  let nearest = home;
  while (!existsSync(nearest) && nearest !== dirname(nearest)) nearest = dirname(nearest);
  try {
    if (!statSync(nearest).isDirectory()) throw new Error(`${nearest} is not a folder.`);
    accessSync(nearest, constants.R_OK | constants.W_OK | constants.X_OK);
  } catch (error) {
    return failed(name, messageOf(error), "Set REINS_HOME to a folder that you can write to.");
  }
  const { bavail, bsize } = statfsSync(nearest);
  if (bavail * bsize < LITTLE_ROOM_MB * 1e6) {
    return failed(name, `The disk that holds ${home} has under ${LITTLE_ROOM_MB} MB free.`, "Free some space on it.");
  }
  if (nearest !== home) return passed(name, `The first start creates ${home}.`);
  const shared = SYSTEM.hasFileModes && (statSync(home).mode & 0o077) !== 0;
  return shared ? failed(name, `Other users can open ${home}.`, "Run `chmod 700` on it.") : passed(name, home);
}

function checkConfig(file: string): { check: Check; port?: number } {
  try {
    const { port } = readConfig(file);
    return { check: passed("Settings", existsSync(file) ? file : "All at their defaults."), port };
  } catch (error) {
    return { check: failed("Settings", messageOf(error), "Correct the file, or delete it to get the defaults.") };
  }
}

function passed(name: string, message: string): Check {
  return { name, ok: true, message };
}

function failed(name: string, message: string, fix: string): Check {
  return { name, ok: false, message, fix };
}
