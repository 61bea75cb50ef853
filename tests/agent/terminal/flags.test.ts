import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hasPrograms } from "../../../scripts/programs.mjs";
import { connectAsAgent } from "../../support/agent-token.ts";
import { TestChat } from "../../support/chat.ts";
import { MCP_CONFIG } from "../../support/mcp.ts";
import { until } from "../../support/until.ts";
import { sharedWorld } from "../../support/world.ts";
import { asked, desk, drivenChat, reinsClaude, returned, takeOver, trustedFolder, typeTurn } from "./rig.ts";

const world = sharedWorld();

async function logStatus(chat) {
  await chat.turn("run git log");
  return (await chat.items("tool")).at(-1).status;
}

test("the flags of `reins claude` travel with the chat, until a person drops them", async () => {
  const cwd = await trustedFolder(world);
  writeFileSync(join(cwd, "servers.json"), MCP_CONFIG.replace('"args"', '"env":{"TOKEN":"hush-hush"},"args"'));
  const first = desk(world, cwd, "claude", "--disallowedTools", "Bash(git log:*)", "--mcp-config", "servers.json");
  await first.ready();
  const chat = await drivenChat(world, cwd);
  await typeTurn(first, chat, "hello");
  await until(() => chat.file("mcp-started") !== undefined);
  for (const name of ["servers.json", "mcp-started"]) rmSync(join(cwd, name));

  expect(await logStatus(chat), "from a device").toBe("denied");
  await until(() => chat.file("mcp-started") !== undefined);
  await first.takeBack();
  await first.submit("run git log ;; say back");
  await until(async () => (await chat.items("assistant")).at(-1).text === "back");
  expect((await chat.items("tool")).at(-1).status, "in the terminal again").not.toBe("done");
  await first.exit();
  await returned(chat);

  const mistyped = desk(world, cwd, "claude", "--continue", "--no-such-flag");
  expect(await mistyped.exited).toBe(1);
  await returned(chat);
  expect(await logStatus(chat), "after a flag that the UI refused").toBe("denied");

  const { agentPid } = await chat.state();
  await world.reins("restart");
  world.client = await world.connect();
  expect(await logStatus(chat), "in a process that outlived its host").toBe("denied");
  expect((await chat.state()).agentPid).toBe(agentPid);
  const [, second] = await chat.items("user");
  await world.client.call("chat/rewind", { chat: chat.id, item: second.id });
  expect(await logStatus(chat), "after a rewind").toBe("denied");
  const fork = new TestChat(world, await world.client.call("chat/fork", { chat: chat.id }));
  expect(await logStatus(fork), "in a fork").toBe("denied");
  const like = new TestChat(world, await world.client.call("chat/create", { like: chat.id }));
  expect(await logStatus(like), "in a chat like it").toBe("denied");
  expect(JSON.stringify([await chat.state(), await chat.items()])).not.toContain("hush-hush");

  writeFileSync(world.paths.config, JSON.stringify({ agents: { codex: { command: process.execPath } } }));
  const elsewhere = await world.reins("fork", chat.id, "--agent", "codex");
  expect(elsewhere.stderr).toMatch(/--disallowedTools.*--drop-flags/s);
  // This Codex never answers, so a later import would wait for its sessions.
  writeFileSync(world.paths.config, "{}");
  const bare = new TestChat(world, await world.client.call("chat/fork", { chat: chat.id, dropFlags: true }));
  expect(await logStatus(bare), "in a fork that dropped them").toBe("done");

  const copying = desk(world, cwd, "claude", "--resume", (await chat.state()).agentSessionId, "--fork-session");
  await copying.ready();
  const copy = await drivenChat(world, cwd);
  await takeOver(world, copy);
  expect(await logStatus(copy), "in a copy made by the terminal UI").toBe("denied");

  const picking = desk(world, cwd, "claude", "--resume", "--fork-session");
  await picking.shows(/restricted by --disallowedTools.*Go on to the picker\?/s);
  picking.press("\r");
  expect(await picking.exited).toBe(1);

  await desk(world, cwd, "terminal", fork.id, "--drop-flags").ready();
  await takeOver(world, fork);
  expect(await logStatus(fork), "once they are dropped").toBe("done");
});

test("an agent can't get round its flags through another chat, or borrow that one's", async () => {
  const withFlags = async (...flags) => {
    const { terminal, chat } = await reinsClaude(world, flags);
    await typeTurn(terminal, chat, "hello");
    await takeOver(world, chat);
    await chat.turn("say awake");
    return chat;
  };
  const restricted = await withFlags("--disallowedTools", "Bash(git log:*)");
  const granted = await withFlags("--allowedTools", "Bash(rm:*)");
  const plain = await world.newChat({ prompt: "say hi" });
  const [asRestricted, asPlain] = [await connectAsAgent(world, restricted), await connectAsAgent(world, plain)];
  const send = (client, { id }) => client.call("chat/send", { chat: id, prompt: "say sent" });

  await expect(send(asRestricted, plain)).rejects.toThrow("restricted by --disallowedTools");
  await expect(send(asPlain, granted)).rejects.toThrow("--allowedTools");
  await expect(asPlain.call("chat/fork", { chat: granted.id })).rejects.toThrow("--allowedTools");
  await expect(asPlain.call("chat/create", { like: granted.id })).rejects.toThrow("--allowedTools");
  await send(asPlain, restricted);
  await restricted.idle();

  const child = new TestChat(world, await asRestricted.call("chat/create", { cwd: plain.cwd }));
  expect(await logStatus(child), "in its child").toBe("denied");
  await send(asRestricted, child);

  const { agentSessionId: session } = await restricted.state();
  const imported = new TestChat(world, await world.client.call("session/import", { session, fork: true }));
  await world.client.call("typing/chat", { chat: imported.id });
  expect(await logStatus(imported), "in an imported copy that started ahead").toBe("denied");
});

test.runIf(hasPrograms("sandbox"))("a person's sandbox lets no command run unasked in the terminal UI", async () => {
  const { terminal, chat } = await reinsClaude(world, [], {
    sandbox: { enabled: true, autoAllowBashIfSandboxed: true },
  });
  await terminal.submit("run touch inside ../outside");
  expect(await asked(chat)).toMatchObject({ command: "touch inside ../outside" });
  await chat.allow();
  await chat.until(({ status }) => status === "idle");
  expect([chat.file("inside"), chat.file("../outside")]).toEqual(["", undefined]);
});

test("a folder that is added in the terminal UI stays with the chat", async () => {
  const folder = await world.repository();
  const { terminal, chat } = await reinsClaude(world);
  await terminal.submit(`/add-dir ${folder}`);
  await terminal.choose("❯ No, leave it out", "\x1b[B");
  await terminal.choose("❯ Yes, add it", "\r");
  await terminal.choose("Yes, for this session", "\r");
  await chat.until(({ extraFolders }) => extraFolders?.includes(folder));
  expect(await chat.turn(`read ${folder}/hello-world.js`)).toContain("Hello, world");
});
