// Finds the system programs that the tests need. Run as a script, it installs Debian's where it can, and fails if any is missing.
// Usage: node scripts/programs.mjs [GROUP…], where no group means all.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** Each group maps a program to the Debian package that has it. */
const GROUPS = {
  redis: { "redis-server": "redis-server" },
  gh: { gh: "gh" },
  vim: { vim: "vim" },
  sandbox: process.platform === "darwin" ? {} : { bwrap: "bubblewrap", socat: "socat" },
  "other-browsers": {
    "firefox-esr": "firefox-esr",
    WebKitWebDriver: "webkit2gtk-driver",
    "xvfb-run": "xvfb",
    xauth: "xauth",
  },
};

const SUBSTITUTES = { "redis-server": ["valkey-server"] };

/** Every place where `PATH` would look for it. */
export function onPath(name) {
  return (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));
}

/** The full path of a program, if there is one. */
export function findProgram(name) {
  return [name, ...(SUBSTITUTES[name] ?? [])].flatMap(onPath).find(existsSync);
}

export function hasPrograms(group) {
  return missingPackages(group).length === 0;
}

function missingPackages(group) {
  if (!GROUPS[group]) throw new Error(`${group} is not one of ${Object.keys(GROUPS).join(", ")}.`);
  return Object.entries(GROUPS[group]).flatMap(([program, name]) => (findProgram(program) ? [] : name));
}

export function canUseApt() {
  return process.getuid?.() === 0 && Boolean(findProgram("apt-get"));
}

/** The caller looks for its programs afterwards. An update also fails when a source that is not needed is down. */
export function installWithApt(...args) {
  const options = { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } };
  // A machine that has just booted may still be installing something else.
  const patient = ["-qq", "-o", "DPkg::Lock::Timeout=120", "-o", "Acquire::Retries=3"];
  spawnSync("apt-get", ["update", ...patient], options);
  spawnSync("apt-get", ["install", "-y", ...patient, ...args], options);
}

if (process.argv[1] === import.meta.filename) {
  const groups = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(GROUPS);
  const missing = () => groups.flatMap(missingPackages);
  if (missing().length && canUseApt()) {
    console.error(`Installing ${missing().join(", ")}…`);
    installWithApt("--no-install-recommends", ...missing());
  }
  if (missing().length) throw new Error(`The tests need what Debian calls ${missing().join(", ")}.`);
}
