// Finds Vim for the tests. Run as a script, it installs Debian's if there is none.
import { existsSync } from "node:fs";
import { canUseApt, installWithApt, onPath } from "./programs.mjs";

export function findVim() {
  return onPath("vim").find(existsSync);
}

if (process.argv[1] === import.meta.filename) {
  if (!findVim() && canUseApt()) {
    console.error("Installing Vim for the tests of shells…");
    installWithApt("vim");
  }
  if (!findVim()) throw new Error("No vim was found. Install Vim.");
}
