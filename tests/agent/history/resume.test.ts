import { expect, onTestFinished, test } from "vitest";
import { writeFiles } from "../../../src/demo/repository.ts";
import { contextOf, cutPower, promptsOf } from "../../support/history.ts";
import { isAlive, killTree } from "../../support/processes.ts";
import { until } from "../../support/until.ts";
import { sharedWorld } from "../../support/world.ts";

const world = sharedWorld();

const setIdleMinutes = (value) => world.client.call("config/set", { key: "idleMinutes", value });
const asleep = (chat) => chat.until(({ agentPid }) => agentPid === null);

/** A turn that has had an effect, and then never ends. */
async function midTurn() {
  const chat = await world.newChat({ mode: "full", prompt: "run echo once >> log ;; hang" });
  await until(
    () => chat.items("tool"),
    ([tool]) => tool?.status === "done",
  );
  return chat;
}

test("a resumed chat has its history, model, effort and remembered rules", async () => {
  const chat = await world.newChat({ mode: "ask", model: "opus", effort: "low", prompt: "run git init -q kept" });
  await chat.allow({ remember: true });
  const { agentPid } = await chat.idle();
  const settings = ({ model, output_config }) => ({ model, effort: output_config?.effort });
  const before = settings(world.modelCalls("init -q kept")[0]);
  expect(before).toEqual({ model: expect.stringContaining("opus"), effort: "low" });

  expect((await world.reins("sleep", chat.id, "--json")).json.agentPid).toBeNull();
  expect(isAlive(agentPid)).toBe(false);
  expect(await contextOf(chat)).toEqual(["run git init -q kept"]);
  expect(await chat.turn("run git init -q kept")).toMatch(/^done/);
  expect(settings(world.modelCalls("init -q kept").at(-1))).toEqual(before);
  expect(await promptsOf(chat)).toHaveLength(3);
});

test("an idle chat sleeps, but not while background work runs", async () => {
  await setIdleMinutes("0.005");
  onTestFinished(() => setIdleMinutes(""));
  const busy = await world.newChat({ mode: "full", prompt: "spawn until test -e go; do sleep 0.1; done" });
  const { agentPid } = await busy.until(({ status, tasks }) => status === "idle" && tasks.length);

  const idle = await world.newChat({ prompt: "say one" });
  await idle.idle();
  await asleep(idle);
  expect((await busy.state()).agentPid).toBe(agentPid);
  expect(await world.reins("sleep", busy.id)).toMatchObject({ code: 1, stderr: expect.stringContaining("background") });

  await writeFiles(busy.cwd, { go: "" });
  await asleep(busy);
  expect(await contextOf(idle)).toEqual(["say one"]);
});

test("of many idle chats, the longest idle sleeps at once", async () => {
  const first = await world.newChat({ prompt: "say one" });
  await first.idle();
  const others = await Promise.all([1, 2, 3, 4].map(() => world.newChat({ prompt: "say two" })));
  await asleep(first);
  for (const chat of others) expect((await chat.idle()).agentPid).not.toBeNull();
});

test("a killed agent fails its turn, which only Retry sends again", async () => {
  const chat = await world.newChat({ mode: "full", prompt: "run echo once >> log; test -e go || sleep 600" });
  await until(() => chat.file("log"));
  killTree((await chat.state()).agentPid);
  expect(await world.reins("wait", chat.id)).toMatchObject({ code: 1, stderr: expect.stringContaining("reins retry") });
  expect(await chat.items("tool")).toMatchObject([{ status: "interrupted" }]);
  expect(chat.file("log")).toBe("once\n");

  await writeFiles(chat.cwd, { go: "" });
  await world.reins("retry", chat.id);
  await chat.idle();
  expect(chat.file("log")).toBe("once\nonce\n");
});

test("after the host is killed, the running prompt is not resent and queued ones are kept", async () => {
  const chat = await midTurn();
  await chat.send("run echo second >> log");
  await chat.send("run echo third >> log");
  await cutPower(world);
  await chat.idle();
  expect(chat.file("log")).toBe("once\nsecond\nthird\n");
  expect(await promptsOf(chat)).toHaveLength(3);
  expect(await chat.items("notice")).toContainEqual(expect.objectContaining({ topic: "error" }));
});

test("after /clear and after compaction, a restart has the later history and the mode", async () => {
  const chats = await Promise.all(
    ["/clear", "/compact"].map(async (command) => {
      const chat = await world.newChat({ mode: "edits" });
      for (const prompt of ["say early", command, "say late"]) await chat.turn(prompt);
      return chat;
    }),
  );
  await world.stopAndStartHost();
  for (const chat of chats) {
    const context = await contextOf(chat);
    expect(context.at(-1)).toBe("say late");
    expect(context).not.toContain("say early");
    expect((await chat.state()).mode).toBe("edits");
    expect((await promptsOf(chat)).filter((text) => text.startsWith("say"))).toEqual(["say early", "say late"]);
  }
});
