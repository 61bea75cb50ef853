import { setTimeout as pause } from "node:timers/promises";
import { expect, test } from "vitest";
import { dialLocal } from "../../../src/client/local.ts";
import { writeFiles } from "../../../src/demo/repository.ts";
import { isAlive, processTree } from "../../support/processes.ts";
import { until } from "../../support/until.ts";
import { sharedWorld } from "../../support/world.ts";

const world = sharedWorld();

const TICK_MS = 100;

/** Keeps a turn busy until the test makes the file `go`. */
const GATE = "run touch waiting; until [ -e go ]; do sleep 0.05; done";

async function busyChat() {
  const chat = await world.newChat({ mode: "full", prompt: GATE });
  await until(() => chat.file("waiting") !== undefined);
  return chat;
}

const promptsReceived = async (chat) => JSON.parse(await chat.turn("history")).slice(0, -1);

test("a send that is repeated because its acknowledgement was lost reaches the model once", async () => {
  const chat = await world.newChat();
  const first = await chat.send("say once", { key: "repeated" });
  expect((await chat.send("say once", { key: "repeated" })).promptId).toBe(first.promptId);
  await chat.idle();

  await world.stopAndStartHost();
  expect((await world.reins("send", chat.id, "say once", "--id", "repeated")).code).toBe(0);

  expect(await promptsReceived(chat)).toEqual(["say once"]);
});

test("three queued prompts run in order with no client connected", async () => {
  const chat = await busyChat();
  const prompts = [1, 2, 3].map((number) => `run echo ${number} >> log`);
  for (const prompt of prompts) await chat.send(prompt);
  expect((await chat.state()).queue.map(({ text }) => text)).toEqual(prompts);

  world.client.close();
  await writeFiles(chat.cwd, { go: "" });
  await until(() => chat.file("log")?.includes("3"));
  world.client = await world.connect();

  expect(chat.file("log")).toBe("1\n2\n3\n");
  expect(await promptsReceived(chat)).toEqual([GATE, ...prompts]);
});

test("a steered message joins the running turn", async () => {
  const chat = await busyChat();
  await chat.send("say steered", { steer: true });
  await writeFiles(chat.cwd, { go: "" });

  await until(
    () => chat.items("assistant"),
    (items) => items.some(({ text }) => text === "steered"),
  );
  expect(await promptsReceived(chat)).toEqual([GATE, "say steered"]);
});

test("a client that reconnects in the middle of a stream gets each piece once, in order", async () => {
  const chat = await world.newChat();
  const wires = [];
  const dial = async () => {
    wires.push(await dialLocal(world.paths));
    return wires.at(-1);
  };
  const client = await world.connect({ dial, reconnect: true });
  const { view } = client.openChat(chat.id);
  const numbers = () => {
    const text = view.get()?.items.find((item) => item.kind === "assistant")?.text ?? "";
    return Array.from(text.matchAll(/\[(\d+)@/g), ([, number]) => Number(number));
  };
  const everSeen = [];
  view.subscribe(() => everSeen.push(numbers()));

  await chat.send("stream 100 20 ;; hang");
  await until(() => numbers().length > 0);
  wires[0].close();
  await until(() => wires.length > 1 && numbers().length >= 100);

  for (const seen of everSeen) expect(seen).toEqual([...seen.keys()]);
  expect(numbers()).toHaveLength(100);
});

test("text, a tool call and more text keep their order, live and after a reload", async () => {
  const chat = await world.newChat();
  const { view } = world.client.openChat(chat.id);
  await until(view.get);
  await chat.turn("think hmm ;; say before ;; read hello-world.js ;; say after");
  const live = await until(view.get, (seen) => seen.chat.status === "idle");

  expect(live.items.filter((item) => item.kind !== "notice")).toMatchObject([
    { kind: "user" },
    { kind: "assistant", text: "hmm" },
    { kind: "assistant", text: "before" },
    { kind: "tool", status: "done" },
    { kind: "assistant", text: "after" },
  ]);
  const reloaded = await until((await world.connect()).openChat(chat.id).view.get);
  expect(reloaded.items).toEqual(live.items);
});

test("Stop ends an agent that ignores it, with its command, and the next prompt works", async () => {
  const chat = await busyChat();
  const { agentPid } = await chat.state();
  const tree = processTree(agentPid);
  process.kill(agentPid, "SIGSTOP");

  // Counted in ticks that the host answers, so that a machine that stands still is not taken for a slow Stop.
  let stopped = false;
  const stopping = chat.interrupt().finally(() => (stopped = true));
  let waitedMs = 0;
  for (; !stopped; waitedMs += TICK_MS) await Promise.all([pause(TICK_MS), world.client.call("host/ping", {})]);
  expect((await stopping).status).toBe("idle");
  expect(waitedMs).toBeLessThan(5_000);

  expect(await chat.turn("say next")).toBe("next");
  await until(() => !tree.some(isAlive));
});

test("a stopped turn's late result does not end the turn sent right after it", async () => {
  const chat = await world.newChat({ mode: "full", prompt: "say stalling ;; hang" });
  await until(async () => (await chat.items("assistant")).length);
  const { agentPid } = await chat.state();

  await Promise.all([chat.interrupt(), chat.send(`${GATE} ;; say finished`)]);

  await until(() => chat.file("waiting") !== undefined);
  expect(await chat.state()).toMatchObject({ status: "running", agentPid });
  await writeFiles(chat.cwd, { go: "" });
  expect(await chat.reply()).toBe("finished");
});

test("the queue outlives the host", async () => {
  const chat = await busyChat();
  const tree = processTree((await chat.state()).agentPid);
  await chat.send("say queued");

  await world.stopAndStartHost();

  await until(() => !tree.some(isAlive));
  await until(() => world.modelCalls("say queued").length);
  expect(await chat.reply()).toBe("queued");
  expect(await chat.items("user")).toMatchObject([{ text: GATE }, { text: "say queued" }]);
});
