import { type ChildProcess, spawn } from "node:child_process";
import { lstatSync } from "node:fs";
import { connect } from "node:net";
import { parse } from "node:path";
import { OUTSIDE_ANY_RUN } from "../system/marker.ts";
import { signalIfAlive } from "../system/process-table.ts";
import { nodePath } from "../system/programs.ts";
import { Link } from "./link.ts";
import { KEEPER_VERSION, type KeeperSettings, type ToHost, type ToKeeper } from "./messages.ts";

/** The keeper only passes bytes on. Left alone, V8 lets a busy keeper's garbage grow to tens of megabytes. */
export const SMALL_HEAP = "--max-semi-space-size=1";

export type KeeperLink = Link<ToHost, ToKeeper>;

const SILENCE_MS = 15_000;

/** Returns nothing if no keeper of this version answers. One of another version is ended, with its agents. */
export async function dial(path: string): Promise<KeeperLink | undefined> {
  // Credentials travel over this socket, so it must not be another user's.
  if (process.getuid && lstatSync(path, { throwIfNoEntry: false })?.uid !== process.getuid()) return undefined;
  const link: KeeperLink = new Link(connect(path));
  const silence = setTimeout(() => link.socket.destroy(), SILENCE_MS);
  try {
    const greeting = await link.next();
    if (greeting?.type === "greeting" && greeting.version === KEEPER_VERSION) return link;
    if (greeting?.type === "greeting" && greeting.keeper) signalIfAlive(greeting.keeper, "SIGTERM");
    await link.closed;
    return undefined;
  } finally {
    clearTimeout(silence);
  }
}

/** Starts a keeper, and connects to it. */
export async function startKeeper(program: string, settings: KeeperSettings): Promise<KeeperLink> {
  const { PATH, LD_LIBRARY_PATH } = process.env;
  const child = spawn(nodePath(), [SMALL_HEAP, program, JSON.stringify(settings)], {
    cwd: parse(program).root,
    // Each agent's environment comes over the socket, so the keeper needs no secret of its own.
    env: { PATH, LD_LIBRARY_PATH, ...OUTSIDE_ANY_RUN },
    detached: true,
    windowsHide: true,
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  child.unref();
  try {
    const problem = await reportOf(child, program);
    const link = problem ? undefined : await dial(settings.socket);
    if (link) return link;
    throw new Error(`The keeper could not start. ${problem || `Nothing answers at ${settings.socket}.`}`);
  } finally {
    if (child.connected) child.disconnect();
  }
}

/** Resolves with the reason why the keeper could not start, or with an empty string once it listens. */
function reportOf(child: ChildProcess, program: string): Promise<string> {
  return new Promise((resolve) => {
    child.once("message", (report) => resolve(String(report)));
    child.on("error", (error) => resolve(error.message));
    child.once("disconnect", () => resolve(`${program} exited at once.`));
  });
}
