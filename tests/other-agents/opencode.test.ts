import { readdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { addSettings, opencode, worldWith } from "../conformance/subjects.ts";
import { conformance, lastSent } from "../conformance/suite.ts";

const world = worldWith(opencode);

conformance(world, opencode);

/** The TCP ports that this one process listens on. */
function portsOf(pid) {
  const held = readdirSync(`/proc/${pid}/fd`).map((fd) => {
    try {
      return readlinkSync(`/proc/${pid}/fd/${fd}`);
    } catch {
      return "closed since";
    }
  });
  const rows = readFileSync(`/proc/${pid}/net/tcp`, "utf8").split("\n");
  return rows
    .map((row) => row.trim().split(/\s+/))
    .filter((row) => row[3] === "0A" && held.includes(`socket:[${row[9]}]`))
    .map((row) => Number.parseInt(row[1].split(":")[1], 16));
}

test("it is told of child chats, and can start one", async () => {
  const chat = await world.newChat({ agent: "opencode", mode: "full" });
  expect(await chat.turn("run reins new --title Offspring")).toContain(`started by ${chat.id.slice(0, 8)}`);
  expect(lastSent(world, "Offspring")).toContain("reins wait");
});

test("its port wants a password, no subagent or command gets round Ask, and to-dos, cost and effort work", async () => {
  const command = { built: { template: "run touch x", agent: "build" } };
  addSettings(world, ".config/opencode/opencode.json", { command });
  const chat = await world.newChat({ agent: "opencode", mode: "ask", prompt: "todo tidy ;; subagent run touch x" });
  const { agentPid, todos, usage } = await chat.idle();
  expect(chat.file("x")).toBeUndefined();
  expect(todos).toEqual([{ text: "tidy", status: "pending" }]);
  expect(usage.costUsd).toBeGreaterThan(0);

  async function thinkingAfter(method, change) {
    await world.client.call(method, { chat: chat.id, ...change });
    const words = `with ${Object.values(change)}`;
    await chat.turn(`say ${words}`);
    const { thinking, output_config } = JSON.parse(lastSent(world, words));
    return output_config?.effort ?? thinking?.budget_tokens;
  }
  expect(await thinkingAfter("chat/configure", { effort: "max" })).toBeGreaterThan(30_000);
  expect(await thinkingAfter("chat/configure", { model: "anthropic/claude-opus-4-6" })).toBe("max");
  // The first model has no such effort.
  expect(await thinkingAfter("chat/configure", { effort: "medium" })).toBe("medium");
  expect(await thinkingAfter("chat/configure", { effort: null })).toBeUndefined();

  await chat.send("/built");
  expect((await chat.settled()).failure.message).toContain('as OpenCode\'s agent "build"');
  expect(chat.file("x")).toBeUndefined();

  if (process.platform !== "linux") return;
  const ports = portsOf(agentPid);
  expect(ports).not.toEqual([]);
  for (const port of ports) expect((await fetch(`http://127.0.0.1:${port}/session`)).status).toBe(401);
});

test("in Full access a subagent's request reaches a person, and the answer or Stop reaches the subagent", async () => {
  addSettings(world, ".config/opencode/opencode.json", { permission: { bash: "ask", edit: "ask" } });
  const outside = join(world.root, "outside.txt");
  writeFileSync(outside, "from outside");
  const chat = await world.newChat({
    agent: "opencode",
    mode: "full",
    prompt: `subagent read ${outside} >> write a.txt x`,
  });
  const read = await chat.request();
  expect(read).toMatchObject({ subagent: "Scripted", path: outside, reason: expect.stringContaining("outside") });
  await chat.allow();
  const { requests } = await chat.until(({ requests }) => requests.some(({ id }) => id !== read.id));
  expect(requests).toMatchObject([{ title: "Edit a.txt", diffs: [{ patch: expect.stringMatching(/^@@.*\n\+x/) }] }]);
  await chat.allow();
  await chat.idle();
  expect(chat.file("a.txt")).toMatch(/^x/);

  await chat.send("subagent run touch denied");
  expect(await chat.request()).toMatchObject({ command: "touch denied" });
  await chat.deny("leave it");
  expect(await chat.reply()).toContain("leave it");

  await chat.send("subagent run touch stopped");
  await chat.request();
  await chat.interrupt();
  expect((await chat.idle()).requests).toEqual([]);
  expect([chat.file("denied"), chat.file("stopped")]).toEqual([undefined, undefined]);
});
