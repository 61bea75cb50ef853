import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { noteFiles } from "../../../src/agents/claude/terminal/mod-notes.ts";
import { writeFiles } from "../../../src/demo/repository.ts";
import { sharedWorld } from "../../support/world.ts";
import {
  desk,
  drivenChat,
  hears,
  reinsClaude,
  returned,
  said,
  takeOver,
  trustedFolder,
  typeTurn,
  uiOf,
} from "./rig.ts";

const world = sharedWorld();

/** Shift+Tab leads through these. */
const MODES = ["plan", "ask", "edits", "auto", "full"];

const asked = (chat) => chat.until(({ requests }) => requests.length);

test("every mode travels to the terminal and back, with no prompt after Shift+Tab", async () => {
  const cwd = await trustedFolder(world);
  const chat = await world.newChat({ cwd, mode: "full", prompt: "first" });
  await chat.idle();
  const terminal = desk(world, cwd, "claude", "--continue", "--allow-dangerously-skip-permissions");
  expect(await terminal.ready()).toBe("full");

  for (const [index, mode] of MODES.entries()) {
    await terminal.switchTo(mode);
    expect(await takeOver(world, chat)).toBe(mode);
    const next = MODES[(index + 2) % MODES.length];
    await chat.setMode(next);
    expect(await terminal.takeBack()).toBe(next);
  }

  // A hand-over waits for the mod to start, but `/exit` can't.
  await typeTurn(terminal, chat, "last");
  await terminal.switchTo("edits");
  expect(await terminal.exit()).toBe(0);
  expect((await returned(chat)).mode).toBe("edits");
  await chat.turn("write made.txt yes");
  expect(chat.file("made.txt")).toContain("yes");
  expect(await world.client.call("chat/list", {})).toHaveLength(1);
});

test("a Shift+Tab counts before the first prompt too", async () => {
  const { terminal, chat } = await reinsClaude(world, ["--dangerously-skip-permissions"]);
  expect((await chat.state()).mode).toBe("full");
  await terminal.switchTo("ask");
  await chat.send("run touch x");
  expect(await asked(chat)).toMatchObject({ mode: "ask", driver: "host" });
  expect(await said(chat)).toEqual(["run touch x"]);
});

test.runIf(process.platform === "linux")("a UI that is killed after a Shift+Tab leaves the narrower mode", async () => {
  const { terminal, chat } = await reinsClaude(world, ["--dangerously-skip-permissions"]);
  await typeTurn(terminal, chat, "wide");
  await terminal.switchTo("ask");
  const ui = uiOf(terminal);
  const settings = readFileSync(`/proc/${ui.pid}/cmdline`, "utf8").split("\0");
  const folder = dirname(settings[settings.indexOf("--settings") + 1]);
  await expect.poll(() => readFileSync(noteFiles(folder).changed, "utf8")).toBe("default");
  process.kill(ui.pid, "SIGKILL");
  expect((await returned(chat)).mode).toBe("ask");
});

test("a UI that is killed after its session has ended leaves the mode that it ended in", async () => {
  const plugin = await world.repository();
  await writeFiles(plugin, {
    ".claude-plugin/plugin.json": JSON.stringify({ name: "last" }),
    "hooks/hooks.json": JSON.stringify({ modules: ["./mod.js"] }),
    "hooks/mod.js": `export function register(on) {
      on("session.end", async ($) => {
        for await (const output of $.process.spawn({ argv: ["sh", "-c", "kill -9 $PPID"] }));
      });
    }`,
  });
  const { terminal, chat } = await reinsClaude(world, ["--permission-mode", "default", "--plugin-dir", plugin]);
  await typeTurn(terminal, chat, "narrow");
  await terminal.switchTo("edits");
  expect(await terminal.exit()).toBe(137);
  expect((await returned(chat)).mode).toBe("edits");
});

test("with a skip flag Plan still asks, and a device's change is pending until it is in force", async () => {
  const { terminal, chat } = await reinsClaude(world, ["--dangerously-skip-permissions"]);
  await terminal.switchTo("plan");
  await terminal.submit("write x.txt no");
  expect(await asked(chat)).toMatchObject({ mode: "plan", level: "full" });
  await chat.deny("Not yet");
  await hears(chat, "error:");
  expect(chat.file("x.txt")).toBeUndefined();

  await terminal.submit("plan Go");
  await asked(chat);
  await chat.allow();
  await hears(chat, "done:");
  await expect.poll(() => terminal.mode()).toBe("full");

  const changed = await world.reins("mode", chat.id, "ask");
  expect(changed.stdout).toContain("Full access as last known · Ask for approval pending");
  const fork = await world.client.call("chat/fork", { chat: chat.id });
  expect(fork).toMatchObject({ mode: "ask", driver: "host" });
  const { agentSessionId } = await chat.state();
  expect(await desk(world, chat.cwd, "claude", "-r", agentSessionId, "--fork-session").ready()).toBe("ask");
  await terminal.submit("run touch y");
  expect(await asked(chat)).toMatchObject({ mode: "full", terminal: { pendingMode: "ask" } });
  await chat.allow();
  await chat.until(({ mode, terminal }) => mode === "ask" && !terminal.pendingMode);
  await expect.poll(() => terminal.mode()).toBe("ask");

  await chat.until(({ status }) => status === "idle");
  await chat.setMode("edits");
  await terminal.exit();
  expect(await returned(chat)).toMatchObject({ mode: "edits", terminal: null });
});

test("without a flag the mode table decides, and a mode that Reins lacks is Ask elsewhere", async () => {
  await world.client.call("config/set", { key: "agents.claude.mode", value: "edits" });
  const { terminal, chat } = await reinsClaude(world, [], { permissions: { defaultMode: "auto" } });
  expect([await terminal.ready(), (await chat.state()).mode]).toEqual(["edits", "edits"]);
  await typeTurn(terminal, chat, "hello");
  await terminal.exit();

  const { agentSessionId } = await returned(chat);
  const again = desk(world, chat.cwd, "claude", "-r", agentSessionId, "--permission-mode=dontAsk", "run touch x");
  expect((await drivenChat(world, chat.cwd)).id).toBe(chat.id);
  await again.shows("don't ask on");
  await hears(chat, "error:");
  await chat.send("run touch x");
  expect(await asked(chat)).toMatchObject({ mode: "ask", driver: "host" });
});
