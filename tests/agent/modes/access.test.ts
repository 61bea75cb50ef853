import { rm } from "node:fs/promises";
import { expect, test } from "vitest";
import { connectAsAgent } from "../../support/agent-token.ts";
import { TestChat } from "../../support/chat.ts";
import { pairDevice } from "../../support/devices.ts";
import { sharedWorld } from "../../support/world.ts";

const world = sharedWorld();

const COMMAND = "run git tag -f marker";
const forbidden = { reason: "forbidden" };

async function asks(chat, prompt) {
  await chat.send(prompt);
  await chat.deny("No");
  await chat.idle();
}

async function ledgerOfRules(chat) {
  const { entries } = await world.client.call("chat/ledger", { chat: chat.id });
  return entries.filter(({ kind }) => kind === "rule").map(({ what, why }) => [what, why.replace(/ by .*/, "")]);
}

test("a project's rule holds in its other chats and worktrees, except in Plan, until it is revoked", async () => {
  const approver = await pairDevice(world, { role: "approve" });
  const chat = await world.newChat({ prompt: COMMAND });
  const awake = await world.newChat({ cwd: chat.cwd, prompt: "say hi" });
  const [rule] = (await chat.request()).rules;
  await awake.idle();
  const always = approver.call("chat/answer", { chat: chat.id, answer: { type: "allow", remember: "project" } });
  await expect(always).rejects.toMatchObject(forbidden);
  expect((await world.reins("answer", chat.id, "--allow", "--always")).code).toBe(0);
  expect(await chat.idle()).toMatchObject({ rules: [], project: { path: chat.cwd, rules: [rule] } });
  expect(await awake.turn(COMMAND)).toMatch(/^done/);

  await world.stopAndStartHost();
  const worktree = await world.newChat({ cwd: chat.cwd, worktree: true });
  expect(await worktree.turn(COMMAND)).toMatch(/^done/);
  await worktree.setMode("plan");
  await asks(worktree, COMMAND);
  await worktree.setMode("ask");
  await asks(await world.newChat(), COMMAND);

  const listed = await world.reinsWith({ cwd: worktree.cwd }, "rules", "--json");
  expect(listed.json).toMatchObject({ path: chat.cwd, rules: [{ rule, agent: "claude" }] });
  expect((await world.reins("rules", chat.id, "--project", "--revoke", "1", "--json")).json.rules).toEqual([]);
  await asks(worktree, COMMAND);
  await asks(awake, COMMAND);
  for (const each of [chat, awake, worktree]) {
    expect(await ledgerOfRules(each)).toEqual([
      [rule, "Always allowed in this project"],
      [rule, "Revoked in this project"],
    ]);
  }
});

test("only a person adds a folder, which holds through sleep and a fork until it is removed", async () => {
  const [first, second] = [await world.repository(), await world.repository()];
  const cwd = await world.repository();
  const read = (folder) => `read ${folder}/hello-world.js`;
  const chat = new TestChat(world, (await world.reins("new", "--cwd", cwd, "--add-dir", first, "--json")).json);
  expect(await chat.turn(read(first))).toContain("Hello, world");
  await asks(chat, read(second));
  await asks(chat, `write ${first}/new.txt text`);

  const approver = await pairDevice(world, { role: "approve" });
  for (const caller of [approver, await connectAsAgent(world, chat)]) {
    await expect(caller.call("chat/create", { cwd, extraFolders: [second] })).rejects.toMatchObject(forbidden);
  }
  const confined = await connectAsAgent(world, await world.newChat({ prompt: "say confined" }));
  for (const [method, params] of [
    ["chat/send", { chat: chat.id, prompt: read(first) }],
    ["chat/fork", { chat: chat.id }],
    ["chat/create", { like: chat.id }],
  ]) {
    await expect(confined.call(method, params), method).rejects.toThrow(`the extra folder ${first}`);
  }
  await expect(world.client.call("chat/addFolder", { chat: chat.id, path: "nowhere" })).rejects.toThrow("not exist");
  expect((await world.reins("folders", chat.id, "--add", second, "--json")).json).toEqual([first, second]);
  expect(await chat.turn(read(second))).toContain("Hello, world");
  await approver.call("chat/removeFolder", { chat: chat.id, path: second });
  await asks(chat, read(second));

  const fork = new TestChat(world, await world.client.call("chat/fork", { chat: chat.id }));
  expect(await fork.turn(`${read(first)} ;; say forked`)).toBe("forked");
  expect(JSON.stringify(world.modelCalls("say forked").at(-1))).toMatch(
    new RegExp(`working director[^"]{0,40}${first}`, "i"),
  );

  await world.client.call("chat/sleep", { chat: chat.id });
  await rm(first, { recursive: true });
  expect(await chat.turn("say still here")).toBe("still here");
  expect((await world.reins("folders", chat.id, "--remove", first, "--json")).json).toEqual([]);
  expect((await ledgerOfRules(chat)).map(([what]) => what)).toEqual([first, second, second, first]);
});
