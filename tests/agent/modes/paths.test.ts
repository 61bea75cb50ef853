import { expect, test } from "vitest";
import { TestChat } from "../../support/chat.ts";
import { cutPower, enforced, promised } from "../../support/history.ts";
import { outsideSession } from "../../support/outside.ts";
import { sharedWorld } from "../../support/world.ts";

const world = sharedWorld();

const CLAUDE_MODES = { plan: "plan", ask: "default", edits: "acceptEdits", auto: "auto", full: "bypassPermissions" };

// Sandbox takes these paths in its own file, as no transcript records it.
const MODES = Object.keys(CLAUDE_MODES);

const forEachMode = (work) => Promise.all(MODES.map(work));
const made = async (method, params) => new TestChat(world, await world.client.call(method, params));
const saveDefault = (value) => world.client.call("config/set", { key: "agents.claude.mode", value });

async function check(path, chats, modes = MODES) {
  const seen = await Promise.all(chats.map((chat) => enforced(chat, path)));
  expect.soft(seen, path).toEqual(modes.map(promised));
}

test("every mode is reported and enforced on every path", async () => {
  // A path that fell back on the default would widen two chats and narrow two.
  await saveDefault("edits");
  const chats = await forEachMode((mode) => world.newChat({ mode }));
  await check("new", chats);

  for (const chat of chats) expect((await world.client.call("chat/sleep", { chat: chat.id })).agentPid).toBeNull();
  await check("sleep", chats);

  await world.stopAndStartHost();
  await check("stop-and-start", chats);

  await cutPower(world);
  await check("killed", chats);

  await check("fork", await Promise.all(chats.map(({ id }) => made("chat/fork", { chat: id }))));

  for (const chat of chats) {
    await world.client.call("chat/rewind", { chat: chat.id, item: (await chat.items("user"))[1].id });
  }
  await check("rewind", chats);

  const likes = await Promise.all(chats.map(({ id }) => made("chat/create", { like: id })));
  await check("like", likes, ["edits", "ask", "edits", "auto", "full"]);
}, 240_000);

test("an outside session keeps its mode, but no wider than a new chat's", async () => {
  const sessions = await forEachMode((mode) => outsideSession(world, "say hello", CLAUDE_MODES[mode]));
  const importAll = (fork) => Promise.all(sessions.map(({ id }) => made("session/import", { session: id, fork })));

  await saveDefault("ask");
  const capped = await Promise.all((await importAll(true)).map((chat) => chat.state()));
  expect(capped.map(({ mode }) => mode)).toEqual(["plan", "ask", "ask", "ask", "ask"]);
  expect(capped.map(({ offeredMode }) => offeredMode)).toEqual([null, null, "edits", "auto", "full"]);

  await saveDefault("full");
  await check("forked", await importAll(true));
  await check("continued", await importAll(false));
});

test("the last mode in force survives, also one that the agent entered", async () => {
  const chat = await world.newChat({ mode: "ask", prompt: "say one" });
  await chat.idle();
  await chat.setMode("full");
  await chat.turn("enterplan");
  await world.stopAndStartHost();

  const fork = await made("chat/fork", { chat: chat.id, at: (await chat.items("user"))[0].id });
  await check("last", [chat, fork], ["plan", "plan"]);
  expect((await fork.state()).level).toBe("full");
  const changes = (await chat.items("notice")).flatMap(({ modeChange }) => modeChange ?? []);
  expect(changes.map(({ to, cause }) => `${to} ${cause}`)).toEqual(["ask chosen", "full chosen", "plan agent"]);
});
