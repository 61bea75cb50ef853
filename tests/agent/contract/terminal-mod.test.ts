// Each test names one part of Claude Code's interface for mods that hooks/mod.ts relies on. That interface has no
// published types. The tests share one UI with a mod of their own, and run in order.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { claudeBinary } from "../../../src/agents/claude/binary.ts";
import { writeFiles } from "../../../src/demo/repository.ts";
import { Desk } from "../../support/desk.ts";
import { trustedFolder } from "../../support/outside.ts";
import { until } from "../../support/until.ts";
import { configPath, sharedSetting } from "./rig.ts";

const setting = sharedSetting();

const MOD = `
const note = ($, name, value) => $.fs.write(${JSON.stringify(setting.cwd)} + "/" + name, JSON.stringify(value));

export function register(on) {
  on("session.start", async ($, start, next) => {
    await note($, "first-mode", await $.state.get({ plugin: "engine", key: "mode" }));
    const output = [];
    for await (const chunk of $.process.spawn({ argv: ["cat"], input: "sent" })) output.push(chunk);
    await note($, "spawned", output);
    await $.prompt.fill({ text: "write made text", mode: "append" });
    return next(start);
  });
  on("state.set", { plugin: "engine", key: "mode" }, async ($, change, next) => {
    await note($, "changed-mode", change.value);
    await note($, "prompt", await $.prompt.read());
    return next(change);
  });
  on("classic.PreToolUse", { tool: ["Write"] }, async () => ({ ask: "" }));
  on("classic.PermissionRequest", async ($, call) => {
    await note($, "request", call.tool_name);
    return { decision: { behavior: "allow" } };
  });
  on("session.end", async ($, end, next) => {
    await note($, "ended", true);
    return next(end);
  });
}`;

const noted = (name) => expect.poll(() => JSON.parse(readFileSync(join(setting.cwd, name), "utf8")));

const ui = setting.share(async () => {
  const { env } = setting;
  const mod = configPath(setting, "mod");
  await trustedFolder({ env, repository: async () => setting.cwd });
  await writeFiles(mod, {
    ".claude-plugin/plugin.json": JSON.stringify({ name: "contract" }),
    "hooks/hooks.json": JSON.stringify({ modules: ["./mod.js"] }),
    "hooks/mod.js": MOD,
  });
  const shared = {};
  const onEnd = (end) => Object.assign(shared, { end });
  const args = ["--permission-mode", "default", "--plugin-dir", mod];
  const terminal = new Desk(claudeBinary(), args, { ...setting, onEnd });
  await terminal.ready();
  return { ...shared, terminal };
});

test("a mod can read the mode at session.start", () => noted("first-mode").toMatchObject({ value: "default" }));

test("it can run a program, and read its output", () =>
  noted("spawned").toMatchObject([{ stream: "stdout", text: "sent" }]));

test("it can fill the prompt box", () => ui.terminal.holds("write made text"));

test("it hears of Shift+Tab, and can read the prompt box", async () => {
  await ui.terminal.switchTo("edits");
  await noted("changed-mode").toBe("acceptEdits");
  await noted("prompt").toMatchObject({ text: "write made text" });
});

test("its `ask` makes a request of a call that the mode allows, and its decision answers that", async () => {
  ui.terminal.press("\r");
  await noted("request").toBe("Write");
  await until(() => existsSync(join(setting.cwd, "made")));
  // Until the dialog has gone, the UI would drop the next test's keys.
  await ui.terminal.shows("done: ");
});

test("it can write a file at session.end", async () => {
  await ui.terminal.exit();
  await noted("ended").toBe(true);
});
