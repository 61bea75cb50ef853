import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { lastAddress } from "../../../src/host/listeners/bind-address.ts";
import { REINS } from "../../support/cli.ts";
import { reservePort } from "../../support/ports.ts";
import { isAlive, killTree } from "../../support/processes.ts";
import { until } from "../../support/until.ts";
import { ownWorld } from "../../support/world.ts";

const DETACHED = ["start", "--detach", "--no-open", "--json"];

async function occupy(port = 0) {
  const server = createServer().listen(port, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return String(server.address().port);
}

async function foreground(args: string[], env) {
  const child = spawn(process.execPath, [REINS, ...args], { env, stdio: ["ignore", "pipe", "inherit"] });
  onTestFinished(() => killTree(child.pid));
  const exited = once(child, "exit");
  const [line] = await once(createInterface(child.stdout), "line");
  return { child, exited, ready: JSON.parse(line) };
}

function saveConfig(world, text: string) {
  mkdirSync(world.paths.home, { recursive: true, mode: 0o700 });
  writeFileSync(world.paths.config, text);
}

test("racing starts end with one host, and each gets a link of its own", async () => {
  const world = await ownWorld({ host: false });
  expect((await world.reins("status", "--json")).json).toMatchObject({ running: false, pid: null });
  const starts = await Promise.all([1, 2, 3].map(() => world.reins(...DETACHED, "--port", "0")));
  expect(starts.map(({ code, stderr }) => code && stderr)).toEqual([0, 0, 0]);
  const { pid, url } = starts[0].json;
  expect(starts.map(({ json }) => json.pid)).toEqual([pid, pid, pid]);
  expect(new Set(starts.map(({ json }) => json.link)).size).toBe(3);
  expect(lastAddress(world.paths).port).toBe(Number(new URL(url).port));
  expect((await world.reins("status", "--json")).json).toEqual({
    running: true,
    restartDue: false,
    pid,
    url,
    version: expect.any(String),
  });

  expect((await world.reins("stop")).code).toBe(0);
  expect(isAlive(pid)).toBe(false);
  expect((await world.reins("stop")).code).toBe(0);
});

test("a command starts the host on the port that it last used, and says so if that is taken", async () => {
  const world = await ownWorld();
  const { url } = world.host;
  await world.reins("stop");
  expect((await world.reins("list", "--json")).json).toEqual([]);
  expect((await world.reins("status", "--json")).json.url).toBe(url);

  await world.reins("stop");
  const port = await occupy(Number(new URL(url).port));
  for (const args of [["list", "--json"], DETACHED, ["--no-open", "--port", port]]) {
    expect(await world.reins(...args)).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining(port) });
  }
  const { json: checks } = await world.reins("doctor", "--json");
  expect(checks.filter(({ ok }) => !ok).map(({ name }) => name)).toEqual(["Port"]);
  expect(checks).toContainEqual({ name: "Git", ok: true, message: expect.stringMatching(/^git version \d/) });
  const { stdout } = await world.reinsWith({ env: { PATH: world.root } }, "doctor");
  expect(stdout).toMatch(/Git +Not found.*\n +Install git.*\n. Sandbox/);
});

test("usage errors name the remedy, and --host and --json may both come before the command", async () => {
  const world = await ownWorld({ host: false });
  const refused = (code, text) => ({ code, stdout: "", stderr: expect.stringContaining(text) });
  expect(await world.reins("new", "fix", "the", "test")).toMatchObject(refused(2, "in quotes"));
  expect(await world.reins("mode", "abc", "\x1b[2J")).toMatchObject(refused(2, "'\\u001b[2J'"));
  for (const flags of ["--json --host desk", "--host=desk --json"]) {
    expect(await world.reins(...flags.split(" "), "list")).toMatchObject(refused(1, "No host is named desk"));
  }
});

test("two data folders both start without being given a port", async () => {
  const worlds = [await ownWorld({ host: false }), await ownWorld({ host: false })];
  const starts = await Promise.all(worlds.map((world) => world.reins(...DETACHED)));
  expect(starts.map(({ code }) => code)).toEqual([0, 0]);
  expect(starts[0].json.url).not.toBe(starts[1].json.url);
});

test("restart keeps the address, and takes the caller's environment", async () => {
  const world = await ownWorld({ host: false });
  const flags = ["--port", String(await reservePort()), "--public-url", "https://reins.example"];
  const { json: first } = await world.reinsWith({ env: { ANTHROPIC_API_KEY: undefined } }, ...DETACHED, ...flags);
  const before = await world.reins("doctor", "--json");
  expect(before.code).toBe(1);
  expect(before.json.find(({ ok }) => !ok).name).toMatch(/credentials/);

  const { json: second } = await world.reins("restart", "--json");
  expect(second.pid).not.toBe(first.pid);
  const after = await world.reins("doctor", "--json");
  expect(after.code).toBe(0);
  const port = ({ json }) => json.find(({ name }) => name === "Port");
  expect(port(after)).toEqual(port(before));
  expect((await world.reins("pair", "--json")).json.link).toMatch(/^https:\/\/reins\.example\//);
});

test("a broken config.json is named by every way of starting, and costs no running host", async () => {
  const world = await ownWorld();
  saveConfig(world, '{\n  "idleMinutes": "soon"\n}');
  const refused = { code: 1, stderr: expect.stringMatching(/config\.json, line 2: idleMinutes/) };
  expect(await world.reins("restart")).toMatchObject(refused);
  expect(isAlive(world.host.pid)).toBe(true);

  await world.reins("stop");
  for (const args of [["list"], DETACHED, ["--no-open"]]) expect(await world.reins(...args)).toMatchObject(refused);
  expect(await world.reins("doctor")).toMatchObject({ code: 1, stdout: expect.stringMatching(/✗ Settings.*line 2/) });
  expect((await world.reins("config", "set", "idleMinutes", "7", "--json")).json).toBe(7);
  expect((await world.reins("config", "get", "idleMinutes")).stdout).toBe("7\n");
});

test("an agent's shell gets no link, restart or setting, with or without a host", async () => {
  const world = await ownWorld();
  const { id } = await world.newChat();
  const asAgent = (...args: string[]) => world.reinsWith({ env: { REINS_CHAT: id } }, ...args);
  const forbidden = [["restart"], ["config", "set", "agents.claude.mode", "full"]];

  for (const args of [...forbidden, ["pair"], ["stop"], ["trust"]]) expect((await asAgent(...args)).code).toBe(1);
  expect((await asAgent(...DETACHED)).json).toMatchObject({ pid: world.host.pid, link: null });

  await world.reins("stop");
  for (const args of [...forbidden, [...DETACHED, "--listen", "127.0.0.2"]])
    expect((await asAgent(...args)).code).toBe(1);
  expect((await asAgent(...DETACHED)).json.link).toBe(null);
  expect(existsSync(world.paths.config)).toBe(false);
});

test.each(["SIGINT", "SIGTERM"])("%s closes a host that runs in the foreground", async (signal) => {
  const world = await ownWorld({ host: false });
  const { child, exited, ready } = await foreground(["--port", "0", "--json"], world.env);
  expect(ready).toEqual({ url: expect.any(String), link: expect.stringContaining("#"), pid: child.pid });
  child.kill(signal);
  expect(await exited).toEqual([0, null]);
  expect(existsSync(world.paths.socket)).toBe(false);
});

test.runIf(process.platform === "linux")("the browser gets its link through a private file", async () => {
  const world = await ownWorld();
  const [opener, record] = [join(world.root, "browser"), join(world.root, "opened")];
  // It reports failure, so that the file is removed at once.
  writeFileSync(opener, `#!/bin/sh\ncp -p "$1" "${record}.html"\nprintf %s "$*" > "${record}"\nexit 1`, {
    mode: 0o755,
  });
  const { json } = await world.reinsWith({ env: { BROWSER: opener } }, "--json");
  const argument = await until(() => existsSync(record) && readFileSync(record, "utf8"));
  expect(argument).toMatch(/^[^#]+\.html$/);
  expect(statSync(`${record}.html`).mode & 0o777).toBe(0o600);
  const page = readFileSync(`${record}.html`, "utf8");
  expect(page).toContain(`url=${json.link.split("#")[0]}#`);
  await until(() => !existsSync(argument));

  expect((await world.reinsWith({ env: { BROWSER: join(world.root, "none") } })).code).toBe(0);
});

test("the busy demo has chats to answer and merge, can be driven from a shell, and leaves nothing behind", async () => {
  const world = await ownWorld({ host: false });
  const { child, exited, ready } = await foreground(["demo", "--busy", "--no-open", "--json"], world.env);
  const reins = (...args: string[]) => world.reinsWith({ env: { REINS_HOME: ready.home } }, ...args, "--json");
  const { json: chats } = await reins("list");
  const asking = chats.find(({ title }) => title.includes("rate limiting"));
  expect(await reins("wait", asking.id)).toMatchObject({ code: 3, json: { requests: [{ kind: "question" }] } });
  const merged = await reins("merge", ...chats.filter(({ worktree }) => worktree).map(({ id }) => id));
  expect(merged.json).toMatchObject(Array(2).fill({ state: "landed", checked: true }));

  const { json: chat } = await reins("new", ready.prompt, "--cwd", ready.cwd, "--mode", "plan");
  expect(await reins("wait", chat.id)).toMatchObject({ code: 3, json: { requests: [{ kind: "plan" }] } });
  expect((await reins("restart")).code).toBe(1);

  child.kill("SIGINT");
  expect(await exited).toEqual([0, null]);
  expect([ready.home, ready.cwd, world.paths.home].filter(existsSync)).toEqual([]);
});
