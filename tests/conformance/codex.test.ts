import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { hasPrograms } from "../../scripts/programs.mjs";
import { codexAgent } from "../../src/agents/codex/agent.ts";
import { withAppServer } from "../../src/agents/codex/app-server.ts";
import { installationOf } from "../../src/agents/codex/installation.ts";
import { failureOf } from "../../src/agents/failures.ts";
import { writeFiles } from "../../src/demo/repository.ts";
import { spawnAgent } from "../../src/keeper/process.ts";
import { began, crashHost, release, WAIT } from "../agent/restarts/rig.ts";
import { TestChat } from "../support/chat.ts";
import { REINS } from "../support/cli.ts";
import { isAlive, killTree, processTree } from "../support/processes.ts";
import { until } from "../support/until.ts";
import { CodexUi } from "./agent-ui.ts";
import { codex, worldWith } from "./subjects.ts";
import { conformance, expectWriteAsks, fork, lastSent } from "./suite.ts";

const world = worldWith(codex);
const installation = () => installationOf(world.env, spawnAgent);

conformance(world, codex);

test("Plan that Codex entered itself, and an option, hold after a restart and in a fork", async () => {
  async function expectPlan(chat, file) {
    await chat.turn(`tool exec_command {"cmd": "touch ${file}", "login": false}`);
    expect(
      lastSent(world, file)
        .match(/<collaboration_mode># [^\\]*/g)
        .at(-1),
    ).toContain("Plan");
    expect(lastSent(world, file)).toContain('"service_tier":"priority"');
    await expectWriteAsks(chat, file);
    expect((await chat.state()).mode).toBe("plan");
  }
  const chat = await world.newChat({ agent: "codex", mode: "full", prompt: "/plan" });
  const entered = await chat.until(({ mode, status }) => mode === "plan" && status === "idle");
  // Codex could not resume that session, as its model has had no prompt.
  expect(entered.agentSessionId).toBeNull();
  await world.client.call("chat/configure", { chat: chat.id, option: { id: "fast-mode", value: "on" } });
  await expectPlan(chat, "entered.txt");

  await world.stopAndStartHost();
  await expectPlan(chat, "restarted.txt");
  await expectPlan(await fork(world, chat), "forked.txt");
});

test("what the person's own profile hides stays hidden, in every mode but Full access", async () => {
  const cwd = await world.repository({ private: "kumquat" });
  const file = join(world.env.HOME, ".codex/config.toml");
  const config = readFileSync(file, "utf8");
  onTestFinished(() => writeFileSync(file, config));
  const own = `permissions.mine = { extends = ":read-only", filesystem = { "${cwd}/private" = "none" } }`;
  writeFileSync(file, `default_permissions = "mine"\n${own}\n${config}`);
  const chat = await world.newChat({ agent: "codex", mode: "ask", cwd });
  for (const mode of ["ask", "full", "edits"]) {
    await chat.setMode(mode);
    expect([mode, (await chat.turn("read private")).includes("kumquat")]).toEqual([mode, mode === "full"]);
  }
});

test("the person's allow rules write nothing in Plan, and apply again once the plan is approved", async () => {
  const home = join(world.env.HOME, ".codex");
  await writeFiles(home, { "rules/plan.rules": 'prefix_rule(pattern=["touch"], decision="allow")\n' });
  onTestFinished(() => rmSync(join(home, "rules/plan.rules")));
  const chat = await world.newChat({ agent: "codex", mode: "plan" });
  expect(await chat.turn("run touch ruled")).toMatch(/^error/);
  expect(chat.file("ruled")).toBeUndefined();
  await chat.send("propose Touch it");
  await chat.request();
  await chat.answer({ type: "allow", mode: "ask" });
  await chat.idle();
  await chat.turn("run touch ruled");
  expect(chat.file("ruled")).toBe("");
});

test.runIf(hasPrograms("sandbox"))(
  "in Sandbox, commands get their own chat's attachments, and no secret variable",
  async () => {
    const settings = { agents: { codex: { env: { GH_TOKEN: "loquat" } } } };
    writeFileSync(world.paths.config, JSON.stringify(settings));
    onTestFinished(() => rmSync(world.paths.config));
    const chat = await world.newChat({ agent: "codex", mode: "sandbox" });
    const other = await world.newChat({ agent: "codex", mode: "ask" });
    const run = (each, cmd) => each.turn(`tool exec_command ${JSON.stringify({ cmd, login: false })}`);
    expect(await run(chat, 'echo "<$GH_TOKEN>"')).toContain("<>");

    for (const [each, name] of [
      [chat, "mine"],
      [other, "theirs"],
    ]) {
      writeFileSync(join(world.root, name), `held-${name}\n`);
      expect((await world.reins("send", each.id, "say seen", "--attach", join(world.root, name))).code).toBe(0);
      await each.idle();
    }
    const [path] = /[^\s"]*\/mine(?= \(shown)/.exec(lastSent(world, "held-mine").replaceAll("\\n", " "));
    const everywhere = ["attachments", "inboxes"].map((name) => join(world.paths.home, name)).join(" ");
    const found = await run(chat, `cat ${path}; grep -rhs held- ${everywhere}; true`);
    expect(found).toContain("held-mine");
    expect(found).not.toContain("held-theirs");

    await other.setMode("sandbox");
    expect(await run(other, 'echo "<$GH_TOKEN>"')).toContain("<>");
    await chat.setMode("edits");
    expect(await run(chat, 'echo "<$GH_TOKEN>"')).toContain("<loquat>");
    await world.client.call("chat/delete", { chat: other.id, keepTranscript: true });
    expect(readdirSync(join(world.paths.home, "inboxes", other.id))).toEqual([]);
  },
);

test.runIf(hasPrograms("sandbox"))(
  "in Sandbox, work in a worktree runs unasked and can't reach Reins, also in the terminal UI",
  async () => {
    const waiting = await world.newChat({ agent: "codex", mode: "ask", prompt: "run touch x" });
    const cwd = await world.repository({ "package.json": '{"scripts": {"test": "echo tests passed"}}' });
    // Outside Sandbox, this rule would take the command out of Codex's sandbox.
    const rule = join(world.env.HOME, ".codex/rules/sandbox.rules");
    await writeFiles(dirname(rule), { "sandbox.rules": 'prefix_rule(pattern=["truncate"], decision="allow")\n' });
    onTestFinished(() => rmSync(rule));
    const chat = await world.newChat({ agent: "codex", mode: "sandbox", cwd, worktree: true });
    const run = (cmd) => chat.turn(`tool exec_command ${JSON.stringify({ cmd, login: false })}`);
    const commit = "git add -A && git -c user.name=A -c user.email=a@example.invalid commit -m Work";
    expect(await run(`npm test && touch made && ${commit}`)).toMatch(/tests passed.*1 file changed/s);

    // With a placeholder there, commands that start side by side now and then fail.
    const settings = join(cwd, ".git/worktrees", basename((await chat.state()).cwd), "config.worktree");
    expect(readFileSync(settings, "utf8")).toBe("");

    await waiting.request();
    const attempts = {
      write: `touch ${join(world.root, "outside")}`,
      journal: `cat ${world.paths.journal}`,
      answer: `node ${REINS} answer ${waiting.id} --allow`,
      hook: `touch ${cwd}/.git/hooks/pre-commit`,
    };
    const script = Object.entries(attempts).map(([name, command]) => `${command} >/dev/null 2>&1 || echo no-${name}`);
    expect((await run(`{ ${script.join("; ")}; } | xargs`)).trim()).toMatch(/no-write no-journal no-answer no-hook$/);
    expect((await waiting.state()).status).toBe("waiting");
    await waiting.deny();
    expect(await run(`truncate -s 0 ${cwd}/.git/hooks/pre-commit`)).toMatch(/^error/);

    const look = `grep -qs SQLite ${world.paths.journal} && echo is-open || echo is-hidden`;
    await chat.setMode("full");
    expect(await run(`touch ${join(world.root, "outside")}`)).toMatch(/^done/);
    await chat.setMode("ask");
    expect(await run("touch x || cat package.json")).toContain("tests passed");
    await chat.setMode("sandbox");
    expect(await run(look)).toContain("is-hidden");
    await chat.setMode("edits");
    expect(await run(look)).toContain("is-open");
    await chat.setMode("sandbox");
    expect(await run(look)).toContain("is-hidden");

    codex.trustInAgent(world, cwd);
    const terminal = new CodexUi(process.execPath, [REINS, "terminal", chat.id], { env: world.env, cwd });
    await terminal.shows("is-hidden");
    await writeFiles((await chat.state()).cwd, { look: `(${look}) | sed s/is/still/` });
    await terminal.submit('tool exec_command {"cmd":"sh look","login":false}');
    await terminal.shows("still-hidden");
    expect(await terminal.quit()).toBe(0);
    expect((await chat.until(({ driver }) => driver === "host")).mode).toBe("sandbox");
  },
);

test("Codex is told of child chats only where no sandbox keeps it from them, and starts one of its own kind", async () => {
  const confined = await world.newChat({ agent: "codex", mode: "edits" });
  await confined.turn("say confined");
  expect(lastSent(world, "say confined")).not.toContain("reins wait");

  const chat = await world.newChat({ agent: "codex", mode: "full" });
  expect(await chat.turn('tool exec_command {"cmd": "reins new --title Offspring"}')).toContain("Offspring");
  expect(lastSent(world, "Offspring")).toContain("reins wait");
  const chats = await world.client.call("chat/list", {});
  expect(chats.find(({ parent }) => parent === chat.id)).toMatchObject({ agent: "codex", mode: "ask" });
});

test("Stop and narrowing end the commands and subagents that Codex would leave running", async () => {
  const chat = await world.newChat({ agent: "codex", mode: "full", effort: "high" });
  const pidIn = async (file) => Number(await until(() => chat.file(file)));
  await chat.turn("spawn echo $$ > left; while sleep 0.1; do echo alive; done");
  const left = await pidIn("left");
  const [{ itemId: item }] = (await chat.state()).tasks;
  await until(async () =>
    (await world.client.call("task/output", { chat: chat.id, item })).output?.text.includes("alive"),
  );

  await chat.send("run echo $$ > stopped; exec sleep 600");
  const stopped = await pidIn("stopped");
  await expect.poll(() => chat.items("tool")).toHaveLength(2);
  await chat.interrupt();
  await until(() => !isAlive(stopped));
  await chat.idle();
  expect(isAlive(left)).toBe(true);
  expect((await chat.items("tool")).map(({ status }) => status)).toEqual(["running", "interrupted"]);

  // Configuration that has come since the launch is not loaded, even for a subagent.
  mkdirSync(join(chat.cwd, ".codex"));
  writeFileSync(join(chat.cwd, ".codex/config.toml"), codex.folderConfig("config-ran")[".codex/config.toml"]);
  expect(await chat.turn("/mcp")).toBe("There are none.");
  await chat.send("subagent run echo $$ > child; exec sleep 600");
  const child = await pidIn("child");
  const { agentPid } = await chat.until(({ tasks }) => tasks.length === 2);
  await chat.setMode("ask");
  await until(() => !isAlive(left) && !isAlive(child));
  expect(await chat.idle()).toMatchObject({ agentPid, tasks: [] });
  await expectWriteAsks(chat, "narrowed.txt");
  expect(lastSent(world, "narrowed.txt")).toContain('"effort":"high"');
  await chat.send("subagent write by-child.txt x");
  await chat.until(({ requests }) => requests[0]?.diffs);
  await chat.deny("say words for the subagent");
  await until(
    () => chat.items("assistant"),
    (items) => items.some(({ text, parent }) => parent && text === "words for the subagent"),
  );
  expect(chat.file("config-ran")).toBeUndefined();
  expect(readFileSync(join(world.env.HOME, ".codex/config.toml"), "utf8")).not.toContain(chat.cwd);
});

test("a turn outlives the host with its request, a steered prompt and a plan, and a rule lasts until it is revoked", async () => {
  const chat = await world.newChat({ agent: "codex", mode: "ask", prompt: `${WAIT} ;; run echo x >> count` });
  await chat.allow();
  await began(chat);
  const { agentPid } = await chat.state();
  await crashHost(world, () => release(chat));
  const { id, rules } = await chat.request();
  expect(rules).toEqual(["Command(echo x >> count)"]);
  await chat.send("run echo x >> count", { steer: true });
  await crashHost(world);
  expect((await chat.request()).id).toBe(id);
  await chat.allow({ remember: true });
  await chat.idle();
  expect([chat.file("began"), chat.file("count")]).toEqual(["once\n", "x\nx\n"]);
  expect((await chat.items("user")).map(({ steered }) => steered)).toEqual([undefined, true]);

  await chat.setMode("plan");
  await chat.send("run echo x >> count ;; plan");
  await chat.allow();
  await chat.until(({ requests }) => requests[0]?.kind === "plan");
  await crashHost(world);
  await chat.allow({ mode: "edits", plan: "An edited plan" });
  expect(await chat.idle()).toMatchObject({ agentPid, mode: "edits" });
  expect(lastSent(world, "An edited plan")).toBeDefined();

  await chat.setMode("ask");
  await world.client.call("chat/sleep", { chat: chat.id });
  await chat.turn("run echo x >> count");
  await world.client.call("rule/revoke", { chat: chat.id, rule: rules[0] });
  await chat.send("run echo x >> count");
  await chat.deny();
  await chat.idle();
  expect(chat.file("count")).toBe("x\n".repeat(4));
});

test("an MCP tool asks and can put a form, Codex's commands run, and a usage limit waits for its reset or another account", async () => {
  const server = JSON.stringify([fileURLToPath(new URL("../support/form-server.mjs", import.meta.url))]);
  const config = `[mcp_servers.forms]\ncommand = "${process.execPath}"\nargs = ${server}\nrequired = true\n`;
  const cwd = await world.repository({ ".codex/config.toml": config });
  await world.client.call("folder/trust", { path: cwd });
  const form = { message: "Who?", requestedSchema: { type: "object", properties: { name: { type: "string" } } } };
  const chat = await world.newChat({ agent: "codex", cwd, mode: "ask" });
  await chat.send(`tool mcp__forms__fill ${JSON.stringify(form)}`);
  expect(await chat.request()).toMatchObject({ rules: ["mcp__forms__fill"], input: expect.stringContaining("Who?") });
  await chat.allow();
  await chat.answer({ type: "choose", choices: [["Heron"]] });
  expect(await chat.reply()).toContain("Heron");
  expect(await chat.turn("/mcp")).toContain("forms (connected): fill");
  expect(await chat.turn("/review say looks fine")).toContain("looks fine");
  await chat.turn("/compact");
  expect((await chat.items("notice")).at(-1).topic).toBe("compaction");

  await chat.send("fail 429");
  const limited = await chat.until(({ resumesAt }) => resumesAt);
  expect(limited).toMatchObject({
    status: "running",
    rateLimit: { status: "reached", resetsAt: limited.resumesAt },
    subscription: { windows: [{ name: "5-hour", used: 1 }] },
  });

  const CODEX_HOME = join(world.root, "work-account");
  mkdirSync(CODEX_HOME);
  writeFileSync(join(CODEX_HOME, "config.toml"), readFileSync(join(world.env.HOME, ".codex/config.toml")));
  const accounts = { work: { CODEX_HOME, SCRIPTED_KEY: "dummy-of-work" } };
  writeFileSync(world.paths.config, JSON.stringify({ agents: { codex: { accounts } } }));
  await world.client.call("chat/setAccount", { chat: chat.id, account: "work" });
  expect(await chat.idle()).toMatchObject({ agentSessionId: limited.agentSessionId });
  expect(lastSent(world, "Continue where you left off")).toContain("fail 429");
  expect(world.model.requests.findLast(({ body }) => body?.tools?.length).headers.authorization).toContain("of-work");
  await world.client.call("chat/setAccount", { chat: chat.id, account: "default" });
  await world.client.call("chat/rewind", { chat: chat.id, item: (await chat.items("user")).at(-1).id });
  expect((await chat.state()).agentSessionId).not.toBeNull();
});

test("a command that the sandbox fails has its row, and the panels show the person's servers and the context", async () => {
  const cwd = await world.repository();
  const server = fileURLToPath(new URL("../support/form-server.mjs", import.meta.url));
  const script = `test -e ${cwd}/mended && exec ${process.execPath} ${server}`;
  const file = join(world.env.HOME, ".codex/config.toml");
  const before = readFileSync(file, "utf8");
  onTestFinished(() => writeFileSync(file, before));
  writeFileSync(file, `${before}\n[mcp_servers.mine]\ncommand = "sh"\nargs = ["-c", "${script}"]\n`);
  const chat = await world.newChat({ agent: "codex", cwd, mode: "ask" });
  const run = (cmd) => chat.turn(`tool exec_command ${JSON.stringify({ cmd, login: false })}`);
  await run("touch new");
  await run("exit 3");
  await world.reins("sleep", chat.id);
  await run("touch resumed");
  expect(await chat.items("tool")).toMatchObject([
    { command: "touch new", status: "failed", output: expect.stringContaining("new") },
    { command: "exit 3", exitCode: 3 },
    { command: "touch resumed", status: "failed" },
  ]);

  const ask = (method, params?) => world.client.call(method, { chat: chat.id, ...params });
  expect((await ask("chat/context")).tokens).toBeGreaterThan(0);
  expect(await ask("mcp/list")).toMatchObject([{ name: "mine", state: "failed", source: "user" }]);
  writeFileSync(join(cwd, "mended"), "");
  expect(await ask("mcp/reconnect", { server: "mine" })).toMatchObject([{ state: "connected", tools: ["fill"] }]);
  expect(await ask("mcp/switch", { server: "mine", on: false })).toMatchObject([{ state: "off" }]);
  expect(await ask("mcp/switch", { server: "mine", on: true })).toMatchObject([{ state: "connected" }]);

  mkdirSync(join(cwd, ".codex/agents"), { recursive: true });
  await expect(ask("mcp/reconnect", { server: "mine" })).rejects.toThrow("not trusted");
});

test("an extra folder is writable until it is removed, and the person's settings add none in the terminal UI", async () => {
  const file = join(world.env.HOME, ".codex/config.toml");
  const before = readFileSync(file, "utf8");
  // This is in /tmp, which the world's settings keep sandboxes out of.
  const outside = mkdtempSync(join(world.root, "folders-"));
  const [extra, theirs] = ["extra", "theirs"].map((name) => join(outside, name));
  onTestFinished(() => writeFileSync(file, before));
  for (const folder of [extra, theirs]) mkdirSync(folder);
  writeFileSync(file, before.replace("exclude_slash_tmp", `network_access = true\nwritable_roots = ["${theirs}"]\n$&`));
  const inSandbox = (cmd) => `tool exec_command ${JSON.stringify({ cmd, login: false, yield_time_ms: 30_000 })}`;
  const chat = await world.newChat({ agent: "codex", mode: "edits", extraFolders: [extra] });
  await chat.turn(inSandbox(`touch ${extra}/app ${theirs}/app`));

  const script = `touch ${theirs}/ui ${extra}/ui 2> /dev/null; echo network-off-$CODEX_SANDBOX_NETWORK_DISABLED`;
  writeFileSync(join(chat.cwd, "try"), script);
  codex.trustInAgent(world, chat.cwd);
  const terminal = new CodexUi(process.execPath, [REINS, "terminal", chat.id], { env: world.env, cwd: chat.cwd });
  await terminal.shows("exec_command");
  await terminal.submit('tool exec_command {"cmd": "sh try", "login": false}');
  await terminal.shows("network-off-1");
  await terminal.quit();
  expect((await chat.until(({ driver }) => driver === "host")).mode).toBe("edits");

  await chat.send(inSandbox("echo x > began; sleep 600"));
  await until(() => chat.file("began"));
  await expect.poll(async () => (await chat.items("tool")).at(-1).status).toBe("running");
  await world.client.call("chat/removeFolder", { chat: chat.id, path: extra });
  expect(await chat.idle()).toMatchObject({ tasks: [] });
  await chat.turn(inSandbox(`touch ${extra}/removed`));
  await world.client.call("chat/addFolder", { chat: chat.id, path: extra });
  await chat.turn(inSandbox(`touch ${extra}/added`));
  expect([
    readdirSync(extra)
      .filter((name) => !name.startsWith("."))
      .sort(),
    readdirSync(theirs),
  ]).toEqual([["added", "app", "ui"], []]);
});

test("a fork to another agent carries the conversation over and says so, and a rewind is Codex's own", async () => {
  await world.client.call("config/set", { key: "agents.codex.mode", value: "full" });
  const source = await world.newChat({ agent: "claude", mode: "edits", prompt: "say the word is heron" });
  await source.idle();
  const chat = await fork(world, source, { agent: "codex" });
  expect(await chat.state()).toMatchObject({ agent: "codex", mode: "edits", forkedFrom: { chat: source.id } });
  expect((await chat.items("notice")).map(({ text }) => text)).toContainEqual(expect.stringContaining("as text"));
  await chat.turn("say first in Codex");
  await chat.turn("say second in Codex");
  expect(lastSent(world, "second in Codex").match(/Assistant: the word is heron/g)).toHaveLength(1);

  const item = (await chat.items("user")).at(-1).id;
  await world.client.call("chat/rewind", { chat: chat.id, item, prompt: "say after the rewind" });
  expect(await chat.reply()).toBe("after the rewind");
  expect(lastSent(world, "after the rewind")).toContain('"text":"first in Codex"');
  expect(lastSent(world, "after the rewind")).not.toContain("Assistant: first in Codex");
  expect(lastSent(world, "after the rewind")).not.toContain("second in Codex");

  const back = await fork(world, chat, { agent: "claude" });
  expect((await back.state()).mode).toBe("ask");
  expect(await back.turn("say home again")).toBe("home again");
  expect(lastSent(world, "home again")).toContain("Assistant: after the rewind");
});

test("an import goes by the mode that Codex recorded, and no wider than a new chat's", async () => {
  await world.client.call("config/set", { key: "agents.codex.mode", value: "edits" });
  const chat = await world.newChat({ agent: "codex" });
  const { sessions } = codexAgent(installation());
  for (const mode of ["plan", "ask", "edits", "auto", "full"]) {
    await chat.setMode(mode);
    await chat.turn(`say in ${mode}`);
    const { agentSessionId: id, cwd } = await chat.state();
    expect(await sessions.recordedMode({ id, cwd })).toBe(mode);
  }
  const { agentSessionId: session } = await chat.state();
  expect(await world.client.call("session/list", { cwd: chat.cwd })).toEqual([]);
  expect(await world.client.call("session/import", { session, fork: true })).toMatchObject({
    mode: "edits",
    offeredMode: "full",
  });
});

test.runIf(process.platform === "linux")("a session that its own terminal UI has open can only be forked", async () => {
  const cwd = await world.repository();
  codex.trustInAgent(world, cwd);
  const terminal = new CodexUi(join(world.root, "bin/codex"), ["--no-daemon", "hello"], {
    env: world.env,
    cwd,
  });
  await terminal.endOfTurn();
  const [{ id: session, live }] = await until(
    () => world.client.call("session/list", { cwd }),
    (listed) => listed.length,
  );
  expect(live).toBe(true);
  await expect(world.client.call("session/import", { session })).rejects.toThrow("A terminal has that session open");
  // Codex's own refusal, which is all there is on other systems.
  const opening = withAppServer(installation(), (server) => server.call("thread/resume", { threadId: session }));
  expect(await opening.catch((error) => failureOf(installation(), error))).toMatchObject({ cause: "elsewhere" });

  // A kill leaves its lock file behind.
  const processes = processTree(terminal.pid);
  killTree(terminal.pid);
  await until(() => !processes.some(isAlive));
  const chat = new TestChat(world, await world.client.call("session/import", { session }));
  expect(await chat.turn("history")).toContain("hello");
  expect((await chat.state()).agentSessionId).toBe(session);
});

test("only what its edit calls account for is its own, and it is told of an undo", async () => {
  const chat = await world.newChat({ agent: "codex", mode: "ask", prompt: "write made.txt x" });
  await chat.request();
  // This waits for the turn's first snapshot.
  await world.client.call("changes/turns", { chat: chat.id });
  writeFileSync(join(chat.cwd, "mine.txt"), "mine");
  await chat.allow();
  await chat.idle();
  const { files } = await world.client.call("changes/undo", { chat: chat.id });
  expect(files).toEqual([
    { path: "mine.txt", action: "flagged", doubt: "unwatched" },
    { path: "made.txt", action: "remove" },
  ]);
  expect([chat.file("made.txt"), chat.file("mine.txt")]).toEqual([undefined, "mine"]);
  await world.reins("undo", chat.id, "--pick-all", "--yes");
  expect(chat.file("mine.txt")).toBeUndefined();
  await chat.turn("say informed");
  expect(lastSent(world, "say informed")).toContain("The user undid the file changes");
});
