import { stripVTControlCharacters } from "node:util";
import type { Client } from "../../client/client.ts";
import { followJob } from "../../client/job-output.ts";
import { whenOnline } from "../../client/when-online.ts";
import type { JobOutput } from "../../protocol/job.ts";
import { messageOf } from "../../protocol/refusal.ts";
import { withHost } from "../connection.ts";
import { EXIT, isJsonOutput, printJson, warn, write } from "../output.ts";

export async function run(chat: string, command: string): Promise<void> {
  const result = await withHost((client) => runToEnd(client, chat, command), { reconnect: true });
  const { exitCode, problem } = result;
  if (isJsonOutput()) printJson(result);
  else if (problem) warn(`The command could not run: ${problem}`);
  else if (exitCode === null) warn("The command was stopped.");
  else if (exitCode) warn(`The command failed with exit code ${exitCode}.`);
  if (exitCode !== 0) process.exitCode = EXIT.failed;
}

async function runToEnd(client: Client, chat: string, command: string) {
  const { job } = await client.call("run/start", { chat, command });
  process.once("SIGINT", () => client.call("job/stop", { job }).catch((error) => warn(messageOf(error))));
  if (!isJsonOutput()) await followJob(client, job, show);
  return whenOnline(client, () => client.call("run/wait", { job }));
}

function show({ text, skipped }: JobOutput): void {
  write((skipped ? "\n…\n" : "") + stripVTControlCharacters(text).replace(/\r\n?/g, "\n"));
}
