import { existsSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { checkout, IDENTITY } from "../support/checkout.ts";
import { pairDevice } from "../support/devices.ts";
import { until } from "../support/until.ts";
import { sharedWorld } from "../support/world.ts";
import { crashHost } from "./restarts/rig.ts";

const world = sharedWorld({ env: IDENTITY });

async function project(commands) {
  const main = checkout(await world.repository({ "reins.json": JSON.stringify(commands), ".gitignore": "*.env\n" }));
  await world.reins("trust", main.cwd);
  async function task(script?: string) {
    const chat = await world.newChat({ cwd: main.cwd, worktree: true, mode: "edits" });
    const folder = checkout(chat.cwd);
    if (script) folder.sh(`${script}; git add -A; git commit -qm Work`);
    return Object.assign(chat, { folder, branch: () => world.client.call("branch/state", { chat: chat.id }) });
  }
  return { main, task };
}

test("the queue lands what passes together, keeps what does not, and hands that to its agent", async () => {
  const { main, task } = await project({ check: "! test -e a -a -e b || { echo a and b clash; exit 3; }" });
  const [a, b, c, d] = [await task("echo a > a"), await task("echo b > b"), await task("echo c > a"), await task()];
  await d.turn("write d.txt four");
  expect(await d.branch()).toMatchObject({ uncommitted: 1, additions: 1, next: "commit" });
  expect(await world.client.call("branch/draftMessage", { chat: d.id })).toEqual({ message: "Write d.txt four" });
  expect((await world.reins("list")).stdout).toContain(`  ${basename(main.cwd)} on ${(await d.branch()).branch}\n`);
  d.folder.sh("git add -A; git commit -qm Four");

  const merged = await world.reins("merge", a.id, b.id, c.id, d.id, "--json");
  expect(merged.code).toBe(1);
  expect(merged.json).toMatchObject([
    { state: "landed", checked: true },
    { state: "failed", failure: { cause: "check" } },
    { state: "failed", failure: { cause: "conflict", files: ["a"] } },
    { state: "landed", checked: true },
  ]);
  expect(main.sh("git status --porcelain; ls")).toBe("a\nd.txt\nhello-world.js\nreins.json\n");
  expect((await world.reins("branch", b.id)).stdout).toMatch(/Check +failed.*Next +reins resolve/s);

  await world.reins("resolve", b.id);
  expect(await b.reply()).toMatch(/\na and b clash\n/);
  await world.client.call("branch/resolve", { chat: c.id });
  expect(await c.reply()).toMatch(/stopped at conflicts.*\na\n/s);
  expect(await c.branch()).toMatchObject({ operation: "merge", conflicts: ["a"], next: "resolve" });
  await world.client.call("branch/abort", { chat: c.id });
  expect(await world.reins("update", c.id, "--json")).toMatchObject({ code: 1, json: { conflicts: ["a"] } });
  c.folder.write("a", "a and c\n");
  expect((await world.reins("update", c.id, "--continue")).code).toBe(0);
  expect((await world.reins("merge", c.id, "--squash", "--no-check")).stdout).toContain("with no check run");
  expect([main.read("a"), (await c.branch()).next]).toEqual(["a and c\n", "cleanUp"]);
});

test("the check sees the dependencies that would land, and no edit that would not; the base can then be pushed", async () => {
  const { main, task } = await project({ setup: "cat *.lock >> got.env", check: "grep -qf deps.lock got.env" });
  main.sh(`git -c protocol.file.allow=always submodule -q add ${await world.repository()} lib
    echo 1 > deps.lock; git add -A; git commit -qm Dependencies
    git init -q --bare ${main.cwd}.git; git remote add origin ${main.cwd}.git; git push -qu origin HEAD`);
  const chat = await task();
  await expect.poll(() => world.client.call("setup/state", { chat: chat.id })).toEqual({ state: "done" });
  chat.folder.sh("echo a > a; git add a; git commit -qm Work; echo edit >> lib/hello-world.js");
  main.sh("echo 2 > deps.lock; git commit -qam Upgrade");
  expect((await world.reins("merge", chat.id)).stdout).toMatch(/Not merged.*submodule.*: lib\./s);
  chat.folder.sh("git -C lib checkout -q .");
  expect((await world.reins("merge", chat.id)).stdout).toMatch(/check passed\n.*reins push \w+ --base/);
  expect(chat.folder.read("got.env")).toBe("1\n2\n");

  const phone = await pairDevice(world, { role: "approve" });
  await expect(phone.call("branch/push", { chat: chat.id, base: true })).rejects.toMatchObject({ reason: "forbidden" });
  await world.reins("push", chat.id, "--base");
  expect(main.sh(`git -C ${main.cwd}.git rev-parse --branches`)).toBe(main.sh("git rev-parse HEAD"));
  expect((await chat.branch()).next).toBe("cleanUp");

  chat.folder.sh("echo mine > got.env; echo 3 > deps.lock; git commit -qam Again");
  expect((await world.reins("merge", chat.id)).stdout).toContain("might undo changes to got.env");
  expect(chat.folder.read("got.env")).toBe("mine\n");
});

test("every check follows a change to the dependencies, committed or not, with one set-up", async () => {
  const { main, task } = await project({
    setup: "cat deps.lock >> got.env; echo made > made.lock",
    check: "grep -qf deps.lock got.env",
  });
  main.sh("echo 1 > deps.lock; git add -A; git commit -qm Dependencies");
  const chat = await task();
  const check = () => world.client.call("check/run", { chat: chat.id });
  await check();
  chat.folder.write("deps.lock", "2\n");
  expect(await check()).toMatchObject({ passed: true });
  chat.folder.sh("git add -A; git commit -qm Upgrade");
  await check();

  await world.client.call("chat/setCheck", { chat: chat.id, check: {} });
  await chat.send("read deps.lock ;; edit deps.lock 2 => 3");
  await chat.until(({ autoCheck }) => autoCheck.state === "passed");
  expect(chat.folder.read("got.env")).toBe("1\n2\n3\n");
});

test("a worktree that is older than the project's set-up gets it before its check, unless it was readied by hand", async () => {
  const { main, task } = await project({ check: "test -e ready.env" });
  const [bare, readied] = [await task("echo a > a"), await task("echo b > b; echo mine > ready.env")];
  for (const { id } of [bare, readied])
    await expect.poll(() => world.client.call("setup/state", { chat: id })).toEqual({ state: "done" });
  await world.reins("commands", main.cwd, "--setup", "echo made > ready.env");

  expect((await world.reins("merge", bare.id, readied.id)).code).toBe(0);
  expect([bare, readied].map(({ folder }) => folder.read("ready.env"))).toEqual(["made\n", "mine\n"]);
});

test("in a person's own checkout, Commit is the next step only while some of the chat's work is uncommitted", async () => {
  const main = checkout(await world.repository({ "list.txt": "a\n1\n2\n3\n4\n5\n6\n7\nz\n" }));
  main.write("list.txt", main.read("list.txt").replace("z", "mine"));
  const chat = await world.newChat({ cwd: main.cwd, mode: "edits" });
  const branch = () => world.client.call("branch/state", { chat: chat.id });
  expect(await branch()).toMatchObject({ uncommitted: 1, next: null, steps: ["commit"] });
  await chat.turn("read list.txt ;; edit list.txt a => b");
  expect((await branch()).next).toBe("commit");
  await world.client.call("changes/commit", { chat: chat.id, paths: ["list.txt"], message: "Work" });
  expect(await branch()).toMatchObject({ uncommitted: 1, next: null, steps: ["commit"] });
});

test("a push goes to the branch's own name, and a discard loses only what its preview showed", async () => {
  const { main, task } = await project({ teardown: 'touch "$REINS_ROOT/down.env"' });
  main.sh(`git init -q --bare ${main.cwd}.git; git remote add origin ${main.cwd}.git; git push -q origin HEAD`);
  const chat = await task("echo a > a");
  const { branch } = await chat.branch();
  expect((await world.reins("push", chat.id, "--json")).json).toEqual({ remote: "origin", branch });
  await world.client.call("branch/push", { chat: chat.id });
  expect((await chat.items("notice")).filter(({ text }) => text.startsWith("Pushed"))).toHaveLength(1);
  const phone = await pairDevice(world, { role: "approve" });
  await expect(phone.call("branch/push", { chat: chat.id, force: true })).rejects.toMatchObject({
    reason: "forbidden",
  });

  chat.folder.sh("echo draft > draft; echo key > x.env");
  const { json: preview } = await world.reins("discard", chat.id, "--json");
  expect(preview).toMatchObject({
    applied: false,
    branch,
    commits: [{ subject: "Work" }],
    uncommitted: ["draft"],
    ignored: ["x.env"],
  });
  chat.folder.write("draft", "a later thought");
  await expect(world.client.call("discard/run", { chat: chat.id, expect: preview.digest })).rejects.toThrow(
    "since the preview",
  );

  expect((await world.reins("discard", chat.id, "--yes")).stdout).toContain("Discarded.");
  expect([
    existsSync(chat.cwd),
    existsSync(join(main.cwd, "down.env")),
    main.sh(`git branch --list ${branch}`),
  ]).toEqual([false, true, ""]);
  expect(await chat.state()).toMatchObject({ archived: true, status: "idle" });
  await world.client.call("chat/archive", { chat: chat.id, archived: false });
  expect(chat.folder.read("a")).toBe("a\n");

  // An archived chat has only its branch left.
  await world.client.call("chat/archive", { chat: chat.id, archived: true });
  expect((await world.reins("discard", chat.id, "--yes", "--json")).json).toMatchObject({ applied: true, branch });
  expect(main.sh(`git branch --list ${branch}`)).toBe("");
});

test("a merge can be cancelled, and one that a crash cuts short leaves git whole", async () => {
  const { main, task } = await project({ check: 'until test -e "$REINS_ROOT/go.env"; do sleep 0.1; done' });
  const [a, b] = [await task("echo a > a"), await task("echo b > b")];
  main.sh("echo c > c; git add c; git commit -qm Moved");
  const tip = main.sh("git rev-parse HEAD");
  const start = async () => {
    await world.client.call("merge/start", { chats: [{ chat: a.id }, { chat: b.id }] });
    await until(a.branch, ({ check }) => check?.state === "running");
  };
  await start();
  expect(await a.state()).toMatchObject({ status: "running" });
  await expect(world.client.call("branch/update", { chat: a.id })).rejects.toThrow("being merged");
  await world.reins("merge", a.id, b.id, "--cancel");
  expect([(await a.branch()).merge, (await b.branch()).merge, (await a.state()).status]).toEqual([null, null, "idle"]);

  await start();
  await crashHost(world);
  writeFileSync(join(main.cwd, "go.env"), "");
  for (const chat of [a, b]) {
    expect((await chat.branch()).merge.failure.message).toContain("host stopped");
    expect((await chat.items("notice")).filter(({ text }) => text.includes("host stopped"))).toHaveLength(1);
  }
  expect(main.sh("git rev-parse HEAD; git status --porcelain") + a.folder.sh("git status --porcelain")).toBe(tip);

  // This hook runs once the base's files have moved, and before its ref has.
  const base = main.sh("git symbolic-ref HEAD").trim();
  main.write(
    ".git/hooks/reference-transaction",
    `#!/bin/sh\nif grep -q ' ${base}$'; then rm "$0"; kill -9 ${world.host.pid}; fi\n`,
  );
  main.sh("chmod +x .git/hooks/reference-transaction");
  expect((await world.reins("merge", a.id)).code).toBe(1);
  await world.startHost();
  await until(a.branch, ({ merged }) => merged);
  expect(main.sh("git status --porcelain")).toBe("");
  expect((await world.reins("merge", a.id, b.id, "--json")).json).toMatchObject([
    { wasMerged: true },
    { checked: true },
  ]);
  expect(main.sh("cat a b c")).toBe("a\nb\nc\n");
});
