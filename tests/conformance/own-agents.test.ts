import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { beforeEach, expect, test } from "vitest";
import { controlledTime } from "../support/time-control.ts";
import { until } from "../support/until.ts";
import { sharedWorld } from "../support/world.ts";

const time = controlledTime();
const world = sharedWorld({ env: time.env });
const standIn = { command: process.execPath, args: [fileURLToPath(new URL("stand-in.mjs", import.meta.url))] };

const mute = { ...standIn, args: [...standIn.args, "mute"] };

function configure(more = {}) {
  const agents = {
    unmapped: { ...standIn, name: "Stand-in" },
    mapped: { ...standIn, modes: { ask: "careful", edits: "mistyped", full: { id: "wild", summary: "Anything" } } },
    tuned: { ...standIn, options: { terse: true }, chatOptions: ["tone"] },
    absent: { command: "no-such-agent" },
    gemini: { command: "no-such-gemini" },
  };
  writeFileSync(world.paths.config, JSON.stringify({ agents: { ...more, ...agents } }));
}

beforeEach(() => configure());

test("an agent with no mapping is never called narrower than Full access", async () => {
  await expect(world.newChat({ agent: "unmapped" })).rejects.toThrow("can't know what Stand-in does unasked");
  const chat = await world.newChat({ agent: "unmapped", mode: "full", prompt: "hello" });
  expect(JSON.parse(await chat.reply()).texts).toEqual(["hello"]);

  // It can't open a session again, so its next process is told what was said.
  await world.reins("sleep", chat.id);
  expect(JSON.parse(await chat.turn("again")).texts).toEqual([expect.stringContaining("User: hello"), "again"]);
});

test("a mapped mode is sent and checked, and one that nobody chose is put back", async () => {
  const chat = await world.newChat({ agent: "mapped", prompt: "hello" });
  expect(JSON.parse(await chat.reply()).mode).toBe("careful");
  for (const mode of ["wild", "odd"]) {
    await chat.turn(`switch ${mode}`);
    expect(JSON.parse(await chat.turn("which")).mode).toBe("careful");
  }
  await expect(chat.setMode("edits")).rejects.toThrow('no mode "mistyped"');
  expect((await chat.state()).mode).toBe("ask");
});

test("a chat's options change asleep or awake and are kept, and none that might widen is offered", async () => {
  const chat = await world.newChat({ agent: "tuned", mode: "full" });
  const inForce = async () => JSON.parse(await chat.turn("which")).options;
  const set = (option, value) => world.client.call("chat/configure", { chat: chat.id, option: { id: option, value } });
  const { stdout } = await world.reins("option", chat.id, "Tone", "WARM");
  expect(stdout).toBe("terse  on  Terse: off, on\ntone  warm  Tone: dry, warm\n");
  expect(await inForce()).toEqual([true, false, "warm"]);

  await set("terse", "off");
  expect(await inForce()).toEqual([false, false, "warm"]);
  await expect(set("approve-all", "on")).rejects.toThrow("Use one of: terse, tone.");
  await expect(set("tone", "loud")).rejects.toThrow("Use one of: dry, warm.");
  await world.client.call("chat/sleep", { chat: chat.id });
  expect(await inForce()).toEqual([false, false, "warm"]);
});

test("an agent that misbehaves fails its own chat only, with the end of its standard error", async () => {
  const endPeriod = time.holdTimers(101_000);
  configure({ mute: { ...mute, timeoutSeconds: 101 }, watched: { ...standIn, timeoutSeconds: 101 } });
  const bystander = await world.newChat({ agent: "mapped", prompt: "hello" });
  const { agentPid } = await bystander.idle();
  const chat = await world.newChat({ agent: "mapped" });
  const faults = { crash: "exited with code 3", rubbish: "not ACP (<html>", enormous: "limit of 32 MB" };
  for (const [prompt, message] of Object.entries(faults)) {
    await chat.send(prompt);
    expect((await chat.settled()).failure).toMatchObject({
      message: expect.stringContaining(message),
      detail: expect.stringContaining(`last words: ${prompt}`),
    });
  }

  const hasSaid = (chat, words) => until(async () => (await chat.items("assistant")).at(-1)?.text === words);
  async function stuckIn(prompt) {
    const stuck = await world.newChat({ agent: "watched", mode: "full", prompt: "hello" });
    await stuck.idle();
    await stuck.send(prompt);
    await hasSaid(stuck, prompt);
    return stuck;
  }
  const quiet = await stuckIn("hang");
  const frozen = await stuckIn("freeze");
  const unstarted = await world.newChat({ agent: "mute", mode: "full", prompt: "hello" });
  await until(() => unstarted.file("started") === "");
  endPeriod();
  expect((await unstarted.settled()).failure).toMatchObject({
    message: "mute did not start within 101 s.",
    detail: "starting up",
  });

  endPeriod();
  await hasSaid(quiet, "hang, pinged");
  expect((await frozen.state()).status).toBe("running");
  endPeriod();
  expect((await frozen.settled()).failure).toMatchObject({
    message: expect.stringContaining("stopped answering"),
    detail: expect.stringContaining("last words: freeze"),
  });

  // This one still replies, so it is only slow, until it ignores Stop.
  expect((await quiet.state()).status).toBe("running");
  await quiet.interrupt();
  await quiet.idle();
  expect(await quiet.turn("back")).toContain("back");
  await bystander.turn("still here");
  expect((await bystander.state()).agentPid).toBe(agentPid);
});

test("a missing agent gets its fix, and fails doctor only if the person added it", async () => {
  configure({ mute: { ...mute, timeoutSeconds: 0.5 } });
  const install = "npm install -g @google/gemini-cli";
  await expect(world.newChat({ agent: "gemini" })).rejects.toThrow(install);
  const listed = await world.client.call("agent/list", {});
  expect(listed.filter(({ missing }) => missing).map(({ id }) => id)).toEqual(["absent", "gemini"]);

  const { json: checks } = await world.reins("doctor", "--json");
  expect(checks.filter(({ ok }) => !ok).map(({ name }) => name)).toEqual(["mute", "absent"]);
  expect(checks.find(({ name }) => name === "Gemini CLI").fix).toContain(install);
  expect(JSON.stringify(await world.client.call("config/get", {}))).not.toContain("stand-in.mjs");
  await expect(world.client.call("config/set", { key: "agents.absent.command", value: "sh" })).rejects.toThrow(
    "Unknown",
  );
});
