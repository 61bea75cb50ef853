import { tmpdir } from "node:os";
import type { AccountInfo, ModelInfo } from "@anthropic-ai/claude-agent-sdk";
import type { AgentDetails, AgentProblem, Model, SlashCommand } from "../../protocol/host.ts";
import { messageOf } from "../../protocol/refusal.ts";
import type { Environment, Launch } from "../agent.ts";
import { oneLine } from "../fields.ts";
import { connect, type SdkQuery } from "./connection.ts";
import { agentEnvironment } from "./environment.ts";
import { fastModeOptions } from "./fast-mode.ts";
import { providerProblem } from "./providers.ts";
import { signInOf } from "./translate/account.ts";
import { CREDENTIALS_FIX, NO_CREDENTIALS } from "./translate/failures.ts";

const START_MS = 60_000;

const PROVIDER_FIX =
  "Provide that in a shell and run `reins restart` there. With the service, variables go in service.env in the data folder.";

export async function readDetails(env: Environment, spawn: Launch["spawn"]): Promise<AgentDetails> {
  let connection: SdkQuery | undefined;
  const deadline = setTimeout(() => void connection?.close(), START_MS);
  try {
    connection = await connectBriefly(env, spawn);
    const { models, account } = await connection.query.initializationResult();
    return {
      models: models.map(modelFrom),
      options: fastModeOptions(models),
      problem: await credentialsProblem(env, account),
    };
  } catch (error) {
    await connection?.close();
    const stderr = (await connection?.process.exited)?.stderr.trim();
    return { models: [], problem: startProblem(stderr || messageOf(error), Boolean(await connection?.process.pid)) };
  } finally {
    clearTimeout(deadline);
    await connection?.close();
  }
}

export async function readCommands(env: Environment, spawn: Launch["spawn"], cwd?: string): Promise<SlashCommand[]> {
  const connection = await connectBriefly(env, spawn, cwd);
  const deadline = setTimeout(() => void connection.close(), START_MS);
  try {
    const { commands, agents } = await connection.query.initializationResult();
    const subagents = agents.map(({ name, description }) => ({
      name: `agent-${name}`,
      description: oneLine(description),
      mention: true,
    }));
    const offered = commands
      .filter(({ name }) => !name.startsWith("_"))
      .map(({ name, description, argumentHint }) => ({ name, description: oneLine(description), hint: argumentHint }));
    return [...offered, ...subagents];
  } finally {
    clearTimeout(deadline);
    void connection.close();
  }
}

async function connectBriefly(env: Environment, spawn: Launch["spawn"], trustedFolder?: string): Promise<SdkQuery> {
  const connection = await connect(
    {
      cwd: trustedFolder ?? tmpdir(),
      env: agentEnvironment(env),
      permissionMode: "default",
      // Settings may hold credentials, models and commands, but nothing in them needs to run.
      settingSources: trustedFolder ? ["user", "project", "local"] : ["user"],
      settings: { disableAllHooks: true },
      strictMcpConfig: true,
      persistSession: false,
    },
    spawn,
  );
  connection.bridge.listen();
  return connection;
}

function modelFrom({ value, resolvedModel, displayName, description, supportedEffortLevels }: ModelInfo): Model {
  return {
    id: value,
    name: displayName,
    description,
    efforts: supportedEffortLevels ?? [],
    ...(resolvedModel && resolvedModel !== value && { aliases: [resolvedModel] }),
  };
}

async function credentialsProblem(env: Environment, account: AccountInfo): Promise<AgentProblem | null> {
  if (!signInOf(account)) return { cause: "credentials", message: NO_CREDENTIALS, fix: CREDENTIALS_FIX };
  const message = await providerProblem(env);
  return message ? { cause: "credentials", message, fix: PROVIDER_FIX } : null;
}

function startProblem(said: string, didRun: boolean): AgentProblem {
  const message = `Claude Code could not start: ${oneLine(said)}`;
  return didRun
    ? { cause: "broken", message, fix: "Correct what it reports, then run `reins restart`." }
    : { cause: "missing", message, fix: "Install Reins again, without omitting optional dependencies." };
}
