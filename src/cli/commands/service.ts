import { mkdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { Refusal } from "../../protocol/refusal.ts";
import { OUTSIDE_ANY_RUN } from "../../system/marker.ts";
import { findProgram } from "../../system/programs.ts";
import type { Definition } from "../../system/service/manager.ts";
import { requireServiceManager } from "../../system/service/this-system.ts";
import { paths, refuseInsideChat, withRunningHost } from "../connection.ts";
import { PROGRAM } from "../installation.ts";
import { type Lines, print } from "../output.ts";
import { ensureEnvironmentFile } from "../service/environment-file.ts";
import { Service } from "../service/service.ts";
import { runSupervised } from "../service/supervised.ts";

export async function run(action: string): Promise<void> {
  requireServiceManager();
  const service = new Service(paths);
  if (action === "status") return report(service, []);
  refuseInsideChat("change the service");
  if (action === "install") return install(service);
  if (action === "uninstall") return uninstall(service);
  if (action === "run") return runSupervised(service);
  throw new Refusal("invalid", "Use `reins service install`, `reins service uninstall` or `reins service status`.");
}

async function install(service: Service): Promise<void> {
  const { manager, installed } = service;
  const text = manager.render(definition());
  await manager.check();
  mkdirSync(dirname(manager.file), { recursive: true });
  writeFileSync(manager.file, text, { mode: 0o644 });
  await manager.enable().catch((error: unknown) => {
    if (!installed) rmSync(manager.file);
    throw error;
  });
  mkdirSync(paths.home, { recursive: true, mode: 0o700 });
  const { copied, leftOut } = await ensureEnvironmentFile(service.environmentFile, process.env);
  if (!(await hostState(service)).running) await service.start({});
  await report(service, [
    copied.length > 0 && `Copied there from this shell: ${copied.join(", ")}`,
    copied.includes("AWS_SESSION_TOKEN") && "AWS_SESSION_TOKEN will expire. A profile, named by AWS_PROFILE, lasts.",
    leftOut.length > 0 && `This shell has these, and that file does not: ${leftOut.join(", ")}`,
  ]);
}

async function uninstall(service: Service): Promise<void> {
  if (!service.installed) return report(service, []);
  await service.manager.check();
  const { supervised } = await hostState(service);
  // It may be between two attempts to start.
  if (!supervised) await service.manager.stop();
  await service.manager.disable();
  await report(service, [
    supervised && "The host goes on until `reins stop`.",
    `${service.environmentFile} is kept, and may hold credentials.`,
  ]);
}

function definition(): Definition {
  const command = [stableNodePath(), PROGRAM, "service", "run"];
  const env = { PATH: process.env.PATH ?? "", REINS_HOME: paths.home, ...OUTSIDE_ANY_RUN };
  const unfit = [...command, ...Object.values(env)].find((text) => /\p{Cc}/u.test(text));
  if (unfit)
    throw new Refusal("invalid", `A service can't use a path with a control character: ${JSON.stringify(unfit)}`);
  return { command, env };
}

/** A package manager's link to Node outlasts an upgrade, which removes the versioned folder that it points into. */
function stableNodePath(): string {
  const link = findProgram("node");
  // A version manager's link can be made for one shell, and go with it.
  const isStable = link && /^\/(usr|opt|home\/linuxbrew)\//.test(link) && realpathSync(link) === process.execPath;
  return isStable ? link : process.execPath;
}

function hostState(service: Service): Promise<{ running: boolean; supervised: boolean }> {
  return withRunningHost<{ running: boolean; supervised: boolean }>(
    async (_, { pid }) => ({ running: true, supervised: service.read("outcome")?.pid === pid }),
    () => ({ running: false, supervised: false }),
    { stable: true },
  );
}

async function report(service: Service, more: Lines): Promise<void> {
  const { installed, environmentFile, manager } = service;
  const { running, supervised } = await hostState(service);
  print({ installed, running, supervised: installed && supervised, file: manager.file, environmentFile }, () => {
    if (!installed) return ["The service is not installed.", ...more];
    return [
      `The service is installed, as ${manager.file}`,
      supervised && "The host runs, and returns after a crash or a login.",
      running && !supervised && "The running host was started without it. `reins restart` hands it over.",
      !running && "The host is stopped, until the next login or a command that needs it.",
      `Keys and other variables go in ${environmentFile}`,
      ...more,
    ];
  });
}
