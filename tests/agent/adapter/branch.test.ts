import { randomUUID } from "node:crypto";
import { appendFileSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { TranscriptGone } from "../../../src/agents/agent.ts";
import { historyRig } from "./history-rig.ts";

const marks = (context) => [...new Set(context.match(/mark-\w+/g))];

test("a branch holds what came before its prompt, across compaction and /clear", async () => {
  const { open, branch, context } = await historyRig();
  const chat = open();
  await chat.turn(
    "say mark-a",
    "say mark-b",
    "/compact",
    "say mark-c",
    "/model sonnet",
    "/clear",
    "say mark-d",
    "say mark-e",
  );
  await chat.run.end();
  const before = (text) => branch(chat.sessions(), chat.ids[text]);
  const SUMMARY = "continued from a previous conversation";

  expect(await before("say mark-a")).toBeNull();
  expect(await before("say mark-d")).toBeNull();
  expect(marks(await context(await before("say mark-b")))).toEqual(["mark-a"]);
  expect(marks(await context(await before("say mark-e")))).toEqual(["mark-d"]);

  const uncompacted = await context(await before("/compact"));
  expect(marks(uncompacted)).toEqual(["mark-a", "mark-b"]);
  expect(uncompacted).not.toMatch(new RegExp(`${SUMMARY}|local-command`));
  const compacted = await context(await before("say mark-c"));
  expect(compacted).toContain(SUMMARY);
  expect(compacted).not.toContain("mark-c");
  const uncleared = await context(await before("/clear"));
  expect(uncleared).toContain("mark-c");
  expect(uncleared).not.toContain("mark-d");

  // After a rewind to nothing, the session before `/clear` is not the one that it cleared.
  const fresh = open();
  await fresh.turn("/clear", "say mark-f");
  await fresh.run.end();
  expect(await branch([...fresh.sessions(), ...chat.sessions()], fresh.ids["/clear"])).toBeNull();
});

test("branches of branches pass over lost prompts, turns with no reply and a torn line", async () => {
  const { open, branch, context, fileOf, read } = await historyRig();
  const chat = open({ mode: "full" });
  await chat.turn("foreground say mark-a", "fail 400", "say mark-b ;; run echo mark-run");
  chat.send("hang");
  await expect.poll(() => readFileSync(fileOf(chat.sessions()[0]), "utf8")).toContain(`"uuid":"${chat.ids.hang}"`);
  const [source] = chat.sessions();
  const first = await branch([source], randomUUID(), chat.ids.hang);
  await chat.run.end();
  expect((await read(first)).items.map(({ text }) => text)).not.toContain("hang");
  expect((await read(first)).items.filter(({ parent }) => parent)).toMatchObject([{ text: "mark-a" }]);

  const fork = open({ sessionId: first });
  await fork.turn("say mark-c", "say mark-d");
  await fork.run.end();
  expect(fork.sessions()).toEqual([]);
  expect(readFileSync(fileOf(source), "utf8")).not.toContain("mark-c");
  appendFileSync(fileOf(first), '{"parentUuid":"torn');
  expect(marks(await context(await branch([first, source], randomUUID())))).toContain("mark-d");
  const second = await branch([first, source], fork.ids["say mark-d"]);
  expect(marks(await context(second))).toEqual(["mark-a", "mark-b", "mark-run", "mark-c"]);
  const third = await context(await branch([second, first, source], chat.ids["say mark-b ;; run echo mark-run"]));
  expect(marks(third)).toEqual(["mark-a"]);
  expect(third).toContain("fail 400");

  expect(await branch([null, source], randomUUID())).toBeNull();
  rmSync(fileOf(first));
  await expect(branch([first, source])).rejects.toThrow(TranscriptGone);
  await expect(read(first)).rejects.toThrow(TranscriptGone);
});

test("a branch has its own plan and to-do list, as they were at the cut, and counts only its own cost", async () => {
  const { open, branch, env } = await historyRig();
  const folder = join(env.CLAUDE_CONFIG_DIR, "plans");
  const plans = () =>
    readdirSync(folder)
      .map((name) => readFileSync(join(folder, name), "utf8"))
      .sort();
  const chat = open({ mode: "plan" });
  await chat.turn("say one", "todo a");
  await chat.answer(await chat.turn("plan First"), { type: "deny" });
  await chat.turn("finish 1 ;; todo b");
  await chat.answer(await chat.turn("plan Second"), { type: "deny" });
  await chat.run.end();

  const fork = open({ mode: "plan", sessionId: await branch(chat.sessions(), chat.ids["finish 1 ;; todo b"]) });
  expect(plans()).toEqual(["First", "Second"]);
  await fork.turn("say one", "todo c ;; tool TaskList {}");
  expect(fork.all("usage")[0].usage.costUsd).toBeCloseTo(chat.all("usage")[0].usage.costUsd, 6);
  expect(fork.all("todos").at(-1).todos).toEqual([
    { text: "a", status: "pending" },
    { text: "c", status: "pending" },
  ]);
  expect(await fork.turn("plan Third")).toMatchObject({ kind: "plan", plan: "Third" });
  expect(plans()).toEqual(["Second", "Third"]);

  const whole = open({ sessionId: await branch(chat.sessions()) });
  await whole.turn("tool TaskList {}");
  expect(whole.all("todos").at(-1).todos).toMatchObject([{ status: "done" }, { text: "b" }]);
});
