import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { readValues } from "../../src/protocol/json-stream.ts";
import { isRunning } from "../../src/system/process-table.ts";
import { TestChat } from "../support/chat.ts";
import { checkout, IDENTITY } from "../support/checkout.ts";
import { REINS } from "../support/cli.ts";
import { pairDevice } from "../support/devices.ts";
import { Terminal } from "../support/terminal.ts";
import { until } from "../support/until.ts";
import { sharedWorld } from "../support/world.ts";
import { crashHost } from "./restarts/rig.ts";

const world = sharedWorld({ env: IDENTITY });

const call = (method, chat, params = {}) => world.client.call(method, { chat: chat.id, ...params });
const doubts = async (chat) =>
  Object.fromEntries((await call("changes/list", chat)).files.map(({ path, doubt }) => [path, doubt ?? "own"]));
/** Its two files are in `.git`, where they are no change. */
const WAIT = "touch .git/began; until [ -e .git/go ]; do sleep 0.05; done";

test("undoing a turn changes only its own files, and redo restores them byte for byte", async () => {
  const folder = checkout(await world.repository({ "tool.txt": "one\n", "shell.txt": "two\r\n", "third.txt": "3\n" }));
  const { cwd } = folder;
  const start = folder.contents();
  const prompt = "read tool.txt ;; edit tool.txt one => uno ;; run printf 'dos\\r\\n\\351' >> shell.txt";
  const a = await world.newChat({ cwd, mode: "full", prompt });
  await a.idle();
  const b = await world.newChat({ cwd, mode: "full", prompt: "run echo tres >> third.txt" });
  await b.idle();
  folder.sh("echo mine > untracked.txt; echo '// staged' >> hello-world.js; git add hello-world.js");
  const [all, repository] = [folder.contents(), folder.contents(".git")];

  const diff = await world.reins("diff", a.id);
  expect(diff.stdout).toContain("M tool.txt  +1 -1\n@@ -1 +1 @@\n-one\n+uno\n");
  expect(await doubts(a)).toEqual({ "shell.txt": "own", "tool.txt": "own" });
  expect((await world.reins("undo", a.id, "--json")).json).toMatchObject({ applied: false, writes: 2 });
  expect(folder.contents()).toEqual(all);

  expect((await world.reins("undo", a.id, "--yes")).code).toBe(0);
  expect(folder.contents()).toEqual({ ...all, "tool.txt": start["tool.txt"], "shell.txt": start["shell.txt"] });
  expect(await a.turn("say told")).toBe("told");
  expect(JSON.stringify(world.modelCalls("say told").at(-1).messages)).toMatch(
    /user undid the file changes.*shell\.txt/,
  );

  // The other chat's snapshots go, and these stay.
  await call("chat/delete", b);
  expect((await world.reins("redo", a.id, "--yes")).code).toBe(0);
  expect(folder.contents()).toEqual(all);
  expect(folder.contents(".git")).toEqual(repository);

  expect((await world.reins("commit", a.id, "-m", "Translate")).stdout).toMatch(/^Committed \w+ on main/);
  expect(folder.sh("git status --short")).toBe("M  hello-world.js\n M third.txt\n?? untracked.txt\n");
  await call("chat/delete", a);
  expect(readdirSync(join(world.paths.home, "snapshots"))).toEqual([]);
});

test("what may be someone else's is flagged, and left alone unless picked", async () => {
  const chat = await world.newChat({ prompt: `write first 1 ;; run echo 2 > second ;; run ${WAIT}; echo 3 > third` });
  const folder = checkout(chat.cwd);
  await chat.request();
  folder.write("before-any-call", "mine");
  await chat.allow();
  await chat.request();
  folder.write("while-it-asked", "mine");
  await chat.allow();
  await chat.allow();
  await until(() => chat.file(".git/began") === "");
  const other = await world.newChat({ cwd: chat.cwd, mode: "full", prompt: "write theirs x" });
  await other.idle();
  await expect(call("changes/undo", chat)).rejects.toThrow("still working");
  folder.write(".git/go", "");
  await chat.idle();
  expect(await doubts(chat)).toEqual({
    first: "own",
    second: "appeared",
    third: "appeared",
    theirs: "shared",
    "while-it-asked": "between",
  });

  const { digest } = await call("changes/preview", chat);
  folder.write("first", "mine now");
  await expect(call("changes/undo", chat, { expect: digest })).rejects.toThrow("since the preview");
  const undone = await world.reins("undo", chat.id, "--yes", "--pick", "theirs", "--pick", "third");
  expect(undone.stdout).toMatch(/While this ran: echo 2 > second\n +leave +second/);
  expect(undone).toMatchObject({ code: 1, stdout: expect.stringMatching(/conflict +first/) });
  expect(Object.keys(folder.contents())).toEqual([
    "before-any-call",
    "first",
    "hello-world.js",
    "second",
    "while-it-asked",
  ]);
});

test("what a person saves while a command runs outlives a plain undo", async () => {
  const chat = await world.newChat({ mode: "full", prompt: `run sed -i s/world/there/ hello-world.js; ${WAIT}` });
  const folder = checkout(chat.cwd);
  await until(() => chat.file(".git/began") === "");
  folder.sh("echo mine > notes; touch .git/go");
  await chat.idle();
  expect((await world.reins("undo", chat.id, "--yes")).stdout).toContain("Left alone: 1 file not included.");
  expect(folder.sh("git status --short")).toBe("?? notes\n");
  expect((await world.reins("diff", chat.id, "--turns")).stdout).toContain("(partly undone)");
});

test("a rewind undoes all the turns that it goes back over, and keeps what came between them", async () => {
  const chat = await world.newChat({ mode: "full", prompt: "run seq 20 > list" });
  await chat.idle();
  const { promptId } = await chat.send("run sed -i 1s/1/one/ list");
  await chat.idle();
  // An edit that beat the turn's last snapshot would be flagged.
  expect(await doubts(chat)).toEqual({ list: "appeared" });
  checkout(chat.cwd).sh("sed -i s/^10$/mine/ list");
  await chat.turn("run echo last >> list; touch extra");
  expect((await world.reins("rewind", chat.id, promptId, "--undo", "--pick", "extra")).code).toBe(0);
  expect(chat.file("list")).toBe(checkout(chat.cwd).sh("seq 20 | sed s/^10$/mine/"));
  expect(chat.file("extra")).toBeUndefined();
  await call("changes/undo", chat, { turn: promptId, redo: true });
  expect(chat.file("list")).toMatch(/^one\n.*mine.*20\n$/s);
});

test("what is undone is not undone again, and a commit can take back an earlier one", async () => {
  const chat = await world.newChat({ mode: "full", prompt: "write again x" });
  await chat.idle();
  const folder = checkout(chat.cwd);
  const { turn } = await call("changes/undo", chat);
  folder.write("again", "x");
  expect(await call("changes/undo", chat, { turn })).toMatchObject({ writes: 0 });

  await chat.turn("write brief x");
  const declined = new Terminal(process.execPath, [REINS, "undo", chat.id], { env: world.env, cwd: chat.cwd });
  await declined.shows("1 file? [y/N]");
  declined.press("\r");
  await declined.shows("Nothing was changed.");
  await call("changes/commit", chat, { message: "Add", paths: ["brief"] });
  await chat.turn("run rm brief");
  await call("changes/commit", chat, { message: "Remove", paths: ["brief"] });
  expect(folder.sh("git status --short")).toBe("?? again\n");
});

test("a redo that the host's death cuts short can be undone, and done again", async () => {
  const chat = await world.newChat({ mode: "full", prompt: "run seq 1000 1300 | xargs touch" });
  await chat.idle();
  const folder = checkout(chat.cwd);
  const all = folder.contents();
  await call("changes/undo", chat, { pickAll: true });
  call("changes/undo", chat, { redo: true }).catch(() => {});
  while (!existsSync(join(chat.cwd, "1000"))) await setImmediate();
  await crashHost(world, async () => {});
  await call("changes/undo", chat);
  expect(Object.keys(folder.contents())).toEqual(["hello-world.js"]);
  expect(await call("changes/turns", chat)).toMatchObject([{ undone: 301, cutShort: 0 }]);
  await call("changes/undo", chat, { redo: true });
  expect(folder.contents()).toEqual(all);
});

test("a turn's record outlives the host, and what happened meanwhile is flagged", async () => {
  const chat = await world.newChat({
    mode: "full",
    prompt: `run touch early ;; run ${WAIT} ;; run touch meanwhile`,
  });
  await until(() => chat.file(".git/began") === "");
  expect(await doubts(chat)).toEqual({ early: "appeared" });
  await crashHost(world, async () => {
    checkout(chat.cwd).write(".git/go", "");
    await until(() => chat.file("meanwhile") === "");
  });
  await chat.idle();
  expect(await doubts(chat)).toEqual({ early: "appeared", meanwhile: "unwatched" });
});

test("if the host restarts while a hook runs, the commit is given up or made, and the index agrees", async () => {
  const folder = checkout(await world.repository({ a: "1\n" }));
  const chat = await world.newChat({ cwd: folder.cwd, trust: true, mode: "full", prompt: "run echo 2 > a" });
  await chat.idle();
  folder.write(".git/hooks/pre-commit", `#!/bin/sh\necho $PPID > .git/pid; ${WAIT}\n`);
  folder.sh("chmod +x .git/hooks/pre-commit");
  const state = () => folder.sh("git rev-parse HEAD; git status --short");
  const before = state();

  const committing = world.reins("commit", chat.id, "-m", "Cut short");
  await until(() => chat.file(".git/began") !== undefined);
  await world.reins("restart");
  world.client = await world.connect();
  folder.write(".git/go", "");
  await until(() => !isRunning(Number(chat.file(".git/pid"))));
  expect([(await committing).code, state()]).toEqual([1, before]);

  folder.sh("cd .git; rm began go; mv hooks/pre-commit hooks/commit-msg");
  const again = world.reins("commit", chat.id, "-m", "Again");
  await until(() => chat.file(".git/began") !== undefined);
  await world.reins("restart");
  world.client = await world.connect();
  await again;
  folder.write(".git/go", "");
  await until(() => !folder.sh("ls .git").includes("reins-commit-"));
  expect(folder.sh("git log -1 --format=%s; git status --short")).toBe("Again\n");
});

test("a turn's changes are its own also where the settings turn hooks off", async () => {
  const cwd = await world.repository({ ".claude/settings.json": JSON.stringify({ disableAllHooks: true }) });
  const chat = await world.newChat({ cwd, trust: true, mode: "full", prompt: "run echo x >> hello-world.js" });
  await chat.idle();
  expect(await doubts(chat)).toEqual({ "hello-world.js": "own" });
});

test("undo names the edits that it can't take back", async () => {
  const cwd = await world.repository({ ".gitignore": ".env\n" });
  const outside = join(world.root, "outside");
  const prompt = `write .env A=1 ;; write b two ;; write ${outside} x`;
  const chat = await world.newChat({ cwd, mode: "full", prompt });
  await chat.idle();
  const { stdout } = await world.reins("undo", chat.id, "--yes");
  expect(stdout).toContain(`can't take back the edits to ${outside}, .env.`);
  expect([chat.file("b"), chat.file(".env")]).toEqual([undefined, expect.stringContaining("A=1")]);
});

test("outside a git repository, undo says that it is unavailable", async () => {
  const cwd = mkdtempSync(join(world.root, "plain-"));
  const chat = await world.newChat({ cwd, mode: "full", prompt: "run touch x" });
  await chat.idle();
  const undo = await world.reins("undo", chat.id, "--yes");
  expect(undo).toMatchObject({ code: 1, stderr: expect.stringMatching(/unavailable.*not in a git repository/) });
  await expect(world.newChat({ cwd, worktree: true })).rejects.toThrow("not in a git repository");
  expect(chat.file("x")).toBe("");
});

test("a worktree inherits trust, is forked with its work, and is removed only when nothing is lost", async () => {
  const source = await world.repository({ ".gitignore": ".env\n", ".claude/settings.json": "{}" });
  await world.client.call("folder/trust", { path: source });
  const made = (
    await world.reins("new", "run echo 1 > work", "--cwd", source, "--mode", "full", "--worktree", "--json")
  ).json;
  const chat = new TestChat(world, made);
  expect(await chat.idle()).toMatchObject({ skippedConfig: [], worktree: { source } });
  expect(existsSync(join(source, "work"))).toBe(false);

  const fork = new TestChat(world, (await world.reins("fork", chat.id, "--worktree", "--json")).json);
  expect(await fork.turn("history")).toContain("echo 1 > work");
  await fork.turn("run echo 2 >> work");
  expect([chat.file("work"), fork.file("work")]).toEqual(["1\n", "1\n2\n"]);

  expect((await world.reins("archive", chat.id)).stderr).toContain("uncommitted changes in 1 file");
  checkout(chat.cwd).sh("git add work; git commit -qm Work; echo secret > .env");
  expect((await world.reins("archive", chat.id)).stderr).toContain(".env");
  expect(chat.file(".env")).toBe("secret\n");
  const asked = new Terminal(process.execPath, [REINS, "archive", chat.id], { env: world.env, cwd: source });
  await asked.shows("Delete them with the worktree? [y/N]");
  asked.press("y\r");
  await asked.exited;
  expect(existsSync(chat.cwd)).toBe(false);
  expect(await chat.turn("run cat work")).toBe("done: 1");

  const twin = await call("chat/fork", chat, { key: "twin" });
  checkout(chat.cwd).write(".env", "again");
  expect((await world.reins("archive", chat.id, "--delete-ignored")).stderr).toContain("another chat works in it");
  await world.reins("archive", twin.id, "--delete-ignored");
  expect(existsSync(chat.cwd)).toBe(false);
  await call("chat/delete", twin);
  await call("chat/archive", chat, { archived: false });
  checkout(chat.cwd).write("work", "unsaved");
  expect((await world.reins("delete", chat.id)).stderr).toContain(`${chat.cwd} is kept, because it has uncommitted`);
  expect(chat.file("work")).toBe("unsaved");

  await call("chat/sleep", fork);
  rmSync(fork.cwd, { recursive: true });
  expect(await call("worktree/inspect", fork)).toMatchObject({ state: "missing" });
  await fork.send("say hello");
  expect((await fork.settled()).failure).toMatchObject({
    cause: "folder",
    message: expect.stringContaining("removed outside Reins"),
  });
  expect((await world.reins("archive", fork.id, "--json")).json).toMatchObject({ archived: true });
});

test("a diff has every file, past those that a list holds, but for what the caller may not read", async () => {
  const chat = await world.newChat({ mode: "full" });
  await chat.turn("run for name in $(seq 10001 12100); do echo é > $name; done; echo more >> hello-world.js");
  for (const flags of [[], ["--uncommitted"]]) {
    const { files, more } = (await world.reins("diff", chat.id, ...flags, "--json")).json;
    expect([files.length, more]).toEqual([2_101, 0]);
    expect(files[2_099]).toMatchObject({ path: "12100", patch: "@@ -0,0 +1 @@\n+é\n" });
  }
  expect((await world.reins("diff", chat.id, "--stat")).stdout.trimEnd().split("\n")).toHaveLength(2_101);

  const watcher = await pairDevice(world, { role: "watch" });
  const { stream } = await watcher.open("review/diff", { chat: chat.id, view: "uncommitted", patches: true });
  const patched = [];
  for await (const files of readValues(stream)) patched.push(...files.filter(({ patch }) => patch));
  expect(patched).toMatchObject([{ path: "hello-world.js" }]);
});
