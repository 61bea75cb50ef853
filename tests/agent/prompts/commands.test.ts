import { expect, test } from "vitest";
import { writeFiles } from "../../../src/demo/repository.ts";
import { BROKEN_MCP_CONFIG } from "../../support/mcp.ts";
import { sharedWorld } from "../../support/world.ts";

const world = sharedWorld();

const sleep = (chat) => world.client.call("chat/sleep", { chat: chat.id });
const texts = async (chat, ...kinds) => (await chat.items(...kinds)).map(({ text }) => text);
const FAST = { id: "fast", value: "on" };

test("what a slash command changes shows in the chat, and outlives a sleep", async () => {
  const chat = await world.newChat({ effort: "high" });
  await expect(world.client.call("chat/configure", { chat: chat.id, option: FAST })).rejects.toThrow(/needs one of/);
  await chat.turn("/effort low");
  await chat.turn("/model fable");
  await chat.turn("/fast on");
  expect((await texts(chat, "notice")).at(-1)).toContain("reins option CHAT fast on");
  await world.client.call("chat/configure", { chat: chat.id, option: FAST });
  expect(await chat.state()).toMatchObject({ model: "fable", effort: "low", options: [FAST] });

  await sleep(chat);
  await chat.turn("say woken");
  const kept = { model: expect.stringContaining("fable"), output_config: { effort: "low" }, speed: "fast" };
  expect(world.modelCalls("say woken").at(-1)).toMatchObject(kept);

  await chat.turn("/fast off");
  await chat.turn("/effort auto");
  await chat.turn("/effort nonsense");
  expect(await chat.state()).toMatchObject({ effort: null, options: [{ value: "off" }] });
  await chat.turn("/theme");
  expect((await texts(chat, "notice")).at(-1)).toContain("reins terminal");
});

test("/compact does not repeat the output of the command before it", async () => {
  const chat = await world.newChat();
  for (const prompt of ["say one", "/context", "say two", "/effort low", "/compact", "say three"])
    await chat.turn(prompt);
  await sleep(chat);
  for (const prompt of ["/model sonnet", "/compact", "say four"]) await chat.turn(prompt);
  const replies = await texts(chat, "assistant");
  expect(replies.map((text) => text.slice(0, 10))).toEqual([
    "one",
    "## Context",
    "two",
    "Set effort",
    "three",
    "Set model ",
    "four",
  ]);
});

test("the context is measured against the size at which the agent compacts, asleep too", async () => {
  const chat = await world.newChat({ prompt: `say ${"word ".repeat(4000)}`, model: "sonnet" });
  await chat.idle();
  await chat.turn("/autocompact 200k");
  const { usage } = await chat.until((state) => state.usage.contextLimit < 200_000);
  await sleep(chat);
  const context = (await world.reins("context", chat.id, "--json")).json;
  expect(context).toMatchObject({ limit: usage.contextLimit, compacts: true });
  expect(context.parts.map(({ name }) => name)).toContain("System tools");
  expect(await chat.turn("say again")).toBe("again");
});

test("a broken MCP server is named once, and can be reconnected, prompted and turned off", async () => {
  const cwd = await world.repository({ ".mcp.json": BROKEN_MCP_CONFIG });
  const chat = await world.newChat({ cwd, trust: true });
  const target = { chat: chat.id, server: "notes" };
  await chat.turn("say one");
  await chat.turn("say two");
  expect((await texts(chat, "notice")).filter((text) => text.includes('"notes" could not connect'))).toHaveLength(1);
  const failed = { name: "notes", state: "failed", source: "project", error: expect.any(String), tools: [] };
  expect((await world.reins("mcp", chat.id, "--json")).json).toEqual([failed]);
  await expect(world.client.call("mcp/reconnect", { ...target, server: "nots" })).rejects.toThrow("one of: notes");

  await writeFiles(cwd, { repaired: "" });
  expect(await world.client.call("mcp/reconnect", target)).toMatchObject([{ state: "connected" }]);
  const [prompt] = await world.client.call("mcp/prompts", { chat: chat.id });
  expect(await chat.turn(`/${prompt.name}`)).toContain("Hello from MCP");

  await sleep(chat);
  expect((await world.reins("mcp", chat.id, "--off", "notes", "--json")).json).toMatchObject([{ state: "off" }]);
  await chat.turn("say three");
  expect(await world.client.call("mcp/list", { chat: chat.id })).toMatchObject([{ state: "off" }]);
  expect(await world.client.call("mcp/switch", { ...target, on: true })).toMatchObject([{ state: "connected" }]);
});
