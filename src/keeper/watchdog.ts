import { spawn } from "node:child_process";
import type { TracedProcess } from "./process.ts";

/** Nothing is ever written to the shell, so `read` returns when the keeper dies. */
const WAIT_THEN_RUN = 'read line; exec "$@"';

/**
 * Starts a shell that runs `cleanUp` if the keeper is killed, and returns a function that stops it. It holds the agent's
 * input open until then: an agent whose input closes takes its open requests as denied, and carries on unwatched.
 */
export function startWatchdog(agent: TracedProcess, cleanUp: string[]): () => void {
  if (!agent.trace.leader) return () => {};
  const watchdog = spawn("/bin/sh", ["-c", WAIT_THEN_RUN, "reins-watchdog", ...cleanUp], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore", agent.stdin],
  });
  watchdog.on("error", () => {});
  return () => watchdog.kill("SIGKILL");
}
