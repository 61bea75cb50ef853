import { execFileSync } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { prepareDemo } from "../../../src/demo/demo.ts";
import { FIXED_CODE, SAMPLE_FILES, SOURCE_PATH } from "../../../src/demo/sample.ts";
import { story } from "../../../src/demo/story.ts";
import { checkout } from "../../support/checkout.ts";
import { sharedWorld } from "../../support/world.ts";

const world = sharedWorld({ model: { script: story } });

async function demoChat(mode) {
  return world.newChat({ mode, cwd: await world.repository(SAMPLE_FILES), prompt: "Anything at all" });
}

test("the story walks through a plan, an edit and a command, and then knows that it is done", async () => {
  const chat = await demoChat("ask");
  for (const card of [{ kind: "plan" }, { tool: "Edit" }, { command: "node --test" }]) {
    expect(await chat.request()).toMatchObject(card);
    await chat.allow();
  }

  expect(await chat.reply()).toMatch(/The tests pass.*script/s);
  expect(chat.file(SOURCE_PATH)).toContain(FIXED_CODE);
  expect((await chat.state()).todos).toMatchObject([{ status: "done" }, { status: "done" }]);
  expect((await chat.items("tool")).filter((item) => item.status !== "done")).toEqual([]);

  await chat.send("Once more");
  expect((await chat.request()).command).toBe("node --test");
});

test("the sample's fix goes on to a merge that its own check has passed", async () => {
  const { env, demo, close } = await prepareDemo();
  onTestFinished(close);
  // This test's host does not have the demo's home, so the repository is given the identity from there.
  const git = (...args) => execFileSync("git", args, { cwd: demo.cwd, env, encoding: "utf8" }).trim();
  for (const name of ["user.name", "user.email"]) git("config", name, git("config", name));
  const chat = await world.newChat({ ...demo, mode: "edits", worktree: true });
  await world.client.call("commands/accept", { path: demo.cwd, seen: { check: "node --test" } });
  await chat.allow({ mode: "edits" });
  await chat.allow();
  expect(await chat.reply()).toContain("**Merge** follows");

  expect(await world.reins("commit", chat.id, "--all", "-m", "Share out the cent")).toMatchObject({ code: 0 });
  expect(await world.reins("merge", chat.id)).toMatchObject({ code: 0, stderr: "" });
  expect(await world.client.call("merge/queue", {})).toMatchObject([{ state: "landed", checked: true }]);
  expect(checkout(demo.cwd).read(SOURCE_PATH)).toContain(FIXED_CODE);
});

test("a rejected plan is revised, and the summary owns up to a denied command", async () => {
  const chat = await demoChat("plan");
  await chat.deny("Show me what changed");
  expect((await chat.request()).plan).toContain("git diff");
  await chat.allow({ mode: "edits" });
  await chat.deny("Not now");

  expect(await chat.reply()).toContain("The tests were not run");
  expect((await chat.items("tool")).at(-1).output).toContain(SOURCE_PATH);
});

test("the summary owns up to a denied edit", async () => {
  const chat = await demoChat("plan");
  await chat.allow();
  await chat.deny("Leave it");

  expect(await chat.reply()).toContain("The edit was not made");
  expect(chat.file(SOURCE_PATH)).toBe(SAMPLE_FILES[SOURCE_PATH]);
});
