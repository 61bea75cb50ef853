import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { historyRig } from "./history-rig.ts";

/** What the host would add to a timeline that holds these ids. */
function added(all, known) {
  return all.slice(all.findLastIndex(({ id }) => known.has(id)) + 1);
}

test("a transcript reads as the rows that it was live", async () => {
  const { open, read, write } = await historyRig();
  const chat = open({ mode: "full" });
  const prompts = [
    "think hm ;; say a ;; write f one ;; edit f one two ;; run cat f",
    "foreground run ls >> say report",
    "/model haiku",
  ];
  await chat.turn(...prompts);
  // Held, as a subagent that ends within its turn starts no other.
  chat.send("background run until [ -e go ]; do sleep 0.05; done");
  await chat.next("turnEnded");
  write("go", "");
  await chat.next("turnEnded");
  await chat.run.end();

  const { items } = await read(chat.sessions()[0]);
  const sent = Object.entries(chat.ids).map(([text, id]) => ({ id, text }));
  expect(items.filter(({ kind }) => kind === "user")).toMatchObject(sent);
  const byId = (rows) => Object.fromEntries(rows.map(({ at, ...row }) => [row.id, row]));
  expect(byId(items.filter(({ kind }) => kind !== "user"))).toEqual(byId(chat.items()));
});

test("plans, questions and compaction are readable", async () => {
  const { open, read, agent, cwd } = await historyRig();
  const chat = open({ mode: "plan" });
  await chat.answer(await chat.turn("plan Paint it"), { type: "deny" });
  const question = {
    question: "Colour?",
    header: "Colour",
    multiSelect: false,
    options: ["Red", "Blue"].map((label) => ({ label, description: label })),
  };
  await chat.run.setMode("edits");
  await chat.answer(await chat.turn(`tool AskUserQuestion ${JSON.stringify({ questions: [question] })}`), {
    type: "choose",
    choices: [["Blue"]],
  });
  await chat.turn("/compact");
  await chat.run.end();

  const [id] = chat.sessions();
  const { items } = await read(id);
  expect(items.find(({ tool }) => tool === "ExitPlanMode")).toMatchObject({ status: "denied", output: "Paint it" });
  expect(items.find(({ tool }) => tool === "AskUserQuestion").output).toBe("Colour?\n- Red\n- Blue\n\nAnswer: Blue");
  expect(items.slice(-2)).toMatchObject([{ text: "/compact" }, { topic: "compaction" }]);
  expect(await agent.sessions.recordedMode({ id, cwd })).toBe("edits");
  expect(await agent.sessions.list(cwd)).toMatchObject([{ id, cwd, title: "plan Paint it" }]);
});

test("however a turn of Reins' own ends, reading adds nothing to its timeline", async () => {
  const { open, read, fileOf, agent } = await historyRig();
  const known = new Set();
  let chat = open();
  let id = null;
  let cursor = null;
  async function check(name, play) {
    await play();
    id = chat.sessions()[0] ?? id;
    expect(agent.sessions.isLive(id)).toBe(false);
    await chat.run.end();
    for (const row of [...Object.values(chat.ids), ...chat.items().map((item) => item.id)]) known.add(row);
    expect(added((await read(id)).all, known), name).toEqual([]);
    const since = await read(id, chat.sessions().length ? null : cursor);
    expect(added(since.all, known), name).toEqual([]);
    cursor = since.cursor;
    expect((await read(id, cursor)).all).toEqual([]);
    chat = open({ sessionId: id });
  }
  const stop = () => {
    chat.run.interrupt();
    return chat.pause();
  };
  const recorded = (text) => expect.poll(() => readFileSync(fileOf(id), "utf8")).toContain(text);

  await check("steered", async () => {
    const request = await chat.turn("run touch x");
    chat.send("hang", "steer");
    await chat.run.answer(request.id, { type: "allow" });
    id = (await chat.next("session")).id;
    await recorded("queued_command");
    await stop();
  });
  expect((await read(id)).items.at(-1)).toMatchObject({ text: "hang", steered: true });
  await check("stopped", async () => {
    chat.send("stream 10000 20");
    await chat.next("text");
    await stop();
  });
  await check("failed", () => chat.turn("fail 400"));
  await check("killed", async () => {
    const request = await chat.turn("run touch y");
    await recorded(`"id":"${request.id}"`);
    process.kill((await chat.next("ready")).pid, "SIGKILL");
    await chat.next("exited");
  });
  expect((await read(id)).items.at(-1)).toMatchObject({ command: "touch y", status: "interrupted" });
  await check("resumed with no prompt", () => chat.next("ready"));
  await check("a local command", () => chat.turn("/cost"));
  await check("stopped in a subagent", () => chat.turn("foreground say hm ;; run touch z").then(stop));
  await check("woken", async () => {
    chat.send("background run touch w");
    await chat.next("turnEnded");
    await chat.run.answer((await chat.next("request")).request.id, { type: "allow" });
    await chat.next("turnEnded");
  });
  await check("background work cut off", async () => {
    chat.send("background hang");
    await chat.next("turnEnded");
  });
  await check("compacted", () => chat.turn("/compact"));
  await check("cleared", () => chat.turn("/clear"));
  await check("nothing to compact", () => chat.turn("/compact"));

  await chat.turn("say outside");
  await chat.run.end();
  expect(added((await read(id, cursor)).all, known).map(({ text }) => text)).toEqual(["say outside", "outside"]);
});

test("a compaction that the agent began by itself is not taken for new, even as the last row", async () => {
  const { open, read, fileOf } = await historyRig({ env: { CLAUDE_AUTOCOMPACT_PCT_OVERRIDE: "0.001" } });
  const chat = open();
  await chat.turn("say a", "say b");
  const [id] = chat.sessions();
  chat.send("hang");
  await expect.poll(() => readFileSync(fileOf(id), "utf8")).toContain("compact_boundary");
  await chat.run.end();

  const { all, items } = await read(id);
  expect(items.slice(-2)).toMatchObject([{ text: "hang" }, { topic: "compaction" }]);
  expect(added(all, new Set(Object.values(chat.ids)))).toEqual([]);
});
