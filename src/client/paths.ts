import { createHash } from "node:crypto";
import { existsSync, lstatSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { Refusal } from "../protocol/refusal.ts";
import { pipeAddress, SYSTEM } from "../system/traits.ts";

export type DataPaths = {
  home: string;
  socket: string;
  keeper: string;
  /** This holds the records of the runs that may have a process left. */
  runs: string;
  /** Long-lived processes run from these copies of the installation. */
  releases: string;
  compileCache: string;
  journal: string;
  attachments: string;
  config: string;
  log: string;
  lock: string;
};

/** This is the smallest `sun_path` among the supported systems (macOS), less its final NUL. */
const SOCKET_PATH_BYTES = 103;

export function dataPaths(env: NodeJS.ProcessEnv = process.env): DataPaths {
  const home = resolve((env.REINS_HOME || "~/.reins").replace(/^~(?=$|[/\\])/, () => env.HOME || homedir()));
  return {
    home,
    socket: socketPath(canonical(home), "host"),
    // This name is as long as the other, so that both sockets are always in the same folder.
    keeper: socketPath(canonical(home), "keep"),
    runs: join(home, "runs"),
    releases: join(home, "cache", "releases"),
    compileCache: join(home, "cache", "compiled"),
    journal: join(home, "journal.db"),
    attachments: join(home, "attachments"),
    config: join(home, "config.json"),
    log: join(home, "host.log"),
    lock: join(home, "host.lock"),
  };
}

/** Under /tmp, another user could have made the socket's folder first, to listen in the host's place. */
export function assertOwnSocketFolder(paths: DataPaths): void {
  const folder = dirname(paths.socket);
  if (folder !== overflowFolder()) return;
  const stats = lstatSync(folder);
  if (stats.isDirectory() && stats.uid === process.getuid?.() && (stats.mode & 0o077) === 0) return;
  throw new Refusal("forbidden", `${folder} is not a private folder of yours. Remove it, or shorten REINS_HOME.`);
}

function socketPath(home: string, role: "host" | "keep"): string {
  const name = `${createHash("sha256").update(home).digest("hex").slice(0, 32)}-${role}`;
  if (!SYSTEM.hasSocketFiles) return pipeAddress(`reins-${name}`);
  const inHome = join(home, `${role}.sock`);
  return Buffer.byteLength(inHome) <= SOCKET_PATH_BYTES ? inHome : join(overflowFolder(), `${name}.sock`);
}

/** This avoids `os.tmpdir()`, which differs between a shell, a service and an agent. */
function overflowFolder(): string {
  return `/tmp/reins-${process.getuid?.()}`;
}

/** The result is the same however the folder is spelled, and before and after it is created. */
function canonical(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(canonical(dirname(path)), basename(path));
}
