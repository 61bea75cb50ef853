import { setTimeout as pause } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { recordedChat } from "../../../tests/support/recorded-chat.ts";
import { CLOCK_SLACK_MS } from "../../core/attribution.ts";
import { shellWrites } from "../../core/shell-writes.ts";
import { Recording } from "./recording.ts";

/** No snapshot is taken between the calls unless one waits for it, as when they follow each other at once. */
function chatIn(setup: string) {
  const chat = recordedChat(setup);
  onTestFinished(chat.close);
  const history = chat.histories.of(chat.cwd);
  vi.spyOn(history, "markSoon").mockReturnValue();
  vi.spyOn(Recording.prototype, "begin").mockResolvedValue();
  return {
    ...chat,
    history,
    doubts: async () =>
      Object.fromEntries((await chat.review.list(undefined)).files.map(({ path, doubt }) => [path, doubt ?? "own"])),
    /** A person does this between two calls. */
    meanwhile: (script: string) => pause(5 * CLOCK_SLACK_MS).then(() => chat.sh(script)),
  };
}

test("a turn takes a snapshot at each end however many calls it makes, and none if they only read", async () => {
  const chat = chatIn("echo 1 | tee a b > c");
  const mark = vi.spyOn(chat.history, "mark");
  await chat.turn(() => chat.run("cat a | grep 1 2>/dev/null; ls"));
  expect(mark).not.toHaveBeenCalled();
  await chat.turn(async () => {
    await chat.run("sh -c 'echo x > first'");
    await chat.edit("a", () => "2\n");
    await chat.run("sed -i 's/2*$/3/' a b && rm c");
    await chat.allowed("sh -c 'echo y > second'", () => {});
  });
  expect(mark).toHaveBeenCalledTimes(2);
  const { files } = await chat.review.preview({});
  expect(files.map(({ path, doubt, command }) => [path, doubt, command]).sort()).toEqual([
    ["a", undefined, undefined],
    ["b", undefined, undefined],
    ["c", undefined, undefined],
    ["first", "appeared", "sh -c 'echo x > first'"],
    ["second", "appeared", "sh -c 'echo y > second'"],
  ]);
});

test("any gap in a file's chain of calls flags it", async () => {
  const chat = chatIn("mkdir dir; echo 1 | tee before amid after deleted scripted dir/x > whole");
  const change = (name) => chat.run(`echo agent >> ${name}`);
  await chat.turn(async () => {
    for (const name of ["whole", "amid", "after", "scripted"]) await change(name);
    await chat.edit("deleted", () => "2\n");
    await chat.meanwhile("echo mine | tee -a before amid >> after; rm -r deleted dir");
    await chat.run("rm -rf dir");
    await chat.run("sh -c 'echo 2 >> scripted'");
    for (const name of ["before", "amid", "scripted", "whole"]) await change(name);
  });
  const all = chat.contents();
  expect(await chat.doubts()).toEqual({
    ...{ before: "between", amid: "between", after: "between", scripted: "command", whole: "own" },
    ...{ deleted: expect.stringMatching(/between|command/), "dir/x": expect.stringMatching(/between|command/) },
  });
  await chat.undo();
  expect(chat.contents()).toEqual({ ...all, whole: "644 1\n" });
});

test("a file that a person makes while a request waits is not the command's, even if that adds to it", async () => {
  const chat = chatIn("true");
  await chat.turn(async () => {
    await chat.run("sh -c true");
    await chat.allowed("sh -c 'echo 1 | tee -a added made'", () => chat.meanwhile("echo mine | tee added > left"));
    await chat.allowed("sed -i s/mine/ours/ named", () => chat.meanwhile("echo mine > named"));
  });
  expect(await chat.doubts()).toEqual({ added: "between", left: "between", named: "between", made: "appeared" });
});

test("a file that a person makes between calls is not the command's, even if that replaces it", async () => {
  const chat = chatIn("mkdir dir; touch dir/old");
  const replace = (names) => `sh -c 'sed -i s/mine/ours/ ${names}; echo 1 > made'`;
  await chat.turn(async () => {
    await chat.run("sh -c true");
    await chat.allowed(replace("asked dir/new/deep"), () =>
      chat.meanwhile("mkdir dir/new; echo mine | tee asked > dir/new/deep"),
    );
    await chat.meanwhile("echo mine | tee dir/unasked > edited");
    await chat.run(replace("dir/unasked edited"));
    await chat.edit("edited", (text) => `${text}more\n`);
  });
  expect(await chat.doubts()).toEqual({
    ...{ asked: "between", "dir/new/deep": "between", "dir/unasked": "between", edited: "between" },
    made: "appeared",
  });
});

test("what git brought in is not the next command's, even if that replaces it", async () => {
  const chat = chatIn("git commit -qm Start --allow-empty; echo mine > new; git stash -qu");
  await chat.turn(async () => {
    await chat.run("git stash pop");
    await chat.run("sh -c 'sed -i s/mine/ours/ new'");
  });
  expect(await chat.doubts()).toEqual({ new: "git" });
});

test("a person's deletion is not put down to a call that writes beside it", async () => {
  const chat = chatIn("echo 1 | tee first rewritten > later");
  await chat.turn(async () => {
    await chat.history.mark();
    await chat.meanwhile("rm first");
    await chat.edit("own", () => "new\n");
    await chat.history.mark();
    await chat.allowed("sh -c 'echo 3 > made'", () => chat.meanwhile("rm later rewritten"));
    await chat.edit("rewritten", () => "2\n");
  });
  expect(await chat.doubts()).toEqual({ own: "own", made: "appeared", later: "between", rewritten: "between" });
});

test.each([
  ["echo 2 > a; rm new", {}],
  ["echo 2 > a", {}],
  ["git reset -q --hard; git clean -qf", { pickAll: true }],
])("what is saved before the turn's first call comes back when %j is undone", async (command, choice) => {
  const chat = chatIn("echo 1 > a; git add -A; git commit -qm Start");
  await chat.turn(() => chat.allowed(command, () => chat.meanwhile("echo mine | tee a > new")));
  expect(await chat.undo(choice)).toMatchObject({ left: 0 });
  expect(chat.sh("cat a new")).toBe("mine\nmine\n");
});

test("an ignored file that a call names is not stored, and a new rule puts only later files out of sight", async () => {
  const chat = chatIn("echo .env > .gitignore; echo secret > .env");
  await chat.turn(async () => {
    await chat.edit(".env", () => "another secret\n");
    await chat.edit("kept", () => "1\n");
    await chat.edit(".gitignore", (text) => `${text}*.log\n`);
    await chat.run("sh -c 'echo 1 | tee made > out.log'");
  });
  expect(await chat.doubts()).toEqual({ ".gitignore": "own", kept: "own", made: "appeared" });
  const store = await chat.history.store();
  expect(String(await store.readAll(await store.allObjects()))).not.toContain("secret");
});

test("an old file that a command brings into view is listed, and flagged", async () => {
  const chat = chatIn("echo old > .gitignore; echo 1 > old");
  await chat.turn(() => chat.run("sh -c ': > .gitignore'"));
  expect(await chat.doubts()).toEqual({ ".gitignore": "command", old: "existed" });
});

test("calls that run during a snapshot are recorded in their order", async () => {
  const chat = chatIn("echo 1 | tee a > b");
  await chat.turn(async () => {
    await chat.edit("a", () => "2\n");
    const store = await chat.history.store();
    const git = store.git.bind(store);
    // This snapshot has read the files, and has not reported them yet.
    vi.spyOn(store, "git").mockImplementation(async (args, extra) => {
      if (!args.includes("--stage")) return git(args, extra);
      store.git = git;
      for (const name of ["a", "b", "new"]) await chat.edit(name, () => "3\n");
      return git(args, extra);
    });
    await chat.history.mark();
    await chat.history.mark();
  });
  expect(await chat.doubts()).toEqual({ a: "own", b: "own", new: "own" });
  await chat.undo();
  expect(chat.contents()).toEqual({ a: "644 1\n", b: "644 1\n" });
});

test("a switch of branch puts only its own files in doubt", async () => {
  const chat = chatIn(`echo 1 | tee a b > c; git add -A; git commit -qm Start
    git switch -qc other; echo 2 > b; git commit -qam Other; git switch -q main`);
  await chat.turn(async () => {
    await chat.edit("a", () => "2\n");
    await chat.run("git switch -q other");
    await chat.edit("c", () => "2\n");
    await chat.run("sh -c 'echo 1 > made'");
  });
  expect(await chat.doubts()).toEqual({ a: "own", b: "branch", c: "own", made: "appeared" });
});

test.each([
  ["cd src && ls | wc -l", "none"],
  ["echo x > /dev/null", "none"],
  ["grep x a > b", "named"],
  ["touch a; sed -i s/x/y/ b", "named"],
  ["echo $(make)", "any"],
  ["cat a & make", "any"],
  ["ls; git diff --output=a", "any"],
  ["ruff format", "any"],
])("%j can change these files: %s", (command, reach) => {
  expect(shellWrites(command, "/p").reach).toBe(reach);
});
