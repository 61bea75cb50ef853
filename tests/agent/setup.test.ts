import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { TestChat } from "../support/chat.ts";
import { checkout } from "../support/checkout.ts";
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
  expect((await world.client.call("job/read", { job: job.id, offset: 0 })).text).toBe("installing\n");
  await crashHost(world);
  expect(await chat.state()).toMatchObject({ status: "running", agentPid: null });
  main.write("go", "");
  expect(await chat.reply()).toBe("ready");
  expect([chat.file("out/seen"), (await main.began()).length]).toEqual(["server\n", 1]);
  expect(world.modelCalls("Be-terse-7")).not.toEqual([]);
  const { entries } = await world.client.call("chat/ledger", { chat: chat.id });
  expect(entries.find(({ tool }) => tool === "Set-up")).toMatchObject({ what: setup, status: "done", basis: "person" });

  const own = checkout(chat.cwd);
  own.sh("touch node_modules/cache; echo MORE=1 >> .env");
  expect((await world.client.call("worktree/inspect", { chat: chat.id })).ignored).toEqual([".env", "out/"]);
  await archive(chat);
  expect([existsSync(chat.cwd), existsSync(join(main.cwd, "down"))]).toEqual([true, false]);
  own.sh("rm -r .env out");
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
