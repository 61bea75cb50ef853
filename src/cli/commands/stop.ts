import { existsSync } from "node:fs";
import { stopHost } from "../background.ts";
import { paths, refuseInsideChat, withRunningHost } from "../connection.ts";
import { INSTALLATION } from "../installation.ts";
import { print } from "../output.ts";

export async function run(): Promise<void> {
  const stopped = await withRunningHost(
    (client, { pid }) => stopHost(client, pid).then(() => true),
    () => endLeftAgents().then(() => false),
    { stable: true },
  );
  print({ running: false, stopped }, () => [stopped ? "Reins has stopped." : "Reins is not running."]);
}

/** A host that was killed has left its agents with the keeper. */
async function endLeftAgents(): Promise<void> {
  if (!existsSync(paths.runs)) return;
  refuseInsideChat("stop the agents");
  const { endKeptAgents } = await import("../../host/agents/keeper-client.ts");
  await endKeptAgents(paths, INSTALLATION.keeperProgram);
}
