import { once } from "node:events";
import { rm } from "node:fs/promises";
import { connect } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { afterEach, expect, test } from "vitest";
import { REJECTED_KEY } from "../../../src/demo/model/server.ts";
import { writeFiles } from "../../../src/demo/repository.ts";
import { LIMITS } from "../../../src/protocol/limits.ts";
import { WIRE_VERSION } from "../../../src/protocol/wire.ts";
import { ownWorld, sharedWorld } from "../../support/world.ts";

const world = sharedWorld();

afterEach(async () => {
  expect(await world.client.call("host/ping", {}), "the host stays up").toBeTypeOf("number");
});

const chatCount = async () => (await world.client.call("chat/list", {})).length;

test.each([
  ["a missing folder", ["--cwd", "no-such-folder"], /no-such-folder/],
  ["a file for a folder", ["--cwd", "hello-world.js"], /hello-world\.js.*(file|not a folder)/],
  ["an unknown mode", ["--mode", "reckless"], /reckless.*plan, ask, edits, sandbox, auto, full/],
  ["an unknown model", ["--model", "no-such-model"], /no-such-model.*sonnet/s],
  ["an unknown agent", ["--agent", "no-such-agent"], /no-such-agent.*claude/s],
])("%s is named, and no chat is made", async (_name, flags, cause) => {
  const before = await chatCount();
  const refused = await world.reinsWith({ cwd: await world.repository() }, "new", "say hello", ...flags, "--json");

  expect(refused).toMatchObject({ stdout: "", stderr: expect.stringMatching(cause) });
  expect([1, 2]).toContain(refused.code);
  expect(await chatCount()).toBe(before);
});

test("an unknown mode, model or effort leaves a chat as it was", async () => {
  const chat = await world.newChat({ prompt: "say hello" });
  const { mode, model, effort, agentPid } = await chat.idle();

  await expect(chat.setMode("reckless")).rejects.toThrow(/reckless/);
  await expect(world.client.call("chat/configure", { chat: chat.id, model: "gpt-0" })).rejects.toThrow(/gpt-0/);
  await expect(world.client.call("chat/configure", { chat: chat.id, effort: "heroic" })).rejects.toThrow(/heroic/);

  expect(await chat.turn("say still here")).toBe("still here");
  expect(await chat.state()).toMatchObject({ mode, model, effort, agentPid });
});

test("a prompt over the limit in bytes is refused, and one at the limit reaches the model whole", async () => {
  const chat = await world.newChat();
  const oversized = "é".repeat(LIMITS.promptBytes / 2 + 1);

  await expect(chat.send(oversized)).rejects.toThrow(/1 MB/);
  expect((await world.reinsWith({ input: oversized }, "send", chat.id, "-")).stderr).toMatch(/1 MB/);
  expect(await chat.items("user")).toEqual([]);

  const largest = "hang ;; ".padEnd(LIMITS.promptBytes, "x");
  await chat.send(largest);
  await expect.poll(() => world.modelCalls(largest).length).toBe(1);
});

test("a malformed frame gets an error, and the connection goes on", async () => {
  const socket = connect(world.paths.socket);
  const lines = createInterface({ input: socket })[Symbol.asyncIterator]();
  const errorFor = async (frame) => {
    socket.write(`${frame}\n`);
    return JSON.parse((await lines.next()).value).error?.message;
  };
  const request = (method, params) => JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });

  expect(await errorFor(request("host/hello", { wire: WIRE_VERSION }))).toBeUndefined();
  expect(await errorFor("{not json")).toMatch(/JSON|parse/i);
  expect(await errorFor('{"id":1}')).toMatch(/request/i);
  expect(await errorFor(request("no/such", {}))).toMatch(/method/i);
  expect(await errorFor(request("chat/get", { chat: 7 }))).toMatch(/chat/);
  expect(await errorFor(request("host/ping", {}))).toBeUndefined();
  await once(socket.destroy(), "close");
});

test("a prompt for a folder that has since been removed is kept, and Retry sends it", async () => {
  const cwd = join(await world.repository({ "inner/file.txt": "" }), "inner");
  const chat = await world.newChat({ cwd });
  await rm(cwd, { recursive: true });

  await chat.send("say kept");
  expect((await chat.settled()).failure).toMatchObject({ cause: "folder", message: expect.stringContaining(cwd) });

  await writeFiles(cwd, { "file.txt": "" });
  await world.client.call("chat/retry", { chat: chat.id });
  expect(await chat.reply()).toBe("kept");
});

test("an error from the model fails the turn, not the chat", async () => {
  const chat = await world.newChat({ prompt: "fail 400" });
  expect((await chat.settled()).failure.message).toContain("Scripted failure");
  expect(await chat.turn("say recovered")).toBe("recovered");
});

test.each([
  ["a rejected key", REJECTED_KEY],
  ["a missing key", undefined],
])("%s is named, and the prompt runs once the host has a good one", async (_name, key) => {
  const own = await ownWorld({ host: false });
  await own.startHost({ ANTHROPIC_API_KEY: key });
  const chat = await own.newChat({ prompt: "say kept" });

  const { failure } = await chat.settled();
  expect(failure).toMatchObject({ cause: "credentials", message: expect.stringMatching(/key.*reins restart/is) });
  expect(JSON.stringify(await chat.items())).not.toContain(REJECTED_KEY);

  await own.stopAndStartHost();
  await own.client.call("chat/retry", { chat: chat.id });
  expect(await chat.reply()).toBe("kept");
});

test.runIf(process.getuid?.() === 0)("as root, Full access is refused with the reason, and Ask works", async () => {
  const own = await ownWorld({ env: { IS_SANDBOX: undefined } });
  await expect(own.newChat({ mode: "full" })).rejects.toThrow(/root/);

  const chat = await own.newChat({ mode: "plan", prompt: "propose" });
  await expect(chat.allow({ mode: "full" })).rejects.toThrow(/root/);
  await chat.allow();
  await chat.idle();
  await expect(chat.setMode("full")).rejects.toThrow(/root/);
  expect((await chat.state()).mode).toBe("ask");
});
