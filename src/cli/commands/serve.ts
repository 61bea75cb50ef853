import type { WantedAddress } from "../../host/listeners/bind-address.ts";
import { messageOf } from "../../protocol/refusal.ts";
import type { StartReport } from "../background.ts";

/** Runs the host that `startInBackground` spawns, and reports to that command. */
export async function run(address: WantedAddress): Promise<void> {
  try {
    // This is loaded here so that the caller hears of a broken installation too.
    const { becomeHost, stopSignal, untilClosed } = await import("../hosting.ts");
    const signalled = stopSignal();
    const host = await becomeHost(address);
    report({});
    if (!host) return;
    await untilClosed(host, signalled);
    process.exit();
  } catch (error) {
    report({ error: messageOf(error) });
    throw error;
  }
}

function report(message: StartReport): void {
  if (process.connected) process.send?.(message, () => process.connected && process.disconnect());
}
