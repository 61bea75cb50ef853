// Finds GitHub's command line for the tests. Run as a script, it installs Debian's if there is none.
import { existsSync } from "node:fs";
import { canUseApt, installWithApt, onPath } from "./programs.mjs";

export function hasGh() {
  return onPath("gh").some(existsSync);
}

if (process.argv[1] === import.meta.filename) {
  if (!hasGh() && canUseApt()) {
    console.error("Installing gh for the tests of pull requests…");
    installWithApt("gh");
  }
  if (!hasGh()) throw new Error("No gh was found. Install GitHub's command line.");
}
