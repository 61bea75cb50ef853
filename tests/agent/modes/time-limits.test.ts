import { expect, test } from "vitest";
import { readLedger } from "../../../src/client/ledger.ts";
import { writeFiles } from "../../../src/demo/repository.ts";
import { connectAsAgent } from "../../support/agent-token.ts";
import { saved, transcriptText } from "../../support/outside.ts";
import { controlledTime } from "../../support/time-control.ts";
import { until } from "../../support/until.ts";
import { sharedWorld } from "../../support/world.ts";
import { began, crashHost, gone, kill, release, WAIT } from "../restarts/rig.ts";
import { desk, drivenChat, reinsClaude, returned, trustedFolder, typeTurn } from "../terminal/rig.ts";

const time = controlledTime();
const world = sharedWorld({ env: time.env });

const limit = (chat, seconds) => world.client.call("chat/setMode", { chat: chat.id, mode: "full", seconds });

test("access runs out in the middle of a turn, and the chats that came of it have its deadline", async () => {
  const chat = await world.newChat({ mode: "ask" });
  expect(await world.reins("mode", chat.id, "full", "--for", "30")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("30m"),
  });
  expect((await world.reins("mode", chat.id, "full", "--for", "30m")).stdout).toMatch(
    /Full access · for another (30|29) minutes.*, then Ask/,
  );
  await chat.send(`${WAIT} ;; run touch late`);
  await began(chat);

  const shell = await connectAsAgent(world, chat);
  const lasting = await world.newChat({ mode: "full", cwd: chat.cwd });
  await expect(shell.call("chat/send", { chat: lasting.id, prompt: "say hi" })).rejects.toThrow(/time limit/);
  const { timeLimits } = await chat.state();
  const offspring = await Promise.all([
    shell.call("chat/create", { cwd: chat.cwd, mode: "full" }),
    world.client.call("chat/create", { like: chat.id }),
    world.client.call("chat/fork", { chat: chat.id }),
  ]);
  for (const each of offspring) expect(each).toMatchObject({ mode: "full", timeLimits });

  // The fork sleeps, and only the list is watched, so nothing but the host's alarm can narrow it.
  await Promise.all([limit(chat, 600), limit(offspring[2], 600)]);
  time.advance(600);
  await until(
    async () => (await world.client.call("chat/list", {})).find(({ id }) => id === offspring[2].id).mode === "ask",
  );
  await chat.until(({ mode }) => mode === "ask");
  // The agent takes changes in order, so it has the mode once it has confirmed this one.
  await world.client.call("chat/configure", { chat: chat.id, effort: null });
  await release(chat);
  expect(await chat.request()).toMatchObject({ command: "touch late" });
  expect(chat.file("late")).toBeUndefined();
});

test("with the host down, the keeper ends the agent whose time is up, and no other", async () => {
  const [timed, lifted] = [await world.newChat({ mode: "ask" }), await world.newChat({ mode: "ask" })];
  const asleep = await world.newChat({ mode: "ask", cwd: timed.cwd });
  for (const chat of [timed, lifted]) {
    await limit(chat, 3_600);
    await chat.send(`${WAIT} ;; run touch unseen; until [ -e on ]; do sleep 0.05; done ;; run touch late`);
  }
  await Promise.all([began(timed), began(lifted)]);
  const session = await saved(world, timed, "touch unseen");
  await limit(lifted, 300);
  const lasting = await lifted.setMode("full");
  await limit(asleep, 600);
  const { agentPid } = await limit(timed, 600);
  await crashHost(world, async () => {
    time.advance(300);
    await Promise.all([release(timed), release(lifted)]);
    await until(() => transcriptText(world, session).includes('"command":"touch unseen'));
    time.advance(300);
    await gone(agentPid);
    for (const { cwd } of [timed, lifted]) await writeFiles(cwd, { on: "" });
    await until(() => lifted.file("late") === "");
  });
  expect(timed.file("late")).toBeUndefined();
  expect(await timed.state()).toMatchObject({
    mode: "ask",
    failure: { message: expect.stringContaining("time limit") },
  });
  expect((await readLedger(world.client, timed.id)).map(({ what }) => what).join()).toContain("touch unseen");
  expect((await asleep.state()).mode).toBe("ask");
  expect((await lifted.idle()).agentPid).toBe(lasting.agentPid);
});

test("a terminal asks once its time is up, with no host to tell it", async () => {
  const { terminal, chat } = await reinsClaude(world, [
    "--permission-mode",
    "manual",
    "--allow-dangerously-skip-permissions",
  ]);
  await limit(chat, 3_600);
  await terminal.submit(`run touch first ;; ask ;; ${WAIT} ;; run touch late`);
  await chat.until(({ requests }) => requests.length);
  await chat.allow();
  await chat.until(({ mode, requests }) => mode === "full" && requests[0]?.kind === "question");
  await limit(chat, 600);
  // A terminal that has this answer has the shorter limit too.
  await chat.answer({ type: "choose", choices: [["Red"]] });
  await began(chat);
  await kill(world.host.pid);
  time.advance(600);
  await release(chat);
  await terminal.shows("The time limit on Full access has run out");
  expect(chat.file("late")).toBeUndefined();
  await world.startHost();
  await chat.until(({ requests }) => requests.length);
  await chat.allow();
  await chat.until(({ mode }) => mode === "ask");
});

test("a copy made in a terminal has the limit and a narrower pending mode, and a UI with no hooks is ended", async () => {
  const source = await world.newChat({ mode: "ask", cwd: await trustedFolder(world), prompt: "say hi" });
  await source.idle();
  const session = await saved(world, source, "say hi");
  const { timeLimits } = await limit(source, 600);
  const terminal = desk(world, source.cwd, "claude", "--resume", session, "--fork-session");
  const fork = await drivenChat(world, source.cwd);
  expect(await fork.state()).toMatchObject({ mode: "full", timeLimits });

  await fork.setMode("edits");
  // A terminal that has reported this turn has heard of the pending mode.
  await typeTurn(terminal, fork, "again");
  await terminal.submit("/branch");
  const copy = await until(async () =>
    (await world.client.call("chat/list", {})).find(
      ({ id, cwd, terminal }) => terminal && cwd === source.cwd && id !== fork.id,
    ),
  );
  expect(copy).toMatchObject({ mode: "edits", timeLimits });

  const bare = await world.newChat({ mode: "ask", cwd: await trustedFolder(world, { disableAllHooks: true }) });
  await limit(bare, 600);
  await desk(world, bare.cwd, "terminal", bare.id).ready();
  await limit(bare, 1);
  expect((await returned(bare)).mode).toBe("ask");
});
