// Installs the packages and builds what is out of date. It must run on a fresh clone, so it needs only Node.
// Usage: node scripts/prepare.mjs [packages | node | web]
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const BROWSER_SAFE = ["web", "protocol", "core", "channel", "client"];

const BUILDS = [
  { name: "node", config: "vite.node.config.ts", output: "reins.js", reads: (folder) => folder !== "web" },
  { name: "web", config: "vite.config.ts", output: "index.html", reads: (folder) => BROWSER_SAFE.includes(folder) },
];

const LOCK = "dist/prepare.lock";

const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19))
  fail(`Reins needs Node 20.19 or later, and this is ${process.version}.`);

process.chdir(join(dirname(fileURLToPath(import.meta.url)), ".."));
await takeLock();
if (!packagesAreCurrent()) {
  // npm runs this script with its own settings in the environment, such as those of a global install or a dry run.
  const settings = ["--global=false", "--dry-run=false", "--include=dev", "--include=optional", "--ignore-scripts"];
  run("Installing packages", "npm", ["ci", ...settings, "--no-audit", "--no-fund"], {
    shell: process.platform === "win32",
  });
}
for (const target of BUILDS) {
  if ((process.argv[2] ?? target.name) === target.name) buildIfStale(target);
}
undoLinkToClone();

/**
 * For `npm install -g git+URL`, npm clones the repository and runs a second npm in it, which inherits `--global`. That one
 * swaps the package's new folder for a link to the clone, which is about to be deleted. This puts the folder back.
 * It is still empty only because of `bundleDependencies`: npm unpacks a package that has any before it unpacks the others.
 */
function undoLinkToClone() {
  const prefix = process.env.npm_config_global_prefix;
  if (!prefix || !basename(process.cwd()).startsWith("git-clone")) return;
  const installed = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", "reins");
  if (!existsSync(installed) || realpathSync(installed) !== realpathSync(".")) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

/** A second run waits for the first, and then finds nothing to do. */
async function takeLock() {
  mkdirSync("dist", { recursive: true });
  for (;;) {
    try {
      writeFileSync(LOCK, String(process.pid), { flag: "wx" });
      process.on("exit", () => rmSync(LOCK, { force: true }));
      return;
    } catch (error) {
      if (error.code !== "EEXIST") throw error;
    }
    if (lockIsAbandoned()) rmSync(LOCK, { force: true });
    else await delay(100);
  }
}

function lockIsAbandoned() {
  try {
    // After a reboot, its pid may belong to another program.
    if (Date.now() - statSync(LOCK).mtimeMs > 15 * 60_000) return true;
    process.kill(Number(readFileSync(LOCK, "utf8")), 0);
    return false;
  } catch (error) {
    return error.code === "ESRCH";
  }
}

/** npm writes its record of `node_modules` last, so an interrupted install has none. */
function packagesAreCurrent() {
  const record = "node_modules/.package-lock.json";
  if (!existsSync(record)) return false;
  const [wanted, installed] = ["package-lock.json", record].map((file) => JSON.parse(readFileSync(file)).packages);
  return Object.entries(wanted).every(([path, { version, optional }]) =>
    installed[path] ? installed[path].version === version : !path || optional,
  );
}

function buildIfStale({ name, config, output, reads }) {
  const sources = readdirSync("src", { recursive: true })
    .filter((path) => reads(path.split(sep)[0]) && !/\.test\.tsx?$/.test(path))
    .map((path) => join("src", path))
    .filter((path) => statSync(path).isFile());
  const hash = createHash("sha256");
  for (const path of [
    "package.json",
    "package-lock.json",
    "tsconfig.json",
    config,
    "scripts/inline-start.mjs",
    "scripts/standalone-scripts.mjs",
    ...sources.sort(),
  ]) {
    hash.update(`${path}\0`).update(readFileSync(path));
  }
  const digest = hash.digest("hex");

  const stamp = `dist/${name}.stamp`;
  if (existsSync(join("dist", name, output)) && existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;
  rmSync(stamp, { force: true });
  run(`Building dist/${name}`, process.execPath, ["node_modules/vite/bin/vite.js", "build", "--config", config], {
    env: { ...process.env, NODE_ENV: "production" },
  });
  writeFileSync(stamp, digest);
}

/** Standard output stays empty, for the `--json` of the command that follows. */
function run(step, command, args, options) {
  console.error(`${step}…`);
  const { status, error, stdout, stderr } = spawnSync(command, args, { encoding: "utf8", ...options });
  if (status !== 0) fail(`${error?.message ?? stdout + stderr}\n${step} failed.`);
}

function fail(message) {
  console.error(message);
  process.exit(1);
}
