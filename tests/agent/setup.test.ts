import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { TestChat } from "../support/chat.ts";
import { checkout } from "../support/checkout.ts";
import { DEV_SERVER } from "../support/dev-server.ts";
import { pairDevice } from "../support/devices.ts";
import { isAlive } from "../support/processes.ts";
import { until } from "../support/until.ts";
import { sharedWorld } from "../support/world.ts";
import { crashHost } from "./restarts/rig.ts";

const world = sharedWorld();

const IGNORED = ".env\nnode_modules/\nout/\nCLAUDE.local.md\n";
const WAIT = 'echo $$ >> "$REINS_ROOT/began"; until [ -e "$REINS_ROOT/go" ]; do sleep 0.05; done';

async function project(commands, files = {}) {
  const cwd = await world.repository({ "reins.json": JSON.stringify(commands), ".gitignore": IGNORED, ...files });
  const main = checkout(cwd);
  const accept = () => world.client.call("commands/accept", { path: cwd, seen: commands });
  const began = async () =>
    (await until(() => existsSync(join(cwd, "began")) && main.read("began"))).trim().split("\n");
  return { ...main, accept, began };
}

const jobsOf = async (chat) => (await chat.items("notice")).filter(({ job }) => job);
const archive = (chat, archived = true) => world.client.call("chat/archive", { chat: chat.id, archived });

test("a worktree whose chat a crash prevented makes way for the next try", async () => {
  const main = await project({});
  await world.reins("trust", main.cwd);
  main.write(".git/hooks/post-checkout", `#!/bin/sh\nrm "$0"; kill -9 ${world.host.pid}\n`);
  main.sh("chmod +x .git/hooks/post-checkout");
  const params = { cwd: main.cwd, worktree: true, branch: "wanted" };
  await expect(world.newChat(params)).rejects.toThrow();
  await world.startHost();
  const chat = await world.newChat(params);
  expect(main.sh("git worktree list --porcelain | sed -n 's/^worktree //p'")).toBe(`${main.cwd}\n${chat.cwd}\n`);
});

test("the agent starts only after set-up, which outlives the host, and what it made goes without a question", async () => {
  const hooks = JSON.stringify({
    hooks: { SessionStart: [{ hooks: [{ type: "command", command: "ls node_modules > out/seen" }] }] },
  });
  const setup = `echo installing; ${WAIT}; mkdir node_modules out; cp .env node_modules/server`;
  const files = { ".worktreeinclude": ".env\r\n", ".claude/settings.json": hooks };
  const main = await project({ setup, teardown: 'echo $REINS_PORT > "$REINS_ROOT/down"' }, files);
  main.sh("echo KEY=1 > .env; echo Be-terse-7 > CLAUDE.local.md");
  const flags = ["--worktree", "--trust", "--mode", "full", "--cwd", main.cwd, "--json"];
  expect((await world.reins("new", ...flags, "--base", "nowhere")).code).not.toBe(0);
  const { commands } = await world.client.call("commands/get", { path: main.cwd });
  const { trusted } = await world.client.call("folder/inspect", { path: main.cwd, agent: "claude" });
  expect([trusted, commands.map(({ acceptedBy }) => acceptedBy)]).toEqual([false, [null, null]]);

  const prompt = 'run echo $REINS_PORT > "$REINS_ROOT/agent-port" ;; say ready';
  const made = await world.reins("new", prompt, ...flags);
  expect(made.stderr).toContain(setup);
  const chat = new TestChat(world, made.json);
  await main.began();
  const [{ job }] = await jobsOf(chat);
  const { stream } = await world.client.open("job/read", { job: job.id, offset: 0 });
  const { value: piece } = await stream[Symbol.asyncIterator]().next();
  expect(JSON.parse(Buffer.from(piece).toString()).text).toBe("installing\n");
  stream.close();
  await crashHost(world);
  expect(await chat.state()).toMatchObject({ status: "running", agentPid: null });
  main.write("go", "");
  expect(await chat.reply()).toBe("ready");
  expect([chat.file("out/seen"), (await main.began()).length]).toEqual(["server\n", 1]);
  expect(world.modelCalls("Be-terse-7")).not.toEqual([]);
  const { entries } = await world.client.call("chat/ledger", { chat: chat.id });
  expect(entries.find(({ tool }) => tool === "Set-up")).toMatchObject({ what: setup, status: "done", basis: "person" });

  const own = checkout(chat.cwd);
  own.sh("mkdir node_modules/.cache; touch node_modules/.cache/x; echo MORE=1 | tee -a .env >> node_modules/server");
  expect((await world.client.call("worktree/inspect", { chat: chat.id })).ignored).toEqual([
    ".env",
    "node_modules/server",
    "out/",
  ]);
  await archive(chat);
  expect([existsSync(chat.cwd), existsSync(join(main.cwd, "down"))]).toEqual([true, false]);
  own.sh("rm -r .env out node_modules/server");
  await archive(chat);
  expect([existsSync(chat.cwd), main.read("down")]).toEqual([false, expect.stringMatching(/^2\d{3}0\n$/)]);
  expect(main.read("agent-port")).toBe(main.read("down"));

  expect(await chat.turn("say back")).toBe("back");
  expect(chat.file("node_modules/server")).toBe("KEY=1\n");
});

test("a set-up that is not accepted, asks for input or is ended keeps the prompt, until it is run again or skipped", async () => {
  const main = await project({ setup: "printf 'Token? '; read token" });
  const chat = await world.newChat({ cwd: main.cwd, worktree: true, prompt: "say first" });
  expect((await chat.settled()).failure).toMatchObject({
    cause: "setup",
    message: expect.stringContaining("read token"),
  });
  expect(await jobsOf(chat)).toEqual([]);
  await world.reinsWith({ cwd: main.cwd }, "commands", "--accept");
  const again = await world.reins("setup", chat.id);
  expect([again.code, again.stderr]).toEqual([1, expect.stringContaining("exit code 1")]);
  expect(await jobsOf(chat)).toMatchObject([{ detail: "Token? ", job: { status: "failed" } }]);

  await world.client.call("commands/save", { path: main.cwd, changes: { setup: WAIT } });
  await world.client.call("chat/retry", { chat: chat.id });
  const [shell] = await main.began();
  await world.stopAndStartHost();
  expect((await chat.settled()).failure.cause).toBe("setup");
  expect([isAlive(Number(shell)), await main.began()]).toEqual([false, [shell]]);

  await world.client.call("setup/skip", { chat: chat.id });
  expect(await chat.reply()).toBe("first");
  expect(await chat.items("user")).toHaveLength(1);
});

test("ten worktrees made at once have ports of their own, and Stop ends a set-up", async () => {
  const main = await project({ setup: "mkdir out; echo $REINS_PORT > out/port" });
  await main.accept();
  const chats = await Promise.all(Array.from({ length: 10 }, () => world.newChat({ cwd: main.cwd, worktree: true })));
  const ports = await Promise.all(chats.map((chat) => until(() => chat.file("out/port"))));
  expect(new Set(ports).size).toBe(10);

  await world.client.call("commands/save", { path: main.cwd, changes: { setup: WAIT } });
  const chat = await world.newChat({ cwd: main.cwd, worktree: true, prompt: "say never" });
  const [shell] = await main.began();
  await chat.interrupt();
  await until(() => !isAlive(Number(shell)));
  await expect.poll(() => jobsOf(chat)).toMatchObject([{ job: { status: "interrupted" } }]);
});

test("a worktree gets the main checkout's submodules, a failing teardown keeps it, and one outlives the host", async () => {
  const main = await project({ teardown: '[ -e "$REINS_ROOT/go" ]' });
  await main.accept();
  main.sh(`git -c protocol.file.allow=always submodule -q add ${await world.repository()} lib; git commit -qm Library`);
  const chat = await world.newChat({ cwd: main.cwd, worktree: true });
  await expect.poll(() => world.client.call("setup/state", { chat: chat.id })).toEqual({ state: "done" });
  expect(chat.file("lib/hello-world.js")).toContain("Hello");
  await archive(chat);
  expect((await chat.items("notice")).at(-1).text).toContain("kept, because its teardown failed");

  await world.client.call("commands/save", { path: main.cwd, changes: { teardown: WAIT } });
  const cutOff = archive(chat).catch(() => {});
  await main.began();
  await crashHost(world, async () => main.write("go", ""));
  await cutOff;
  await expect.poll(async () => (await jobsOf(chat)).at(-1).text).toBe("Teardown finished");
  await archive(chat);
  expect(existsSync(chat.cwd)).toBe(false);
});

test("the command line mentions the offer, and takes it", async () => {
  const main = checkout(await world.repository({ ".gitignore": IGNORED }));
  main.write(".env", "KEY=1\n");
  const made = await world.reins("new", "--worktree", "--cwd", main.cwd, "--json");
  expect(made.stderr).toContain("reins commands");
  await world.reins("commands", "--accept", main.cwd);
  await world.reins("setup", made.json.id);
  expect(new TestChat(world, made.json).file(".env")).toBe("KEY=1\n");
});

test("a check runs only as accepted, and its result belongs to one tree", async () => {
  const main = await project({ check: "cat verdict; grep -q good verdict" }, { verdict: "bad\n" });
  const chat = await world.newChat({ cwd: main.cwd });
  const check = () => world.client.call("check/run", { chat: chat.id });
  const state = async () => (await world.client.call("check/state", { chat: chat.id }))?.state;
  await expect(check()).rejects.toMatchObject({ reason: "untrusted" });
  await world.reins("trust", main.cwd);
  const failed = await world.reins("check", chat.id, "--json");
  expect([failed.code, failed.json, await state()]).toMatchObject([
    1,
    { passed: false, exitCode: 1, output: "bad\n" },
    "failed",
  ]);
  main.write("verdict", "good\n");
  expect([await state(), (await check()).passed, await state()]).toEqual(["stale", true, "passed"]);
  main.sh("git commit -qam Good; mkdir out; touch out/report");
  expect(await state()).toBe("passed");
  main.write("untracked", "");
  expect(await state()).toBe("stale");

  main.write("reins.json", '{ "check": "true" }');
  await expect(check()).rejects.toMatchObject({ reason: "untrusted" });
  main.write("reins.json", '{ "check": ');
  await expect(world.newChat({ cwd: main.cwd, worktree: true })).rejects.toThrow("reins.json, line 1");
  expect(main.sh("git worktree list | wc -l").trim()).toBe("1");
});

test("dev servers are listed where they really listen, outlive the host, and end with their last chat", async () => {
  const dev = { web: "node server.js 127.0.0.1", api: 'cd / && node "$REINS_ROOT/server.js" ::1', bad: "exit 3" };
  const main = await project({ dev }, { "server.js": DEV_SERVER });
  const chat = await world.newChat({ cwd: main.cwd, mode: "full" });
  const call = (method, params = {}, { id } = chat) => world.client.call(method, { chat: id, ...params });
  const portsOf = (each, count) =>
    until(
      () => call("ports/list", {}, each),
      (ports) => ports.length === count,
    );
  await expect(call("dev/start")).rejects.toMatchObject({ reason: "untrusted" });
  await world.client.call("commands/accept", {
    path: main.cwd,
    seen: { "dev.web": dev.web, "dev.api": dev.api, "dev.bad": dev.bad },
  });
  await expect(call("dev/start", { name: "wbe" })).rejects.toThrow("It has: web, api, bad");

  // The agent's own server takes the port that the first dev server is given.
  const [{ port }] = (await call("dev/start", { name: "bad" })).servers.flatMap(({ port }) =>
    port ? { port: port - 2 } : [],
  );
  await chat.turn(`spawn PORT=${port} node server.js 127.0.0.1`);
  const [agents] = await portsOf(chat, 1);
  expect(agents).toMatchObject({ port, name: "node", isDevServer: false });
  await Promise.all([world.reins("dev", chat.id), call("dev/start", { name: "web" })]);
  // Its next port is also the second server's, on the other loopback address.
  const ports = await portsOf(chat, 3);
  const [web, api] = ["web", "api"].map((name) => ports.find((each) => each.name === name));
  expect([web, api]).toMatchObject([
    { port: port + 1, address: "127.0.0.1" },
    { port: port + 1, address: "::1" },
  ]);
  for (const { url, pid } of ports) expect(await (await fetch(url)).text()).toBe(String(pid));

  const apart = await world.newChat({ cwd: main.cwd, worktree: true });
  await call("dev/start", { name: "web" }, apart);
  const [inWorktree] = await portsOf(apart, 1);
  await crashHost(world);
  expect((await world.reins("ports", chat.id, "--json")).json).toEqual(ports);
  const { servers } = await until(
    () => call("dev/list"),
    ({ servers }) => servers[2].state === "failed",
  );
  expect(servers).toMatchObject([{ state: "running", port }, { state: "running" }, { exitCode: 3 }]);
  const approver = await pairDevice(world, { role: "approve" });
  await expect(approver.call("job/stop", { job: servers[0].job })).rejects.toMatchObject({ reason: "forbidden" });

  const { digest } = await call("discard/preview", {}, apart);
  await call("discard/run", { expect: digest }, apart);
  expect(isAlive(inWorktree.pid)).toBe(false);
  await expect(call("dev/start", {}, apart)).rejects.toThrow("archived");

  main.write("reins.json", "{ broken");
  expect(await call("dev/stop", { name: "api" })).toMatchObject({
    servers: [{ name: "web" }],
    problem: expect.any(String),
  });
  main.sh("git checkout reins.json");
  const second = new TestChat(world, await call("chat/fork"));
  expect((await jobsOf(second)).map(({ text }) => text)).not.toContain("Dev server web is running");
  await archive(chat);
  expect([api.pid, web.pid].map(isAlive)).toEqual([false, true]);
  expect(await world.client.call("dev/running", {})).toEqual([{ root: main.cwd, names: ["web"], chats: [second.id] }]);
  await archive(second);
  expect(isAlive(web.pid)).toBe(false);
  await archive(second, false);
  await call("dev/start", { name: "api" }, second);
  const [last] = await portsOf(second, 1);
  await call("chat/delete", {}, second);
  expect([isAlive(last.pid), await world.client.call("dev/running", {})]).toEqual([false, []]);
});
