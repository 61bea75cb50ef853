import { spawn } from "node:child_process";
import { parse } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import type { Client } from "../client/client.ts";
import { dataPaths } from "../client/paths.ts";
import type { WantedAddress } from "../host/listeners/bind-address.ts";
import { messageOf, Refusal } from "../protocol/refusal.ts";
import { OUTSIDE_ANY_RUN } from "../system/marker.ts";
import { isRunning } from "../system/process-table.ts";
import { nodePath } from "../system/programs.ts";
import { PROGRAM } from "./installation.ts";
import { warn } from "./output.ts";
import { Service } from "./service/service.ts";

const STOP_SECONDS = 30;

/** `reins serve` sends this one message to the command that started it. */
export type StartReport = { error?: string };

/** Resolves once a host answers, be it this one or one that won a race with it. */
export async function startInBackground(home: string, address: WantedAddress): Promise<void> {
  const service = new Service(dataPaths({ REINS_HOME: home }));
  if (!service.installed) return startDetached(home, address);
  try {
    await service.manager.check();
  } catch (error) {
    warn(`Starting without the service, so the host will not return after a crash. ${messageOf(error)}`);
    return startDetached(home, address);
  }
  warn(`Starting the service. Its environment comes from ${service.environmentFile}, not from this shell.`);
  await service.start(address);
}

function startDetached(home: string, { port, listen, publicUrl, relay, appUrl }: WantedAddress): Promise<void> {
  const flags = Object.entries({ port, listen, "public-url": publicUrl, relay, "app-url": appUrl })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => (value === false ? `--no-${name}` : `--${name}=${value}`));
  const child = spawn(nodePath(), [PROGRAM, "serve", ...flags], {
    // It must not keep the caller's folder in use.
    cwd: parse(home).root,
    env: { ...process.env, ...OUTSIDE_ANY_RUN, REINS_HOME: home },
    detached: true,
    windowsHide: true,
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  child.unref();
  return new Promise((resolve, reject) => {
    const fail = (message: string) => reject(new Refusal("unavailable", `The host could not start. ${message}`));
    child.once("error", reject);
    child.once("message", ({ error }: StartReport) => (error ? fail(error) : resolve()));
    child.once("disconnect", () => fail("Its process died. Run `reins start` to see why."));
  });
}

/** Resolves once the host's process is gone. */
export async function stopHost(client: Client, pid: number, { keepAgents = false } = {}): Promise<void> {
  await client.call("host/stop", { keepAgents });
  const deadline = Date.now() + STOP_SECONDS * 1000;
  while (isRunning(pid)) {
    if (Date.now() > deadline) {
      throw new Refusal("unavailable", `The host has not stopped after ${STOP_SECONDS} s. End process ${pid}.`);
    }
    await delay(20);
  }
}
