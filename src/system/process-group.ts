import type { ChildProcess } from "node:child_process";
import { SYSTEM } from "./traits.ts";

/** Signals a child that was spawned with `detached: SYSTEM.hasSessions`, and with it all that it has started. */
export function signalGroup({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  try {
    if (pid) process.kill(SYSTEM.hasSessions ? -pid : pid, signal);
  } catch {
    // It has ended in this very moment. On macOS that gives EPERM.
  }
}
