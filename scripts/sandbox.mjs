// Finds the programs that Claude Code's sandbox needs on Linux. Run as a script, it installs Debian's if any is missing.
import { existsSync } from "node:fs";
import { canUseApt, installWithApt, onPath } from "./programs.mjs";

const PACKAGES = { bwrap: "bubblewrap", socat: "socat" };

function missingPackages() {
  return Object.entries(PACKAGES).flatMap(([program, name]) => (onPath(program).some(existsSync) ? [] : name));
}

export function hasSandbox() {
  return process.platform === "darwin" || missingPackages().length === 0;
}

if (process.argv[1] === import.meta.filename) {
  if (canUseApt()) for (const name of missingPackages()) installWithApt(name);
  if (!hasSandbox()) throw new Error(`Claude Code's sandbox needs ${missingPackages().join(" and ")}.`);
}
