import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connectAsAgent } from "../../support/agent-token.ts";
import { saved, transcriptText } from "../../support/outside.ts";
import { until } from "../../support/until.ts";
import { sharedWorld } from "../../support/world.ts";
import { crashHost } from "../restarts/rig.ts";

const world = sharedWorld();

const held = (file) => `until [ -e ${file} ]; do sleep 0.05; done`;
const release = (chat, file) => writeFileSync(join(chat.cwd, file), "");
const texts = async (chat, kind) => (await chat.items(kind)).map(({ text }) => text);

test("progress notes are prose, also a subagent's, and a broken stream's text goes", async () => {
  const prompt = "say Looking ;; foreground say Inside >> run ls ;; break Lost wor ;; say Whole";
  const chat = await world.newChat({ mode: "full", prompt });
  expect(await chat.reply()).toBe("Whole");
  expect(JSON.stringify(world.modelCalls("Looking").at(-1))).toContain('"thinking":"Looking"');
  expect(await chat.items("thinking")).toEqual([]);
  expect(await texts(chat, "assistant")).toEqual(["Looking", "Inside", expect.stringMatching(/^done/), "", "Whole"]);
  expect((await world.reins("show", chat.id)).stdout).not.toMatch(/^Lost wor/m);
});

test("a subagent keeps its chat running until the agent has acted on its report, and a server does not", async () => {
  const prompt = `spawn ${held("never")} ;; subagent spawn ${held("never")} >> run ${held("go")} ;; say started`;
  const chat = await world.newChat({ mode: "full", prompt });
  expect(await chat.until((state) => state.onlySubagents)).toMatchObject({ status: "running" });
  const waiting = world.reins("wait", chat.id, "--json");
  const client = await world.connect();
  const statuses = [];
  client.openChat(chat.id, (event) => event.chat && statuses.push(event.chat.status));
  await until(() => statuses.length);

  release(chat, "go");
  expect((await waiting).code).toBe(0);
  await until(() => statuses.includes("idle"));
  expect(statuses.slice(statuses.indexOf("idle"))).not.toContain("running");
  expect((await chat.items()).slice(-2)).toMatchObject([
    { text: "The agent went on because a subagent finished: Scripted subagent" },
    { kind: "assistant" },
  ]);
  expect((await chat.state()).tasks).toContainEqual(expect.objectContaining({ kind: "command" }));
});

test("a subagent outlives the host's crash and a fork, and the chat fails if it dies with its agent", async () => {
  const chat = await world.newChat({ mode: "full", prompt: `subagent run ${held("never")} ;; say started` });
  await chat.until((state) => state.onlySubagents);
  await crashHost(world);
  expect(await world.client.call("chat/fork", { chat: chat.id })).toMatchObject({ status: "idle", tasks: [] });
  const { agentPid, status } = await chat.until((state) => state.agentPid);
  expect(status).toBe("running");

  process.kill(agentPid, "SIGKILL");
  expect(await world.reins("wait", chat.id, "--json")).toMatchObject({ code: 1, json: { status: "failed" } });
  expect(await chat.turn("say next")).toBe("next");
});

test("Stop ends its turn's subagents and spares earlier ones, which the next Stop ends", async () => {
  const chat = await world.newChat({ prompt: "subagent run touch early >> hang ;; say started" });
  const asked = await chat.request();
  await until(
    () => texts(chat, "assistant"),
    (said) => said.includes("started"),
  );
  const [earlier] = (await chat.state()).tasks;
  await chat.send("subagent hang ;; hang");
  await chat.until((state) => state.tasks.length === 2);

  await chat.interrupt();
  const stopped = await chat.until((state) => state.tasks.length === 1);
  expect(stopped).toMatchObject({ tasks: [earlier], requests: [{ id: asked.id }] });
  await chat.allow();
  await until(() => chat.file("early") === "");
  await chat.until((state) => state.onlySubagents);

  await chat.interrupt();
  expect(await chat.idle()).toMatchObject({ tasks: [] });
  expect((await texts(chat, "notice")).slice(1)).toEqual(["Stopped", "Stopped"]);
  const subagents = (await chat.items("tool")).filter(({ category }) => category === "subagent");
  expect(subagents).toMatchObject([{ status: "interrupted" }, { status: "interrupted" }]);
});

test("a long command shows its output, goes to the background, and fails there with its exit code", async () => {
  const command = `seq 5000; ${held("go")}; echo broken >&2; exit 3`;
  const chat = await world.newChat({ mode: "full", prompt: `run ${command} ;; say moved on` });
  const [{ id: item }] = await until(
    () => chat.items("tool"),
    (rows) => rows.length,
  );
  const read = () => world.client.call("task/output", { chat: chat.id, item });
  const { output } = await until(read, (live) => live.canBackground);
  expect(output).toEqual({ text: expect.stringMatching(/4999\n5000\n$/), truncated: true });
  expect(output.text.length).toBeLessThanOrEqual(8_192);

  expect((await world.reins("tasks", chat.id)).stdout).toContain(`${item}  foreground command`);
  expect((await world.reins("tasks", chat.id, "--background", item)).code).toBe(0);
  expect(await chat.reply()).toBe("moved on");
  expect(await chat.items("tool")).toMatchObject([{ status: "running", background: true }]);
  await expect(world.client.call("task/background", { chat: chat.id, item })).rejects.toThrow(
    "not running in the fore",
  );
  await crashHost(world);
  await until(read, (live) => live.output);
  expect((await world.reins("tasks", chat.id, "--output", item)).stdout).toMatch(/5000\n$/);

  release(chat, "go");
  const [row] = await until(
    () => chat.items("tool"),
    ([{ output }]) => output,
  );
  expect(row).toMatchObject({ status: "failed", exitCode: 3, output: expect.stringMatching(/5000\nbroken$/) });
  await until(
    () => texts(chat, "notice"),
    (said) => said.at(-1).includes("because a background command failed: seq"),
  );
  expect(await read()).toEqual({ output: null, canBackground: false });
});

test("a background command that fails at once shows that too", async () => {
  const chat = await world.newChat({ mode: "full", prompt: "spawn echo no; exit 7 ;; say started" });
  const [row] = await until(
    () => chat.items("tool"),
    (rows) => rows[0]?.output,
  );
  expect(row).toMatchObject({ status: "failed", exitCode: 7, output: "no" });
});

test("only a person's prompt claims a human origin", async () => {
  const chat = await world.newChat({ prompt: "say typed" });
  const { agentSessionId } = await chat.idle();
  await (await connectAsAgent(world, chat)).call("chat/send", { chat: chat.id, prompt: "say relayed" });
  expect(await chat.reply()).toBe("relayed");

  const transcript = await until(
    () => transcriptText(world, agentSessionId),
    (text) => text.includes('"text":"relayed"'),
  );
  const records = transcript
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
  const origins = records.filter(({ type }) => type === "user").map(({ origin }) => origin?.kind);
  expect(origins).toEqual(["human", undefined]);
});

test("an answer that outlived its agent applies to the same command under a new description", async () => {
  const chat = await world.newChat({ prompt: "run touch once" });
  await saved(world, chat, (await chat.request()).id);
  process.kill((await chat.state()).agentPid, "SIGKILL");
  await chat.until((state) => state.agentPid === null);
  await chat.allow();
  await chat.idle();
  expect(chat.file("once")).toBe("");
  expect(JSON.stringify(world.modelCalls("run touch once").at(-1))).toContain("Scripted command, take 2");
});
