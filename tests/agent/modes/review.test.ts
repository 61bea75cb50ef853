import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readLedger } from "../../../src/client/ledger.ts";
import { TestChat } from "../../support/chat.ts";
import { pairDevice } from "../../support/devices.ts";
import { outsideSession, saved } from "../../support/outside.ts";
import { until } from "../../support/until.ts";
import { sharedWorld } from "../../support/world.ts";
import { kill } from "../restarts/rig.ts";
import { reinsClaude } from "../terminal/rig.ts";

const world = sharedWorld();

const calls = async (chat) => (await readLedger(world.client, chat.id)).filter(({ kind }) => kind === "call");

async function expectToArrive(edited: string) {
  await until(() => world.modelCalls(edited).length);
  const folder = join(world.env.CLAUDE_CONFIG_DIR, "plans");
  expect(readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"))).toContainEqual(
    expect.stringContaining(edited),
  );
}

test("an edited plan reaches the model and the plan's file after the agent was lost, and is pinned", async () => {
  const chat = await world.newChat({ mode: "plan", prompt: "propose # Parked" });
  await saved(world, chat, (await chat.request()).id);
  await kill((await chat.state()).agentPid);
  await chat.until(({ agentPid }) => !agentPid);
  await expect(chat.allow({ plan: " " })).rejects.toThrow("The edited plan is empty");
  const input = "\uFEFF# Mine\r\n\r\nEdited while parked\r\n";
  expect(await world.reinsWith({ input }, "answer", chat.id, "--allow", "--plan", "-")).toMatchObject({ code: 0 });
  await chat.idle();
  await expectToArrive("Edited while parked");
  expect((await world.reins("plan", chat.id)).stdout).toBe("# Mine\n\nEdited while parked\n");

  expect((await world.client.call("chat/fork", { chat: chat.id })).approvedPlan.title).toBe("Mine");
  const [prompt] = await chat.items("user");
  expect((await world.client.call("chat/rewind", { chat: chat.id, item: prompt.id })).approvedPlan).toBeUndefined();
});

test("the ledger tells why each call ran, and a revoked rule asks again in the same turn", async () => {
  const phone = await pairDevice(world, { role: "approve" });
  const prompt =
    "run touch a ;; run touch a ;; foreground read hello-world.js >> run touch b ;; run touch a ;; run touch c";
  const chat = await world.newChat({ mode: "ask", prompt });
  const { id: request, rules } = await chat.request();
  await phone.call("chat/answer", { chat: chat.id, request, answer: { type: "allow", remember: true } });
  expect(await chat.request()).toMatchObject({ command: "touch b" });
  expect((await world.reins("rules", chat.id, "--revoke", "1", "--json")).json).toEqual([]);
  await chat.allow();
  expect(await chat.request()).toMatchObject({ command: "touch a" });
  await chat.setMode("full");
  await chat.deny("No");
  await chat.idle();
  const fork = await world.client.call("chat/fork", { chat: chat.id });
  await world.client.call("chat/rewind", { chat: chat.id, item: (await chat.items("user"))[0].id });

  const by = { kind: "device", deviceId: expect.any(String) };
  const shell = { kind: "shell" };
  const entries = (await world.reins("ledger", chat.id, "--json")).json;
  expect(entries).toMatchObject([
    { kind: "mode", mode: "ask" },
    { what: "touch a", basis: "person", by, answeredAt: expect.any(Number), mode: "ask", abandoned: true },
    { kind: "rule", what: rules[0], by },
    { what: "touch a", basis: "agent", why: "The agent decided by itself, in Ask for approval" },
    { tool: "Agent", basis: "agent" },
    { tool: "Read", basis: "agent", parent: expect.any(String) },
    { what: "touch b", basis: "person", by: shell, parent: expect.any(String) },
    { kind: "rule", what: rules[0], why: expect.stringContaining("Revoked") },
    { what: "touch a", status: "denied", basis: "person", mode: "ask", laterMode: "full" },
    { kind: "mode", mode: "full", by: shell },
    { what: "touch c", status: "done", basis: "agent", mode: "full" },
  ]);
  expect((await calls(fork)).map(({ why }) => why)).toEqual((await calls(chat)).map(({ why }) => why));
  expect((await world.reins("ledger", fork.id, "--json")).json.filter(({ kind }) => kind === "rule")).toEqual([]);
  const csv = (await world.reins("ledger", chat.id, "--format", "csv")).stdout;
  expect(csv.trimEnd().split("\n")).toHaveLength(entries.length + 1);
});

test("why an imported call ran is unknown", async () => {
  const session = await outsideSession(world, "read hello-world.js");
  const chat = new TestChat(world, await world.client.call("session/import", { session: session.id }));
  const [call] = await calls(chat);
  expect([call.tool, call.basis, call.mode]).toEqual(["Read", "unknown", undefined]);
});

test("a terminal takes an edited plan, and asks again once a rule is revoked", async () => {
  const { terminal, chat } = await reinsClaude(world, ["--permission-mode", "plan"]);
  await terminal.submit("propose # Theirs ;; run git init -q ;; run git init -q ;; ask ;; run git init -q");
  await chat.until(({ requests }) => requests.length);
  await chat.allow({ plan: "Edited for the terminal", mode: "ask" });
  await expectToArrive("Edited for the terminal");
  await chat.until(({ requests }) => requests[0]?.command);
  const { rules } = await chat.allow({ remember: true });
  await chat.until(({ requests }) => requests[0]?.kind === "question");
  await world.client.call("rule/revoke", { chat: chat.id, rule: rules[0] });
  await chat.answer({ type: "choose", choices: [["Red"]] });
  await chat.until(({ requests }) => requests[0]?.command);
  // The calls come from the transcript, which may be behind the request.
  const reasons = async () => (await calls(chat)).filter(({ tool }) => tool === "Bash").map(({ why }) => why);
  await expect
    .poll(reasons)
    .toEqual([
      expect.stringContaining("Allowed for this chat by"),
      "The agent decided by itself, in Ask for approval as the terminal last told",
      "It waits for an answer",
    ]);
});
