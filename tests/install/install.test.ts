import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { killTree } from "../support/processes.ts";
import { Terminal } from "../support/terminal.ts";

const CHECKOUT = join(import.meta.dirname, "../..");
const root = realpathSync(mkdtempSync(join(tmpdir(), "reins-install-")));
const source = join(root, "source");

/** A person's shell: npm keeps its registry and cache, and nothing of the npm run that started the tests. */
const shell = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_(registry|cache)$)|NODE_ENV$|VITEST)/.test(name)),
);

async function run(cwd: string, command: string, ...args: string[]) {
  const env = { ...shell, npm_config_prefer_offline: "true", npm_config_audit: "false" };
  return (await promisify(execFile)(command, args, { cwd, env })).stdout;
}

// A repository of the files as they are now, so that uncommitted work is tested too.
beforeAll(async () => {
  const listed = await run(CHECKOUT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  for (const file of listed.split("\0").filter((name) => name && existsSync(join(CHECKOUT, name)))) {
    cpSync(join(CHECKOUT, file), join(source, file));
  }
  await run(source, "git", "init");
  await run(source, "git", "add", ".");
  const settings = ["user.name=Test", "user.email=test@example.com", "commit.gpgsign=false"];
  await run(source, "git", ...settings.flatMap((setting) => ["-c", setting]), "commit", "-qm", "Snapshot");
});

afterAll(() => rmSync(root, { recursive: true, force: true }));

async function install(spec: string, name: string) {
  const prefix = join(root, name);
  await run(root, "npm", "install", "-g", spec, "--prefix", prefix);
  return prefix;
}

async function expectDemoToRun(prefix: string) {
  const reins = join(prefix, "bin/reins");
  expect(realpathSync(reins).startsWith(prefix)).toBe(true);
  const env = { PATH: process.env.PATH, HOME: root, TMPDIR: root };
  const demo = spawn(reins, ["demo", "--no-open", "--json"], { env, cwd: root, stdio: ["ignore", "pipe", "inherit"] });
  onTestFinished(() => killTree(demo.pid));
  const exited = once(demo, "exit");
  const [line] = await Promise.race([once(createInterface(demo.stdout), "line"), exited]);
  const { url, home, cwd, prompt } = JSON.parse(line);

  const page = await (await fetch(url)).text();
  const script = await fetch(new URL(/<script[^>]* src="([^"]+)"/.exec(page)[1], url));
  expect(script.headers.get("content-type")).toContain("javascript");

  const call = (...args: string[]) =>
    promisify(execFile)(reins, [...args, "--json"], { env: { ...env, REINS_HOME: home } });
  const { id } = JSON.parse((await call("new", prompt, "--cwd", cwd, "--mode", "plan")).stdout);
  await expect(call("wait", id)).rejects.toMatchObject({ code: 3, stdout: expect.stringContaining('"kind":"plan"') });
  const terminal = new Terminal(reins, ["shell", id], { env: { ...env, REINS_HOME: home }, cwd: root });
  await terminal.shows(/[$#%]$/);
  terminal.press("exit 7\r");
  expect(await terminal.exited).toBe(7);
  await call("stop");
  expect(await exited).toEqual([0, null]);
}

test("a fresh clone starts with npm start, and what it packs runs the demo", async () => {
  const start = () => run(source, "npm", "start", "--silent", "--", "--version");
  const [first, second] = await Promise.all([start(), start()]);
  expect([first, second]).toEqual([expect.stringMatching(/^\d+\.\d+\.\d+\n$/), first]);

  const packed = (await run(root, "npm", "pack", "--silent", source)).trim();
  await expectDemoToRun(await install(`./${packed}`, "packed"));
});

// This is the README's line. `undoLinkToClone` in scripts/prepare.mjs says what it takes.
test("installed from a git URL, it runs the demo", async () => {
  await expectDemoToRun(await install(`git+${pathToFileURL(source)}`, "from-git"));
});
