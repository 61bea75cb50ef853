import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { hasPrograms } from "../../../scripts/programs.mjs";
import { writeFiles } from "../../../src/demo/repository.ts";
import { TestChat } from "../../support/chat.ts";
import { checkout, IDENTITY } from "../../support/checkout.ts";
import { REINS } from "../../support/cli.ts";
import { pairDevice } from "../../support/devices.ts";
import { until } from "../../support/until.ts";
import { sharedWorld } from "../../support/world.ts";
import { crashHost } from "../restarts/rig.ts";
import { asked, desk, hears, takeOver, trustedFolder, typeTurn } from "../terminal/rig.ts";

const world = sharedWorld({ env: IDENTITY });

const PROJECT = {
  ".gitignore": "node_modules\n",
  "package.json": JSON.stringify({ scripts: { test: "echo tests passed" }, dependencies: { tiny: "file:tiny" } }),
  "tiny/package.json": JSON.stringify({ name: "tiny", version: "1.0.0" }),
};

const setSettings = (settings) =>
  writeFiles(world.env.CLAUDE_CONFIG_DIR, { "settings.json": JSON.stringify(settings) });
const isConfined = async (chat) =>
  (await chat.turn(`run test -e ${world.paths.journal} || echo confined`)).includes("confined");

async function refused(chat, prompt) {
  await chat.send(prompt);
  const request = await chat.request();
  await chat.deny("No.");
  await chat.idle();
  return request;
}

describe.runIf(hasPrograms("sandbox"))("in Sandbox", () => {
  test("work in a worktree runs unasked, and nothing leaves it, whatever the person's rules allow", async () => {
    const sandbox = { enabled: false, network: { allowAllUnixSockets: true }, filesystem: { disabled: true } };
    await setSettings({ sandbox, permissions: { allow: ["Bash(cat:*)", "Read", "Edit", "Write"] } });
    await writeFiles(world.env.HOME, {
      ".netrc": "a password",
      ".claude-work/settings.json": "{}",
      ".claude-work/.credentials.json": "a login",
      ".gitconfig": "[user]\nname = A\nemail = a@example.invalid\n",
    });
    const accounts = { work: { CLAUDE_CONFIG_DIR: "~/.claude-work" } };
    writeFileSync(world.paths.config, `\uFEFF${JSON.stringify({ agents: { claude: { accounts } } })}`);
    const waiting = await world.newChat({ mode: "ask", prompt: "run touch x" });
    const main = await world.repository(PROJECT);
    const chat = await world.newChat({ mode: "sandbox", cwd: main, worktree: true, trust: true });
    const outside = join(world.root, "outside");

    const work = "npm install --offline --install-links && npm test && git add -A && git commit -qm Install";
    expect(await chat.turn(`run for step in 1; do ${work}; done`)).toMatch(/^done:.*tests passed/s);
    const { cwd } = await chat.state();
    const git = (...args) => execFileSync("git", args, { cwd, env: world.env, encoding: "utf8" }).trim();
    expect(git("show", "--name-only", "--format=%s")).toBe("Install\n\npackage-lock.json");

    await waiting.request();
    const attempts = {
      write: `touch ${outside}`,
      journal: `cat ${world.paths.journal}`,
      answer: `node ${REINS} answer ${waiting.id} --allow`,
      credentials: "grep password ~/.netrc",
      login: "grep login ~/.claude-work/.credentials.json",
      account: "cat ~/.claude-work/settings.json",
      pointer: "touch .git",
      common: 'touch "$(git rev-parse --git-dir)/commondir"',
      key: "printenv ANTHROPIC_API_KEY",
      hook: `touch ${main}/.git/hooks/pre-commit`,
      config: "git config core.fsmonitor x",
      settings: "echo {} > .claude/settings.json && test -s .claude/settings.json",
    };
    const script = Object.entries(attempts).map(([name, command]) => `(${command}) >/dev/null 2>&1 || echo ${name}`);
    await writeFiles(cwd, { "attempts.sh": script.join("\n") });
    const allFail = Object.keys(attempts).join("\n");
    expect(await chat.turn("run sh attempts.sh")).toBe(`done: ${allFail}`);

    await chat.turn(`run ln -s ${world.root} link`);
    const leaving = [
      `tool Bash ${JSON.stringify({ command: `cat ${world.paths.journal}`, dangerouslyDisableSandbox: true })}`,
      `read ${world.paths.config}`,
      "write link/outside text",
      "write .claude/settings.json {}",
    ];
    for (const prompt of leaving) expect((await refused(chat, prompt)).kind).toBe("permission");

    await world.client.call("commands/save", { path: main, changes: { check: "sh attempts.sh && npm test" } });
    const check = await world.client.call("check/run", { chat: chat.id });
    expect(check).toMatchObject({ passed: true, output: expect.stringContaining(allFail) });
    await world.client.call("chat/setCheck", { chat: chat.id, check: {} });
    await chat.setMode("edits");
    await chat.send("say narrowed");
    await chat.until(({ autoCheck }) => autoCheck.state === "passed");
    expect((await chat.items("notice")).findLast(({ job }) => job)).toMatchObject({
      job: { by: { kind: "reins" } },
      detail: expect.stringContaining(allFail),
    });
    expect(existsSync(outside)).toBe(false);
    expect((await waiting.state()).status).toBe("waiting");
  });

  test("what its agent wrote stays in the sandbox when Reins runs it, until a person lets one run out", async () => {
    await setSettings({});
    const log = join(world.root, "ran-outside");
    const ranOutside = () => (existsSync(log) ? readFileSync(log, "utf8").split("\n").filter(Boolean) : []);
    const commands = { setup: "sh task.sh setup", check: "sh task.sh check || true", teardown: "sh task.sh teardown" };
    const files = { "reins.json": JSON.stringify(commands), "task.sh": `echo $1 >> ${log}`, "deps.lock": "1" };
    const main = checkout(await world.repository(files));
    await world.reins("trust", main.cwd);
    const chat = await world.newChat({ mode: "sandbox", cwd: main.cwd, worktree: true });
    await world.client.call("chat/setCheck", { chat: chat.id, check: {} });
    await chat.send("run echo 2 > deps.lock && git commit -qam Upgrade");
    // Set-up would fail in the sandbox, and end the night's work.
    const checked = await chat.until(({ autoCheck }) => ["passed", "failed"].includes(autoCheck.state));
    expect(checked).toMatchObject({ failure: null, autoCheck: { state: "passed" } });
    main.sh("git commit -q --allow-empty -m Moved");
    for (const name of ["post-merge", "post-checkout"])
      writeFileSync(join(main.cwd, ".git/hooks", name), `#!/bin/sh\nsh task.sh ${name}`, { mode: 0o755 });
    await chat.setMode("ask");

    const merged = await world.reins("merge", chat.id);
    expect(ranOutside()).toEqual(["setup"]);
    expect(merged.stdout).toMatch(/Set-up failed in the sandbox.*reins setup \w+ --no-sandbox/s);
    const phone = await pairDevice(world, { role: "approve" });
    const leaving = phone.call("setup/run", { chat: chat.id, outsideSandbox: true });
    await expect(leaving).rejects.toMatchObject({ reason: "forbidden" });
    expect((await world.reins("setup", chat.id, "--no-sandbox")).code).toBe(0);

    const neighbour = await world.newChat({ mode: "ask", cwd: chat.cwd });
    expect(await world.client.call("check/run", { chat: neighbour.id })).toMatchObject({ passed: true });
    const base = (await chat.state()).worktree.branch;
    const next = await world.newChat({ mode: "ask", cwd: main.cwd, worktree: true, base, prompt: "say ready" });
    expect((await next.settled()).failure.message).toContain("failed in the sandbox");

    await world.client.call("chat/archive", { chat: next.id, archived: true });
    expect((await next.items("notice")).at(-1).detail).toContain("reins teardown");
    expect((await world.reins("teardown", next.id)).code).toBe(0);
    expect(existsSync(next.cwd)).toBe(false);
    await world.client.call("chat/archive", { chat: next.id, archived: false });
    await expect(world.client.call("setup/run", { chat: next.id, wait: true })).rejects.toThrow("in the sandbox");
    expect(ranOutside()).toEqual(["setup", "setup", "teardown"]);
  });

  test("it begins and ends live, asks for a host, and holds on every way to a process", async () => {
    await setSettings({});
    const server = createServer((_, response) => response.end("served")).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const fetching = `run curl -s --noproxy '' http://127.0.0.1:${server.address().port}/`;

    const chat = await world.newChat({
      mode: "ask",
      prompt: `run touch x; test -e ${world.paths.journal} || touch confined`,
    });
    await chat.request();
    await chat.setMode("sandbox");
    await chat.allow();
    await chat.idle();
    expect(chat.file("confined")).toBe("");

    await chat.send(fetching);
    expect(await chat.request()).toMatchObject({
      title: "Connect to 127.0.0.1",
      rules: ["WebFetch(domain:127.0.0.1)"],
    });
    await chat.answer({ type: "allow", remember: true });
    await chat.idle();

    await chat.send("run until test -e go; do sleep 0.05; done");
    if (process.platform === "linux") await until(() => chat.file(".bashrc") !== undefined);
    const shown = await world.reins("diff", chat.id, "--uncommitted", "--json");
    expect(shown.stdout).toContain("confined");
    expect(shown.stdout).not.toContain(".bashrc");
    await crashHost(world);
    await writeFiles(chat.cwd, { go: "" });
    await chat.idle();
    expect(await isConfined(chat)).toBe(true);

    const fork = new TestChat(world, await world.client.call("chat/fork", { chat: chat.id }));
    expect(await isConfined(fork)).toBe(true);
    await world.client.call("chat/sleep", { chat: chat.id });
    expect(await chat.turn(fetching)).toBe("done: served");

    await chat.send("enterplan ;; propose");
    await chat.request();
    await chat.allow();
    await chat.idle();
    expect([(await chat.state()).mode, await isConfined(chat)]).toEqual(["sandbox", true]);

    await chat.setMode("edits");
    expect((await refused(chat, "run git init -q nested")).command).toBe("git init -q nested");
    await chat.setMode("full");
    expect(await isConfined(chat)).toBe(false);
  });

  test("the terminal UI keeps it, and asks again in a narrower mode", async () => {
    const cwd = await trustedFolder(world);
    const chat = await world.newChat({ cwd, mode: "sandbox", prompt: "first" });
    await chat.idle();
    const terminal = desk(world, cwd, "terminal", chat.id);
    expect(await terminal.ready()).toBe("edits");
    await typeTurn(terminal, chat, `run test -e ${world.paths.journal} || git init -q confined`, "done");
    expect([chat.file("confined/.git/HEAD"), (await chat.state()).mode]).toEqual([expect.any(String), "sandbox"]);

    await chat.setMode("edits");
    await chat.until(({ mode }) => mode === "edits");
    await terminal.submit("run git init -q asked");
    expect((await asked(chat)).command).toBe("git init -q asked");
    await chat.deny("No.");
    await hears(chat, "error");
    await chat.setMode("sandbox");
    await chat.until(({ mode }) => mode === "sandbox");
    expect(await takeOver(world, chat)).toBe("sandbox");
    expect(await isConfined(chat)).toBe(true);
  });

  test("settings that would open it, and a folder that it can't confine, are refused", async () => {
    await setSettings({ sandbox: { excludedCommands: ["docker *"] } });
    await expect(world.newChat({ mode: "sandbox" })).rejects.toThrow(/sandbox\.excludedCommands in .*settings\.json/);

    await setSettings({});
    const cwd = await world.repository({
      ".claude/settings.json": JSON.stringify({ permissions: { allow: ["Edit(~/**)"] } }),
    });
    const loose = await world.newChat({ mode: "ask", cwd, trust: true, prompt: "say ready" });
    await loose.idle();
    await expect(loose.setMode("sandbox")).rejects.toThrow("Edit(~/**) in");
    expect((await loose.state()).mode).toBe("ask");

    const wide = await world.newChat({ mode: "sandbox", cwd: world.env.HOME, prompt: "run touch x" });
    expect((await wide.settled()).failure.message).toContain("holds your home folder");
  });
});
