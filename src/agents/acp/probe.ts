import { setTimeout as pause } from "node:timers/promises";
import type { AgentDetails, SlashCommand } from "../../protocol/host.ts";
import { selfAndParents } from "../../workspace/containment.ts";
import { neutralFolder } from "../environment.ts";
import { problemOf } from "../failures.ts";
import { AcpClient, type Installation, type Listener } from "./connection.ts";
import { Session } from "./session.ts";
import { requireSignedIn } from "./translate/failures.ts";
import { chatOptionsOf, effortsIn, modelsOf } from "./translate/options.ts";

/** An agent announces its commands some time after the session opens. A custom agent may never announce any. */
const COMMANDS_MS = 3_000;

/** Runs the agent until `work` ends. The agent's start-up timeout bounds the whole run. */
export async function withTemporaryAgent<Result>(
  installation: Installation,
  { cwd = neutralFolder(installation), trusted, ...listener }: Listener & { cwd?: string; trusted?: boolean },
  work: (connection: AcpClient) => Promise<Result>,
): Promise<Result> {
  const connection = new AcpClient(installation, { cwd, distrusted: trusted ? [] : selfAndParents(cwd) }, listener);
  try {
    await connection.initialize();
    return await work(connection);
  } finally {
    await connection.close();
  }
}

export function readDetails(installation: Installation): Promise<AgentDetails> {
  return withTemporaryAgent(installation, {}, async (connection) => {
    const session = await Session.open(connection, neutralFolder(installation), null);
    const { profile } = installation;
    requireSignedIn(profile, session.option("model"));
    // This makes `doctor` report a mistyped option.
    for (const [name, value] of Object.entries(profile.options ?? {})) await session.set(name, value);
    const options = chatOptionsOf(session.options, profile);
    const models = modelsOf((name) => session.option(name));
    for (const model of profile.quirks.effortsByModel ? models.slice(1) : []) {
      await session.set("model", model.id);
      model.efforts = effortsIn(session.option("thought_level"));
    }
    return { models, options, problem: null };
  }).catch((error) => ({ models: [], problem: problemOf(installation.profile, error) }));
}

/** `cwd` must be a trusted folder. */
export function readCommands(installation: Installation, cwd: string | undefined): Promise<SlashCommand[]> {
  let announce: (commands: SlashCommand[]) => void;
  const announced = new Promise<SlashCommand[]>((resolve) => {
    announce = resolve;
  });
  const update: Listener["update"] = ({ update }) => {
    if (update.sessionUpdate !== "available_commands_update") return;
    announce(
      update.availableCommands.map(({ name, description, input }) => ({ name, description, hint: input?.hint })),
    );
  };
  return withTemporaryAgent(installation, { cwd, trusted: cwd !== undefined, update }, async (connection) => {
    await Session.open(connection, cwd ?? neutralFolder(installation), null);
    const givenUp = installation.profile.builtIn ? connection.lost : pause(COMMANDS_MS, undefined, { ref: false });
    return Promise.race([announced, givenUp.then(() => [])]);
  }).catch(() => []);
}
