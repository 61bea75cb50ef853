// Finds Firefox and WebKit for the tests. Run as a script, it installs Debian's if any is missing.
import { existsSync } from "node:fs";
import { canUseApt, installWithApt, onPath } from "./programs.mjs";

const PACKAGES = {
  "firefox-esr": "firefox-esr",
  WebKitWebDriver: "webkit2gtk-driver",
  "xvfb-run": "xvfb",
  xauth: "xauth",
};

export function findProgram(name) {
  return onPath(name).find(existsSync);
}

function missingPackages() {
  return Object.entries(PACKAGES).flatMap(([program, name]) => (findProgram(program) ? [] : name));
}

if (process.argv[1] === import.meta.filename) {
  if (missingPackages().length && canUseApt()) installWithApt("--no-install-recommends", ...missingPackages());
  if (missingPackages().length) throw new Error(`These tests need Debian's ${missingPackages().join(", ")}.`);
}
