import { existsSync } from "node:fs";
import { runChecks } from "../../host/machine/doctor.ts";
import { type Config, readConfig } from "../../host/settings/config.ts";
import { checkJournal } from "../../journal/integrity.ts";
import type { Check } from "../../protocol/host.ts";
import { paths, withRunningHost } from "../connection.ts";
import { EXIT, type Lines, print, styled } from "../output.ts";
import { serviceEnvironment } from "../service/environment-file.ts";
import { Service } from "../service/service.ts";

export async function run(): Promise<void> {
  // Agents get the running host's environment, so its view is the one that counts.
  const checks = await withRunningHost(
    async (client, { url }) => [
      { name: "Host", ok: true, message: `Running at ${url}. These checks use its environment.` },
      ...(await client.call("host/check", {})),
    ],
    checkWithoutHost,
  );
  checks.push(checkJournalFile(paths.journal));
  const width = Math.max(...checks.map(({ name }) => name.length));
  print(checks, () => checks.flatMap((check) => checkLines(check, width)));
  if (!checks.every(({ ok }) => ok)) process.exitCode = EXIT.failed;
}

async function checkWithoutHost(): Promise<Check[]> {
  const { knownAgents } = await import("../../host/agents/known-agents.ts");
  const { installed, environmentFile } = new Service(paths);
  const env = installed ? await serviceEnvironment(environmentFile, process.env) : process.env;
  const source = installed ? `the service's variables, from ${environmentFile}` : "this shell's environment";
  return [
    { name: "Host", ok: true, message: `Not running. These checks use ${source}.` },
    ...(await runChecks({ paths, env, agents: knownAgents(env, agentSettings)() })),
  ];
}

/** The host is not asked, because it would block while the whole file is read. */
function checkJournalFile(file: string): Check {
  const name = "Journal";
  if (!existsSync(file)) return { name, ok: true, message: "None yet." };
  const problem = checkJournal(file);
  return problem ? { name, ok: false, ...problem } : { name, ok: true, message: "Intact." };
}

/** A broken file is the Settings check's to report. */
function agentSettings(): Config["agents"] {
  try {
    return readConfig(paths.config).agents;
  } catch {
    return {};
  }
}

function checkLines({ name, ok, message, fix }: Check, width: number): Lines {
  return [
    [ok ? styled("green", "✓ ") : styled("red", "✗ "), styled("bold", name.padEnd(width)), `  ${message}`],
    fix !== undefined && `${" ".repeat(width + 4)}${fix}`,
  ];
}
