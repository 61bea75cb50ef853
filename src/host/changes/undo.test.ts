import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { mixedWork, playMixedWork } from "../../../tests/support/mixed-work.ts";
import { recordedChat } from "../../../tests/support/recorded-chat.ts";
import { BRIEF_MS, ONE_WRITE_MS } from "../../core/attribution.ts";
import { Database } from "../../journal/database.ts";
import { undoneLabel } from "../../protocol/changes.ts";

const COMMIT = "git add -A; git commit -qm Start";

function chatIn(setup: string) {
  const chat = recordedChat(setup);
  onTestFinished(chat.close);
  return chat;
}
const actions = ({ files }) =>
  Object.fromEntries(files.map(({ path, action, doubt }) => [path, action === "flagged" ? doubt : action]));
const label = (chat) => undoneLabel(chat.journal.changes.turns("chat").at(-1));

test("plain undo never removes a line that the turn did not write, and redo brings back all", {
  timeout: 180_000,
}, async () => {
  const others = (contents) =>
    Object.values(contents)
      .flatMap((text) => text.slice(4).split("\n"))
      .filter((line) => line && !line.startsWith("agent"));
  const property = fc.asyncProperty(mixedWork, async (steps) => {
    const { chat } = await playMixedWork(steps);
    try {
      const before = chat.contents();
      await chat.undo();
      expect(others(chat.contents())).toEqual(expect.arrayContaining(others(before)));
      expect(chat.contents().own).toBeUndefined();
      await chat.undo({ redo: true });
      expect(chat.contents()).toEqual(before);
    } finally {
      await chat.close();
    }
  });
  await fc.assert(property, {
    seed: Number(process.env.SEED ?? 1),
    numRuns: Number(process.env.RUNS ?? 10),
    endOnFailure: true,
  });
});

test("what git brought in stays, and is listed under its command", async () => {
  const chat = chatIn(`echo 1 | tee a b > c; ${COMMIT}; git switch -qc theirs; echo 2 > b; git commit -qam Theirs
    git switch -q main; echo mine | tee a > new; git stash -qu`);
  await chat.turn(async () => {
    await chat.run("git pull -q . theirs");
    await chat.run("git stash pop");
    await chat.run("sed -i s/1/one/ c");
  });
  const all = chat.contents();
  const done = await chat.undo();
  expect(done.files.map(({ path, action, command }) => [path, action, command])).toEqual([
    ["a", "flagged", "git stash pop"],
    ["b", "flagged", "git pull -q . theirs"],
    ["new", "flagged", "git stash pop"],
    ["c", "restore", undefined],
  ]);
  expect(chat.contents()).toEqual({ ...all, c: "644 1\n" });
  expect(label(chat)).toBe("partly undone");
  expect(await chat.undo({ pickAll: true })).toMatchObject({ writes: 3, left: 0 });
  expect(label(chat)).toBe("undone");
});

test("the only copy of a file that came from out of sight stays, and a plain rename is undone", async () => {
  const chat = chatIn(
    "echo .env > .gitignore; echo key | tee .env ../outside > ../other; echo old > taken; mkdir in; seq 9 > in/file",
  );
  await chat.turn(async () => {
    await chat.run("mv .env app.conf && sed -i s/key/k/ app.conf");
    await chat.run("cp ../outside copied && rm ../outside");
    await chat.run("mv ../other taken");
    await chat.run("mv in out && sed -i s/1/one/ out/file");
  });
  expect(actions(await chat.undo())).toEqual({
    "app.conf": "appeared",
    copied: expect.stringMatching(/appeared|existed/),
    taken: "command",
    "out/file": "restore",
  });
  expect(chat.sh("ls; cat app.conf copied taken")).toBe("app.conf\ncopied\nin\ntaken\nk\nkey\nkey\n");
});

test("what is saved while a command runs stays, also in a file that the command names", async () => {
  const chat = chatIn("echo 1 | tee own both read saved > deleted");
  await chat.turn(() =>
    chat.run("cat read; sed -i s/1/2/ own both", async () => {
      await pause(ONE_WRITE_MS * 1.5);
      chat.sh("echo mine | tee -a both read saved > made; rm deleted");
    }),
  );
  chat.write("saved", "saved again\n");
  const all = chat.contents();
  expect(await chat.undo()).toMatchObject({ conflicts: 0, left: 5 });
  expect(chat.contents()).toEqual({ ...all, own: "644 1\n" });
});

test("a save stays if a command skipped its write to that file, or if an edit's hooks were still running", async () => {
  const chat = chatIn("echo 1 | tee skipped hooked > slow");
  const hooks = () => pause(BRIEF_MS + ONE_WRITE_MS);
  await chat.turn(async () => {
    await chat.run("grep -q 1 skipped || echo 1 >> skipped", () => chat.sh("echo mine >> skipped"));
    await chat.edit(
      "hooked",
      () => "2\n",
      () => hooks().then(() => chat.sh("echo mine >> hooked")),
    );
    await chat.edit(
      "slow",
      () => "2\n",
      () => hooks().then(() => chat.sh("touch slow")),
    );
  });
  expect(actions(await chat.undo())).toEqual({ skipped: "command", hooked: "command", slow: "restore" });
  expect(chat.sh("cat skipped hooked slow")).toBe("1\nmine\n2\nmine\n1\n");
});

test("undo and redo remove only the folders that were made for the files", async () => {
  const chat = chatIn("mkdir -p uploads/tmp gone/deep; echo 1 > gone/deep/file");
  const folders = () => chat.sh("find * -type d | sort");
  const before = folders();
  await chat.turn(async () => {
    for (const name of ["uploads/tmp/a", "uploads/tmp/new/b", "made/deep/z", "made/deep/c"])
      await chat.edit(name, () => name);
    await chat.run("rm -r gone");
  });
  const after = folders();
  await chat.undo();
  expect(folders()).toBe(before);
  await chat.undo({ redo: true });
  expect(folders()).toBe(after);
});

test("all flagged files can be picked, though a list holds fewer, and the turn's own are always listed", async () => {
  const chat = chatIn("echo 1 > own");
  await chat.turn(() => chat.run("echo 2 > own; seq 2500 | xargs touch"));
  const plan = await chat.review.preview({});
  expect([plan.left, plan.more, actions(plan).own]).toEqual([2_500, 501, "restore"]);
  expect(await chat.undo({ pickAll: true, skip: ["999"] })).toMatchObject({ writes: 2_500, left: 1 });
  expect(Object.keys(chat.contents()).sort()).toEqual(["999", "own"]);
});

test("any file can be left out of an undo or a redo, and a conflict makes the undo partial", async () => {
  const chat = chatIn("echo 1 | tee a b c > d");
  await chat.turn(() => chat.run("sed -i s/1/2/ a b c d"));
  chat.write("c", "3\n");
  await expect(chat.undo({ skip: ["typo"] })).rejects.toThrow("typo is not among");
  expect(actions(await chat.undo({ skip: ["b"] }))).toEqual({
    a: "restore",
    b: "skipped",
    c: "conflict",
    d: "restore",
  });
  expect(label(chat)).toBe("partly undone");
  await chat.undo({ redo: true, skip: ["d"] });
  expect(chat.sh("cat a b c d")).toBe("2\n2\n3\n1\n");
});

test("over several turns, a file that is unticked is not touched", async () => {
  const chat = chatIn("true");
  const turn = await chat.turn(() => chat.run("echo 1 > a"));
  await chat.turn(() => chat.edit("a", () => "2\n"));
  expect(await chat.undo({ turn, onward: true })).toMatchObject({ writes: 0, files: [{ doubt: "appeared" }] });
  await chat.undo({ turn, onward: true, pick: ["a"] });
  expect(existsSync(join(chat.cwd, "a"))).toBe(false);
});

test("over several turns, a file that is in conflict in one is not touched", async () => {
  const chat = chatIn("seq 20 > a");
  const turn = await chat.turn(() => chat.run("sed -i 1s/1/one/ a"));
  await chat.turn(() => chat.run("echo last >> a"));
  chat.sh("sed -i s/one/mine/ a");
  const all = chat.contents();
  expect(await chat.undo({ turn, onward: true })).toMatchObject({ writes: 0, conflicts: 1 });
  expect(chat.contents()).toEqual(all);
});

test("of what the first release recorded, only what edit calls account for is undone", async () => {
  const chat = chatIn("echo 1 | tee edited > saved");
  await chat.turn(async () => {
    await chat.edit("edited", () => "2\n");
    await chat.run("true", () => chat.sh("echo mine | tee saved > made"));
  });
  const database = new Database(join(chat.home, "journal.db"));
  database.run("UPDATE changed_files SET body = json_remove(body, '$.checked', '$.doubt', '$.command')");
  database.close();
  expect(actions(await chat.undo())).toEqual({ edited: "restore", saved: "unproven", made: "unproven" });
});

test("what is saved while an edit call that is then refused works on a file is flagged", async () => {
  const chat = chatIn(`touch start; ${COMMIT}`);
  await chat.turn(() =>
    chat.call({ tool: "Write", category: "edit", path: join(chat.cwd, "named") }, () => {
      chat.sh("echo 0 | tee named > other");
      return { status: "denied" };
    }),
  );
  expect(actions(await chat.undo())).toEqual({ named: "between", other: "between" });
});
