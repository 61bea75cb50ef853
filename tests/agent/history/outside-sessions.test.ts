import { randomUUID } from "node:crypto";
import { appendFileSync, statSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { TestChat } from "../../support/chat.ts";
import { REINS } from "../../support/cli.ts";
import { chatFrom, contextOf, enforced, promised, promptsOf } from "../../support/history.ts";
import {
  continueOutside,
  outsideSession,
  terminalSession,
  transcriptPath,
  transcriptText,
} from "../../support/outside.ts";
import { busyMs } from "../../support/processes.ts";
import { Terminal } from "../../support/terminal.ts";
import { until } from "../../support/until.ts";
import { sharedWorld } from "../../support/world.ts";

const world = sharedWorld();

const saveDefault = (value) => world.client.call("config/set", { key: "agents.claude.mode", value });
const recordsOf = ({ id }) =>
  transcriptText(world, id)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const toLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

test("a session that skips permissions in the terminal UI is forked while it is open, and continued after", async () => {
  const { id, cwd, terminal } = await terminalSession(world, "--dangerously-skip-permissions");
  await terminal.submit("run touch first");
  await until(() => transcriptText(world, id).includes("done:"));
  expect((await world.reins("sessions", "--cwd", cwd, "--json")).json).toMatchObject([
    { id, cwd, agent: "claude", live: true },
  ]);
  expect(await world.reins("import", id)).toMatchObject({ code: 1, stderr: expect.stringContaining("--fork") });

  await saveDefault("full");
  const full = await chatFrom(world, "import", id, "--fork");
  expect(await full.items("tool")).toMatchObject([{ command: "touch first", status: "done" }]);
  expect(await enforced(full, "a")).toBe(promised("full"));
  const named = await chatFrom(world, "import", id, "--fork", "--mode", "plan");
  expect(await enforced(named, "b")).toBe(promised("plan"));

  await saveDefault("ask");
  const { json, stderr } = await world.reins("import", id.slice(0, 8), "--fork", "--json");
  expect(stderr).toContain(`reins mode ${json.id.slice(0, 8)} full`);
  const capped = new TestChat(world, json);
  expect(await enforced(capped, "c")).toBe(promised("ask"));
  expect((await capped.setMode("full")).offeredMode).toBeNull();
  expect(transcriptText(world, id)).not.toContain("run touch a");

  await terminal.submit("/exit");
  await terminal.exited;
  const continued = await chatFrom(world, "import", id, "--mode", "full");
  expect(await continued.state()).toMatchObject({ agentSessionId: id, mode: "full" });
  expect((await contextOf(continued))[0]).toBe("run touch first");
});

test("importing again adds only what is new, and so does the next prompt", async () => {
  const session = await outsideSession(world, "think hm ;; read hello-world.js");
  const chat = await chatFrom(world, "import", session.id);
  const rows = await chat.items("user", "thinking", "tool", "assistant");
  expect(rows.map(({ kind }) => kind)).toEqual(["user", "thinking", "tool", "assistant"]);
  await chat.turn("say inside");
  await world.reins("sleep", chat.id);

  await continueOutside(world, session, "say outside");
  expect((await chatFrom(world, "import", session.id)).id).toBe(chat.id);
  const once = await chat.items();
  await chatFrom(world, "import", session.id);
  expect(await chat.items()).toEqual(once);

  await continueOutside(world, session, "say unannounced");
  const prompts = ["think hm ;; read hello-world.js", "say inside", "say outside", "say unannounced"];
  expect(await contextOf(chat)).toEqual(prompts);
  expect(await promptsOf(chat)).toEqual([...prompts, "history"]);
  expect((await world.reins("sessions", "--cwd", session.cwd)).stdout).toContain(`(chat ${chat.id.slice(0, 8)})`);
});

test("a transcript with unknown records, a torn last line and no mode imports", async () => {
  const session = await outsideSession(world, "say one");
  const records = recordsOf(session).map(({ permissionMode, ...record }) => record);
  const torn = '{"type":"user","message":{"role":"user","content":"cut sho';
  writeFileSync(transcriptPath(world, session.id), toLines([{ type: "novel", message: 7 }, ...records]) + torn);

  await saveDefault("edits");
  for (const [flags, mode] of [
    [["--fork"], "edits"],
    [[], "ask"],
  ]) {
    const chat = await chatFrom(world, "import", session.id, ...flags);
    expect((await chat.state()).mode).toBe(mode);
    expect(await promptsOf(chat)).toEqual(["say one"]);
    expect(await contextOf(chat)).toEqual(["say one"]);
  }
});

test("a 100 MB transcript shows progress, and the host answers meanwhile", async () => {
  const session = await outsideSession(world, "say one");
  const path = transcriptPath(world, session.id);
  const records = recordsOf(session);
  const [user, reply] = ["user", "assistant"].map((type) => records.findLast((record) => record.type === type));
  const text = "A line of a long reply, much like the others.\n".repeat(1_000);
  let turns = 1;
  for (let parentUuid = reply.uuid; statSync(path).size < 100e6; turns++) {
    const prompt = { ...user, parentUuid, uuid: randomUUID(), message: { role: "user", content: `say ${turns}` } };
    const message = { ...reply.message, id: `msg_${turns}`, content: [{ type: "text", text }] };
    parentUuid = randomUUID();
    appendFileSync(path, toLines([prompt, { ...reply, parentUuid: prompt.uuid, uuid: parentUuid, message }]));
  }

  const now = () => busyMs(world.host.pid);
  const started = now();
  const terminal = new Terminal(process.execPath, [REINS, "import", session.id, "--fork"], {
    env: world.env,
    cwd: world.root,
  });
  let code: number | undefined;
  void terminal.exited.then((exitCode) => {
    code = exitCode;
  });
  let slowest = 0;
  await until(async () => {
    const asked = now();
    await world.client.call("host/ping", {});
    slowest = Math.max(slowest, now() - asked);
    return code !== undefined;
  });
  expect(code, terminal.text()).toBe(0);
  // Relative, and in the host's own working time, so that neither a busy machine nor a stalled disk fails it.
  expect(slowest).toBeLessThan((now() - started) / 5);
  expect(new Set(terminal.output.match(/Importing… \d+%/g)).size).toBeGreaterThan(10);
  const { json: hits } = await world.reins("search", `say ${turns - 1}`, "--json");
  expect(hits).toMatchObject([{ kind: "user" }]);
});
