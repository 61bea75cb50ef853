import { spawn } from "node:child_process";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import type { Environment } from "../../agents/agent.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { chromePlaces } from "../../system/chrome-places.ts";
import { signalGroup } from "../../system/process-group.ts";
import { findProgram } from "../../system/programs.ts";
import { SYSTEM } from "../../system/traits.ts";
import { DevTools, ignore, type Session, within } from "./devtools.ts";

const NAMES = ["google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "microsoft-edge"];

const FLAGS = [
  "--headless",
  "--remote-debugging-pipe",
  "--no-startup-window",
  "--no-first-run",
  "--mute-audio",
  "--allow-pre-commit-input",
  "--hide-scrollbars",
  "--deny-permission-prompts",
  // A dev server signs its own certificate.
  "--allow-insecure-localhost",
  // A container has too little shared memory for dense frames.
  "--disable-dev-shm-usage",
  // The person's keyring would ask for its password.
  "--password-store=basic",
  "--use-mock-keychain",
  // No flag stops all of Chrome's own calls to its maker, so they get a proxy that can't be found. Pages have another.
  "--proxy-server=http://nowhere.invalid",
  "--host-resolver-rules=MAP nowhere.invalid ~NOTFOUND",
  "--disable-background-networking",
  "--disable-breakpad",
  "--disable-component-extensions-with-background-pages",
  "--disable-component-update",
  "--disable-default-apps",
  "--disable-domain-reliability",
  "--disable-extensions",
  "--disable-sync",
  "--no-pings",
  `--disable-features=${[
    "AutofillServerCommunication",
    "BackForwardCache",
    "HttpsUpgrades",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "Translate",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxPopup",
  ]}`,
];

/**
 * Chrome itself then refuses every other scheme, in any frame and after any redirect, and starts no program for one.
 * The last three hold only what a page has made itself.
 */
const SCHEMES = ["http", "https", "about", "blob", "data"];
const PREFERENCES = { policy: { url_blocklist: ["*"], url_allowlist: SCHEMES.map((scheme) => `${scheme}://*`) } };

/** Chrome exits when its pipe closes. This shell then removes the profile, even if the host was killed. */
const RUN_THEN_REMOVE = '"$@"; rm -rf "$0"';

export type Chrome = { devtools: DevTools; browser: Session; exited: Promise<void>; close(): Promise<void> };

export function findChrome(env: Environment): string {
  const named = env.REINS_CHROME;
  const found = (named ? [named] : [...NAMES, ...chromePlaces(env)])
    .map((each) => findProgram(each, env))
    .find(Boolean);
  if (found) return found;
  throw new Refusal(
    "unavailable",
    named
      ? `REINS_CHROME names ${named}, which is not a program on the host.`
      : "The preview needs Chrome, Chromium or Edge on the host. Install one, such as with `sudo apt install chromium` or `brew install --cask google-chrome`, and try again.",
  );
}

/** Frames have `density` pixels for each CSS pixel. Only this flag sets that: an emulated density does not. */
export async function launchChrome(env: Environment, density: number): Promise<Chrome> {
  const program = findChrome(env);
  const profile = await mkdtemp(join(tmpdir(), "reins-preview-"));
  await mkdir(join(profile, "Default"));
  await writeFile(join(profile, "Default", "Preferences"), JSON.stringify(PREFERENCES));
  const args = [...FLAGS, `--user-data-dir=${profile}`, `--force-device-scale-factor=${density}`];
  // Chrome does not start as root with its sandbox.
  if (process.getuid?.() === 0) args.push("--no-sandbox");
  const child = spawn(
    SYSTEM.hasPosixShell ? "/bin/sh" : program,
    SYSTEM.hasPosixShell ? ["-c", RUN_THEN_REMOVE, profile, program, ...args] : args,
    {
      cwd: tmpdir(),
      // Chrome would keep its crash reports beside the person's own profile.
      env: { ...env, CHROME_CONFIG_HOME: profile },
      detached: SYSTEM.hasSessions,
      stdio: ["ignore", "ignore", "pipe", "pipe", "pipe"],
    },
  );
  let complaint = "";
  child.stderr?.on("data", (text) => {
    complaint = (complaint + text).slice(-600);
  });
  const exited = new Promise((resolve) => child.on("exit", resolve).on("error", resolve))
    .then(() => rm(profile, { recursive: true, force: true, maxRetries: 5 }))
    .catch(ignore);
  const output = child.stdio[3] as Writable;
  const devtools = new DevTools(output, child.stdio[4] as Readable);
  const browser = devtools.session();

  async function close(): Promise<void> {
    output.destroy();
    const timer = setTimeout(() => {
      if (child.exitCode === null && !child.signalCode) signalGroup(child, "SIGKILL");
    }, 3_000);
    await exited;
    clearTimeout(timer);
  }

  if (await within(60_000, browser.call("Browser.getVersion")).catch(ignore))
    return { devtools, browser, exited, close };
  await close();
  throw new Refusal("unavailable", `${program} did not start on the host. ${complaint.trim()}`);
}
