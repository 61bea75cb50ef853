// Finds and installs the system programs that the tests need.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** Every place where `PATH` would look for it. */
export function onPath(name) {
  return (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));
}

export function canUseApt() {
  return process.getuid?.() === 0 && onPath("apt-get").some(existsSync);
}

export function installWithApt(...names) {
  const options = { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } };
  spawnSync("apt-get", ["update", "-qq"], options);
  // A machine that has just booted may still be installing something else.
  spawnSync("apt-get", ["install", "-y", "-qq", "-o", "DPkg::Lock::Timeout=120", ...names], options);
}
