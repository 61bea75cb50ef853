import { messageOf } from "../protocol/refusal.ts";
import { nodeCommand } from "../system/programs.ts";
import { runJob } from "./job-runner.ts";
import type { KeeperSettings } from "./messages.ts";
import { Records } from "./records.ts";
import { KeeperServer } from "./server.ts";

const [, program = "", settingsJson = "", argument] = process.argv;

if (settingsJson === "job") void runJob(JSON.parse(argument ?? ""));
else if (settingsJson === "shell")
  void import("./shell/shell-runner.ts").then(({ runShell }) => runShell(JSON.parse(argument ?? "")));
// With a run's marker, this is a watchdog that has outlived its keeper.
else if (argument) void new Records(JSON.parse(settingsJson).recordFolder).endStray(argument);
else void serve(JSON.parse(settingsJson));

async function serve(settings: KeeperSettings): Promise<void> {
  const { command, args } = nodeCommand([program, settingsJson]);
  const server = new KeeperServer(settings, [command, ...args]);
  process.once("SIGTERM", () => void server.shutDown());

  const report = await server.listen().then(() => "", messageOf);
  // The host that started this one keeps the channel open until it has connected.
  process.once("disconnect", () => server.exitIfIdle());
  if (process.connected) process.send?.(report, () => {});
  else server.exitIfIdle();
}
