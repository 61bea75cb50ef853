import { createHash } from "node:crypto";
import type { TerminalOpening } from "../protocol/terminal.ts";

/**
 * Returns the token of one terminal UI. It is derived from what the command and the host both know and no client is
 * told, so it holds for a UI that began while no host ran.
 */
export function terminalToken({ stay, wrapper }: Pick<TerminalOpening, "stay" | "wrapper">): string {
  return createHash("sha256").update(`${stay} ${wrapper.pid} ${wrapper.start}`).digest("hex");
}
