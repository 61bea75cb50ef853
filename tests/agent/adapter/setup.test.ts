import { randomUUID } from "node:crypto";
import { expect, onTestFinished, test, vi } from "vitest";
import { rig } from "./rig.ts";

const DONE = { type: "done" };

test("text, a call and more text keep their order, and the request follows the text before it", async () => {
  const { launch, has } = await rig();
  const chat = launch();
  expect(await chat.next("ready")).toEqual({ type: "ready", mode: "ask", pid: expect.any(Number) });
  const request = await chat.turn("think hm ;; say first ;; run touch x ;; say last");
  expect(request).toMatchObject({ kind: "permission", command: "touch x" });
  expect(chat.items().map(({ text }) => text)).toEqual(["hm", "first", "Run touch x"]);
  expect(has("x")).toBe(false);

  expect(await chat.answer(request, { type: "allow" })).toEqual(DONE);
  expect(has("x")).toBe(true);
  expect(chat.items()).toMatchObject([{ kind: "assistant" }, {}, { id: request.id, status: "done" }, { text: "last" }]);
  expect(chat.items().filter((item) => item.streaming)).toEqual([]);
  expect(chat.all("text").map(({ text }) => text)).toEqual(["hm", "first", "last"]);
  expect(chat.all("session")).toHaveLength(1);
});

test("an approved plan continues in the chosen mode", async () => {
  const { launch, has } = await rig();
  const chat = launch({ mode: "plan" });
  const request = await chat.turn("plan Do it");
  expect(request).toMatchObject({ kind: "plan", plan: "Do it" });
  await chat.run.answer(request.id, { type: "allow", mode: "edits" });
  expect(chat.all("mode").at(-1).mode).toBe("edits");
  expect(await chat.pause()).toEqual(DONE);
  expect(has("plan-done.txt")).toBe(true);
  await chat.run.setMode("full");
});

test("resuming a missing transcript says so", async () => {
  const chat = (await rig()).launch({ sessionId: randomUUID() });
  expect((await chat.next("exited")).failure.cause).toBe("transcript");
});

test("details name the models, and call none", async () => {
  const { agent, model } = await rig();
  const { models, problem } = await agent.details();
  expect(problem).toBeNull();
  expect(models[0]).toMatchObject({
    id: "default",
    efforts: expect.arrayContaining(["low"]),
    aliases: [expect.any(String)],
  });
  expect(model.requests.filter(({ path }) => path === "/v1/messages")).toEqual([]);
});

test("the allow rules that are listed for a folder apply once Reins trusts it, but not in Plan", async () => {
  const { launch, write, agent, cwd } = await rig();
  write(".claude/settings.json", { permissions: { allow: ["Bash(touch:*)"] } });
  write("../.claude/settings.json", { permissions: { allow: ["Bash(mkdir:*)"] } });
  write("../.claude/settings.local.json", { permissions: { allow: ["Bash(cp:*)"] } });
  write("../.git/HEAD", "");
  expect((await agent.inspectFolder(cwd)).allowRules.folder).toEqual(["Bash(touch:*)", "Bash(cp:*)"]);
  const asks = { kind: "permission" };
  const chat = launch();
  expect(await chat.turn("run touch x")).toEqual(DONE);
  expect(await chat.turn("run cp x copy")).toEqual(DONE);
  expect(await chat.turn("run mkdir y")).toMatchObject(asks);
  expect(await launch({ trusted: false }).turn("run touch z")).toMatchObject(asks);
  expect(await launch({ mode: "plan" }).turn("run touch z")).toMatchObject(asks);
});

test("Full access starts with no warning", async () => {
  const warn = vi.spyOn(process, "emitWarning");
  onTestFinished(() => warn.mockRestore());
  await (await rig()).launch({ mode: "full" }).next("ready");
  expect(warn).not.toHaveBeenCalled();
});
