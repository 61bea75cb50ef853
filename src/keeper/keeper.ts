import { messageOf } from "../protocol/refusal.ts";
import { nodeCommand } from "../system/programs.ts";
import type { KeeperSettings } from "./messages.ts";
import { Records } from "./records.ts";
import { KeeperServer } from "./server.ts";

const [, program = "", settingsJson = "", strayMarker] = process.argv;
const settings: KeeperSettings = JSON.parse(settingsJson);

// With a marker, this is a watchdog that has outlived its keeper.
if (strayMarker) void new Records(settings.recordFolder).endStray(strayMarker);
else void serve();

async function serve(): Promise<void> {
  const { command, args } = nodeCommand([program, settingsJson]);
  const server = new KeeperServer(settings, [command, ...args]);
  process.once("SIGTERM", () => void server.shutDown());

  const report = await server.listen().then(() => "", messageOf);
  // The host that started this one keeps the channel open until it has connected.
  process.once("disconnect", () => server.exitIfIdle());
  if (process.connected) process.send?.(report, () => {});
  else server.exitIfIdle();
}
