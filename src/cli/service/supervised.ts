import { messageOf } from "../../protocol/refusal.ts";
import { readEnvironmentFile } from "./environment-file.ts";
import type { Service } from "./service.ts";

/** Runs the host under the service manager, and reports to `Service.start`. */
export async function runSupervised(service: Service): Promise<void> {
  const note: Service["write"] = (name, value) => {
    try {
      service.write(name, value);
    } catch {
      // A full disk is no reason to go without a host.
    }
  };
  try {
    Object.assign(process.env, readEnvironmentFile(service.environmentFile));
    const { becomeHost, stopSignal, untilClosed } = await import("../hosting.ts");
    let bySignal = false;
    const signalled = stopSignal().then((agents) => {
      bySignal = true;
      return agents;
    });
    const wanted = service.read("address") ?? {};
    const host = await becomeHost(wanted);
    // The host has remembered the relay itself, and a later start may change it.
    const { listen, publicUrl } = wanted;
    if (host) note("address", { port: wanted.port === undefined ? undefined : host.port, listen, publicUrl });
    note("outcome", { pid: process.pid });
    if (!host) return;
    await untilClosed(host, signalled);
    // The address outlasts a crash or a logout, but not `reins stop`.
    if (!bySignal) note("address", {});
    process.exit();
  } catch (error) {
    note("outcome", { error: messageOf(error) });
    throw error;
  }
}
