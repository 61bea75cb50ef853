import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { TestChat } from "../../support/chat.ts";
import { parentOf } from "../../support/processes.ts";
import { until } from "../../support/until.ts";
import { sharedWorld } from "../../support/world.ts";
import { crashHost, gone, kill } from "./rig.ts";

const world = sharedWorld({ host: false });
const authors = async (chat) => (await chat.items("user")).map(({ by }) => by.kind);

async function start(cwd, ...args) {
  const { json, stderr } = await world.reins("new", ...args, "--cwd", cwd, "--mode", "edits", "--json");
  expect(stderr).toBe("");
  return new TestChat(world, json);
}

test("a check outlasts a crash, goes back once, is stopped and passes, and keeps the machine awake meanwhile", async () => {
  const inRoot = (name) => join(world.root, name);
  mkdirSync(inRoot("tools"));
  for (const tool of ["caffeinate", "systemd-inhibit"]) {
    const script = `#!/bin/sh\ntouch '${inRoot("awake")}'; cat; rm '${inRoot("awake")}'\n`;
    writeFileSync(inRoot(`tools/${tool}`), script, { mode: 0o755 });
  }
  await world.startHost({ PATH: inRoot("tools") + delimiter + world.env.PATH });
  const script = `echo $$ >> '${inRoot("runs")}'; until [ -e '${inRoot("go")}' ]; do sleep 0.05; done; cat fixed\n`;
  const runs = () => (existsSync(inRoot("runs")) ? readFileSync(inRoot("runs"), "utf8").match(/\d+/g) : null) ?? [];
  const cwd = await world.repository({ "check.sh": script });
  expect((await world.reins("new", "say hi", "--cwd", cwd, "--check")).stderr).toContain("This project has no check");

  const chat = await start(cwd, "say hi", "--check", "sh check.sh", "--rounds", "1");
  await until(() => runs().length === 1 && existsSync(inRoot("awake")));
  expect(await chat.state()).toMatchObject({ status: "running", autoCheck: { state: "running" } });
  await crashHost(world, async () => {
    await until(() => !existsSync(inRoot("awake")));
    writeFileSync(inRoot("go"), "");
  });
  const failed = await world.reins("wait", chat.id);
  expect(failed.code).toBe(1);
  expect(failed.stderr).toMatch(/The check failed after 1 round of fixes.*No such file/s);
  expect(await authors(chat)).toEqual(["shell", "reins"]);
  expect(runs()).toHaveLength(2);
  const { entries } = await world.client.call("chat/ledger", { chat: chat.id });
  expect(entries.filter(({ what }) => what === "sh check.sh")).toHaveLength(2);

  rmSync(inRoot("go"));
  await world.reins("retry", chat.id);
  await until(() => runs().length === 3);
  expect(await chat.interrupt()).toMatchObject({ status: "idle" });
  await gone(Number(runs()[2]));

  // A check that dies with the keeper runs again.
  await chat.send("write fixed yes");
  await until(() => runs().length === 4);
  await kill(parentOf((await chat.state()).agentPid));
  await until(() => runs().length === 5);
  writeFileSync(inRoot("go"), "");
  expect(await world.reins("wait", chat.id)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("check passed"),
  });
  expect(await world.client.call("check/state", { chat: chat.id })).toMatchObject({ state: "passed" });
  const fork = await world.client.call("chat/fork", { chat: chat.id });
  expect(fork).toMatchObject({ status: "idle", autoCheck: { command: "sh check.sh", state: "unchecked" } });
});

test("a budget stops Claude Code in the middle of a turn, and raising it goes on", async () => {
  if (!world.host) await world.startHost();
  const chat = await start(await world.repository(), "write a 1\nwrite b 2\nwrite c 3", "--max-cost", "0.000001");
  const stopped = await world.reins("wait", chat.id);
  expect(stopped.stderr).toMatch(/The budget of .* is used up.*reins budget/s);
  expect(chat.file("c")).toBeUndefined();
  await chat.send("say kept");
  expect(await chat.state()).toMatchObject({ status: "failed", failure: { cause: "budget" } });
  await world.reins("budget", chat.id, "--max-cost", "$5");
  expect(await chat.idle()).toMatchObject({ budget: { usd: 5 }, failure: null });
  expect(await chat.reply()).toBe("kept");
});
