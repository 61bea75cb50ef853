import { expect, test } from "vitest";
import { chatFrom, contextOf, promptsOf } from "../../support/history.ts";
import { until } from "../../support/until.ts";
import { sharedWorld } from "../../support/world.ts";

const world = sharedWorld();

async function chatWith(...prompts) {
  const chat = await world.newChat({ mode: "edits" });
  for (const prompt of prompts) await chat.turn(prompt);
  return chat;
}

const idOf = async (chat, text) => (await chat.items()).find((item) => item.text === text).id;

async function expectHistory(chat, prompts) {
  expect(await promptsOf(chat), "the timeline").toEqual(prompts);
  expect(await contextOf(chat), "the model's context").toEqual(prompts);
}

async function hang(chat, prompt) {
  await chat.send(prompt);
  await until(() => world.modelCalls(prompt).length);
}

test("a fork keeps all up to the end of a turn, and leaves its source alone", async () => {
  const source = await chatWith("say one", "say two", "say three");
  const middle = await chatFrom(world, "fork", source.id, "--at", await idOf(source, "two"));
  expect((await middle.state()).forkedFrom).toEqual({ chat: source.id, title: "say one" });
  await expectHistory(middle, ["say one", "say two"]);

  const ofFork = await chatFrom(world, "fork", middle.id, "--at", await idOf(middle, "say one"), "--mode", "plan");
  await expectHistory(ofFork, ["say one"]);
  expect((await ofFork.state()).mode).toBe("plan");

  await expectHistory(await chatFrom(world, "fork", source.id), ["say one", "say two", "say three"]);
  await expectHistory(source, ["say one", "say two", "say three"]);
  expect((await world.reins("sessions", "--json")).json).toEqual([]);
});

test("a fork leaves out a turn that still runs, and remembered rules", async () => {
  const source = await world.newChat({ mode: "ask", prompt: "run git init -q nested" });
  await source.allow({ remember: true });
  await source.idle();
  await hang(source, "think running ;; hang");
  const fork = await chatFrom(world, "fork", source.id);
  await expectHistory(fork, ["run git init -q nested"]);
  await fork.send("run git init -q nested");
  expect((await fork.request()).kind).toBe("permission");
  expect((await source.state()).status).toBe("running");
});

test("rewind takes the id that show prints, and keeps the abandoned turns", async () => {
  const chat = await chatWith("say one", "say two", "say three");
  const [, id] = (await world.reins("show", chat.id)).stdout.match(/\[(\w+)\]\n> say two/);
  await chatFrom(world, "rewind", chat.id, id);
  await expectHistory(chat, ["say one"]);

  await chatFrom(world, "rewind", chat.id, await idOf(chat, "say one"), "say edited");
  expect(await chat.reply()).toBe("edited");
  await expectHistory(chat, ["say edited"]);

  expect((await world.reins("show", chat.id)).stdout).not.toContain("say three");
  expect((await world.reins("show", chat.id, "--abandoned")).stdout).toMatch(/┊ > say one.*┊ +┊ > say three/s);
});

test("rewind goes past a turn that had no reply, and stops a running one", async () => {
  const chat = await chatWith("say one");
  await hang(chat, "hang ;; say never");
  await chat.interrupt();
  await chat.turn("say two");
  await chatFrom(world, "rewind", chat.id, await idOf(chat, "say two"));
  await expectHistory(chat, ["say one", "hang ;; say never"]);

  await hang(chat, "hang ;; say nor this");
  await chatFrom(world, "rewind", chat.id, await idOf(chat, "hang ;; say never"));
  await expectHistory(chat, ["say one"]);
});

test("rewind says which background work it has ended", async () => {
  const chat = await chatWith("say one");
  await chat.send("background hang");
  const { tasks } = await chat.until(({ tasks }) => tasks.length);
  const said = `Going back ended background work: ${tasks[0].title}`;
  expect((await world.reins("rewind", chat.id, await idOf(chat, "say one"))).stderr).toContain(said);
  expect((await chat.items("notice")).at(-1).text).toBe(said);
});

test.each(["/clear", "/compact"])("fork and rewind reach back before %s", async (command) => {
  const chat = await chatWith("say one", "say two", command, "say three", "say four");
  await chatFrom(world, "rewind", chat.id, await idOf(chat, "say four"));
  const context = await contextOf(chat);
  expect(context.at(-1)).toBe("say three");
  expect(context).not.toContain("say one");

  await expectHistory(await chatFrom(world, "fork", chat.id, "--at", await idOf(chat, "two")), ["say one", "say two"]);
  await chatFrom(world, "rewind", chat.id, await idOf(chat, "say two"));
  await expectHistory(chat, ["say one"]);
});

test("what is not a prompt can't be rewound to", async () => {
  const chat = await chatWith("say one");
  const reply = await world.reins("rewind", chat.id, await idOf(chat, "one"));
  expect(reply).toMatchObject({ code: 2, stderr: expect.stringContaining("not a prompt") });
  expect(await world.reins("rewind", chat.id, "nope")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no item"),
  });
  expect(await promptsOf(chat)).toEqual(["say one"]);
});
