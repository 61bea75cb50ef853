import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";

/** Nothing is ever written to the shell, so `read` returns when this process has gone. */
const RUN_UNTIL_INPUT_ENDS = 'exec 3<&0; (read line <&3; kill -s KILL 0) >/dev/null 2>&1 & exec "$@" </dev/null 3<&-';

/** Starts a program that ends with this process, even if that is killed. */
export function spawnTethered(
  program: string,
  args: string[],
  env: Record<string, string | undefined>,
): ChildProcessWithoutNullStreams {
  // On Windows, Node puts its children in a job that ends with it.
  if (process.platform === "win32") return spawn(program, args, { env, windowsHide: true });
  // It leads a process group of its own, which is all that the shell signals.
  return spawn("/bin/sh", ["-c", RUN_UNTIL_INPUT_ENDS, "reins-tether", program, ...args], { env, detached: true });
}
