import { totalmem } from "node:os";
import type { Environment } from "../../agents/agent.ts";

/** This leaves room for an agent's process and for the commands that it runs. */
const BYTES_PER_AGENT = 512 * 2 ** 20;
const FEWEST = 4;

/** Returns how many agents may work at once where `maxWorking` is not set. */
export function defaultWorkingLimit(env: Environment): number {
  const named = Number(env.REINS_MAX_WORKING);
  if (named >= 1) return Math.floor(named);
  // A container may have less than its machine.
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Math.max(FEWEST, Math.round(memory / BYTES_PER_AGENT));
}
