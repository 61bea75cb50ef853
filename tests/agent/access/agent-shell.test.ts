import { connect } from "node:net";
import { createInterface } from "node:readline";
import { expect, test } from "vitest";
import { STABLE_WIRE_VERSION, WIRE_VERSION } from "../../../src/protocol/wire.ts";
import { agentToken } from "../../support/agent-token.ts";
import { REINS } from "../../support/cli.ts";
import { ownWorld, sharedWorld } from "../../support/world.ts";

const world = sharedWorld();

/** Has the chat's agent run `reins`, and returns what the model is told of it. */
async function fromAgentShell(chat, args) {
  await chat.send(`run "${process.execPath}" "${REINS}" ${args}`);
  await chat.allow();
  return chat.reply();
}

test("an agent's shell can't answer, trust, change settings or stop the host", async () => {
  const waiting = await world.newChat({ prompt: "run touch x" });
  await waiting.request();
  const agent = await world.newChat();

  for (const args of [
    `answer ${waiting.id} --allow`,
    "new --trust",
    "config set agents.claude.mode full",
    "stop",
    "restart",
  ]) {
    expect(await fromAgentShell(agent, args), args).toMatch(/^error: Exit code 1.*agent/s);
  }
  expect((await waiting.state()).status).toBe("waiting");
  expect(await world.client.call("config/get", { key: "agents.claude.mode" })).toBe("ask");
});

test("an agent's shell drives and creates chats no wider than its own", async () => {
  const agent = await world.newChat();
  const [peer, wider] = [await world.newChat(), await world.newChat({ mode: "full" })];

  for (const args of [`mode ${agent.id} full`, "new --mode edits", `new --like ${wider.id}`, `send ${wider.id} hi`]) {
    expect(await fromAgentShell(agent, args), args).toMatch(/^error: Exit code 1.*(wide|agent)/s);
  }
  expect((await agent.state()).mode).toBe("ask");
  expect(await wider.items("user")).toEqual([]);

  expect(await fromAgentShell(agent, "list")).toMatch(/^done/);
  expect(await fromAgentShell(agent, "new --mode plan")).toMatch(/^done/);
  expect(await fromAgentShell(agent, `send ${peer.id} "say hello"`)).toMatch(/^done/);
  expect(await peer.reply()).toBe("hello");
});

test("an agent is known by its run's token, and is no person once its chat has been deleted", async () => {
  const [agent, peer] = [await world.newChat({ prompt: "say hi" }), await world.newChat()];
  const wider = await world.newChat({ mode: "full" });
  const token = await agentToken(world, agent);
  const widen = async (env) => (await world.reinsWith({ env }, "mode", peer.id, "full")).stderr;
  const open = await world.connect({ hello: { agent: { token } } });
  await open.call("chat/rename", { chat: peer.id, title: "Renamed" });

  const borrowing = await world.reinsWith({ env: { REINS_CHAT: wider.id, REINS_RUN: token } }, "send", wider.id, "hi");
  expect(borrowing.stderr).toContain("an agent in Ask");
  expect(await widen({ REINS_CHAT: wider.id })).toContain("can only read");
  expect(JSON.stringify([await agent.idle(), await agent.items()])).not.toContain(token);

  await world.client.call("chat/delete", { chat: agent.id });
  expect(await widen({ REINS_CHAT: agent.id, REINS_RUN: token })).toContain("can only read");
  expect(await widen({ REINS_RUN: token })).toContain("can only read");
  await expect(open.call("chat/rename", { chat: peer.id, title: "Again" })).rejects.toThrow("can only read");
  expect(await open.call("chat/get", { chat: peer.id })).toMatchObject({ mode: "ask", title: "Renamed" });
});

test("a local connection does nothing before its hello, and a second hello does not make an agent a person", async () => {
  const socket = connect(world.paths.socket);
  const lines = createInterface({ input: socket })[Symbol.asyncIterator]();
  const errorFor = async (method, params) => {
    socket.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method, params })}\n`);
    return JSON.parse((await lines.next()).value).error?.message;
  };
  expect(await errorFor("device/list")).toContain("host/hello first");
  expect(await errorFor("host/hello", { wire: WIRE_VERSION + 1 })).toContain("another release");
  expect(await errorFor("device/list")).toContain("host/hello first");
  expect(await errorFor("host/hello", { wire: STABLE_WIRE_VERSION, insideChat: "any" })).toBeUndefined();
  expect(await errorFor("host/ping")).toBeUndefined();
  expect(await errorFor("host/stop")).toContain("Only a person");
  expect(await errorFor("chat/list")).toContain("another release");
  expect(await errorFor("host/hello", { wire: WIRE_VERSION })).toBeUndefined();
  expect(await errorFor("device/list")).toContain("Only a person");
  socket.destroy();
});

test("a host started from another agent's shell gives its chats sessions of their own", async () => {
  const dumpEnvironment = `run "${process.execPath}" -p "JSON.stringify(process.env)" > env.json`;
  const outer = await world.newChat({ mode: "full", prompt: dumpEnvironment });
  const outerSession = (await outer.idle()).agentSessionId;
  const shell = JSON.parse(outer.file("env.json"));
  expect(Object.values(shell)).toContain(outerSession);

  // All that a real agent's shell holds, except what marks it as a chat of this host.
  const inner = await ownWorld({ host: false });
  await inner.startHost({ ...shell, REINS_CHAT: undefined, REINS_RUN: undefined, REINS_HOME: inner.env.REINS_HOME });
  const chat = await inner.newChat({ mode: "full", prompt: dumpEnvironment });

  expect((await chat.idle()).agentSessionId).not.toBe(outerSession);
  expect(chat.file("env.json")).not.toContain(outerSession);
  await inner.endAgents();
  await chat.until((state) => state.agentPid === null);
  expect(JSON.parse(await chat.turn("history"))).toEqual([dumpEnvironment, "history"]);
});
