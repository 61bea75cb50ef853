// This script recorded `format-1/`. It runs as a test in a checkout of commit 9c56fe2, so its imports are that commit's.
// docs/internals/testing.md has the commands.
import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { OTHER_AGENTS } from "../../src/demo/model/other-agents.ts";
import { reinsClaude, typeTurn } from "../agent/terminal/rig.ts";
import { codex, gemini, opencode } from "../conformance/subjects.ts";
import { button, composer, faultyNetwork, send, sharedBrowser } from "../support/browser.ts";
import { TestChat } from "../support/chat.ts";
import { pairDevice } from "../support/devices.ts";
import { noisePng } from "../support/images.ts";
import { saved } from "../support/outside.ts";
import { killTree } from "../support/processes.ts";
import { ownWorld } from "../support/world.ts";
import { FixtureWriter } from "./fixture.ts";

const browser = sharedBrowser();

/** The fixture holds the data folder, the repositories, and what each agent needs to resume a session. */
const KEPT = [
  /^data\/(?!host\.|keeper\.log|address\.json|journal\.db|runs\/)/,
  /^repository-/,
  /^home\/\.claude\/(projects|plans)\//,
  /^home\/\.codex\/sessions\//,
  /^home\/\.gemini\/(projects\.json|tmp\/[^/]+\/(chats\/|\.project_root))/,
];

test("record a data folder and a browser's storage", { timeout: 600_000 }, async () => {
  const world = await ownWorld({ host: false, model: { routes: OTHER_AGENTS } });
  Object.assign(world.env, codex.setUp(world), gemini.setUp(world), opencode.setUp(world), {
    PATH: [join(world.root, "bin"), world.env.PATH].join(delimiter),
    SHELL: "/bin/sh",
    REINS_AGENTS: "claude,codex,gemini,opencode",
    HTTPS_PROXY: world.model.url,
    NO_PROXY: "127.0.0.1,localhost",
  });
  await world.startHost();
  async function reins(...args) {
    const { code, stderr, json } = await world.reins(args[0], "--json", ...args.slice(1));
    expect(code, stderr).toBe(0);
    return json;
  }
  await reins("config", "set", "agents.claude.mode", "edits");

  const chats = {};
  const cwd = await world.repository();
  await reins("trust", cwd);
  async function newChat(name, params) {
    chats[name] = await world.newChat({ cwd, ...params });
    await reins("rename", chats[name].id, name);
    return chats[name];
  }
  async function finishedChat(name, params) {
    const chat = await newChat(name, { prompt: `say first words of ${name}`, ...params });
    await chat.idle();
    return chat;
  }

  for (const agent of ["codex", "gemini", "opencode"]) {
    const chat = await finishedChat(agent, { agent, mode: "ask" });
    await chat.send(`run touch by-${agent}`);
    await chat.allow();
    await chat.idle();
    await reins("mode", chat.id, "edits");
    await world.client.call("chat/sleep", { chat: chat.id });
  }

  const claude = await finishedChat("claude", { mode: "ask" });
  await claude.send("todo tidy up ;; run touch remembered");
  await claude.allow({ remember: true });
  await claude.idle();
  const [picture, notes] = [join(world.root, "picture.png"), join(world.root, "notes.txt")];
  writeFileSync(picture, noisePng(4, 4));
  writeFileSync(notes, "Attached notes, naïve and 日本語.\n");
  await reins("send", claude.id, "say seen", "--id", "sent-once", "--attach", picture, "--attach", notes);
  await claude.idle();
  await claude.turn("say a wrong turn");
  await reins("rewind", claude.id, (await claude.items("user")).at(-1).id);
  await claude.turn("say a better turn");

  chats.fork = new TestChat(world, await reins("fork", claude.id));
  await reins("rename", chats.fork.id, "fork");

  const edit = "read hello-world.js ;; edit hello-world.js world => there ;; write added.txt added";
  const edited = await finishedChat("edited", { cwd: await world.repository(), prompt: edit });
  await finishedChat("worktree", { worktree: true, prompt: "write in-worktree.txt kept" });
  await reins("archive", (await finishedChat("archived", { worktree: true })).id);
  await reins("mode", (await finishedChat("limited", { mode: "ask" })).id, "full", "--for", "8h");
  await world.endAgents();

  const plan = await newChat("plan", { cwd: await world.repository(), mode: "edits" });
  await plan.setMode("plan");
  await plan.send("plan Keep results in Redis");
  await plan.request();
  await saved(world, plan, "ExitPlanMode");

  const asking = await newChat("permission", { cwd: await world.repository(), mode: "ask", prompt: "run touch asked" });
  await asking.request();
  await saved(world, asking, "tool_use");
  await reins("send", asking.id, "say queued first");
  await reins("send", asking.id, "say queued second", "--attach", notes);

  const { terminal, chat: inTerminal } = await reinsClaude(world, ["--permission-mode", "acceptEdits"]);
  await typeTurn(terminal, inTerminal, "first words of terminal");
  chats.terminal = inTerminal;
  await reins("rename", inTerminal.id, "terminal");

  const device = await pairDevice(world, { role: "approve", name: "Phone" });

  const network = faultyNetwork();
  const page = await browser.paired(world, { chat: plan, prepare: network.prepare });
  await button(page, "Review").click();
  await page.getByRole("dialog").getByText("Keep results in Redis").last().click();
  await page.getByRole("textbox", { name: "Comment", exact: true }).fill("No new services");
  await button(page, "Done").click();
  await page.goto(`${world.host.url}/chat/${edited.id}`);
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "draft.txt", mimeType: "text/plain", buffer: readFileSync(notes) });
  await page.waitForFunction(() => Object.keys(localStorage).some((key) => key.startsWith("reins.attachments.")));
  await composer(page).fill("say a draft");
  await button(page, "Changed files").click();
  await page.getByRole("dialog").getByText("Hello, there!").click();
  await page.getByRole("textbox", { name: "Comment" }).fill("Too casual");
  await page.goto(`${world.host.url}/chat/${chats.limited.id}`);
  await page.getByText("first words of limited", { exact: true }).waitFor();
  network.toHost = false;
  await network.cut();
  await send(page, "say from the outbox");
  await page.getByText("Not sent yet").waitFor();
  const localStorageItems = await page.evaluate(() => ({ ...localStorage }));
  await page.context().close();

  await reins("stop");
  killTree(terminal.pid);
  await terminal.exited;

  const fixture = new FixtureWriter(process.env.FIXTURE, world);
  fixture.saveFiles(KEPT, { journal: "data/journal.db", opencode: "home/.local/share/opencode/opencode.db" });
  fixture.saveJson("browser", localStorageItems);
  const ids = Object.fromEntries(Object.entries(chats).map(([name, { id }]) => [name, id]));
  fixture.saveJson("facts", { recordedAt: Date.now(), chats: ids, deviceKeys: device.keys });

  // This is what the release itself makes of the folder that was just saved.
  await world.startHost();
  await inTerminal.until(({ driver }) => driver === "host");
  const commands = [
    ["list", "--all"],
    ["devices"],
    ["config", "get"],
    ["search", "better turn"],
    ["plan", plan.id],
    ["queue", asking.id],
    ["rules", claude.id],
    ["diff", edited.id, "--turns"],
    ["undo", edited.id],
    ...Object.values(ids).map((id) => ["show", id, "--abandoned"]),
    ...["claude", "codex", "gemini", "opencode", "limited"].map((name) => ["ledger", ids[name]]),
    ...["edited", "worktree", "codex"].map((name) => ["diff", ids[name]]),
  ];
  const printed = [];
  for (const args of commands) printed.push({ args, json: await reins(...args) });
  fixture.saveJson("printed", printed);
});
