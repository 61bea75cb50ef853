import { expect, test } from "vitest";
import { projectWithRemote } from "../../tests/support/branches.ts";
import { readBranch } from "./branch-state.ts";
import { land } from "./landing.ts";
import { Repository } from "./repository.ts";

function setUp() {
  const project = projectWithRemote();
  const task = project.task("task");
  task.commit("sed -i.bak 's/^1$/one/' a.txt; rm a.txt.bak; echo new > new.txt");
  const merge = async (options = {}, from = task) =>
    land({
      repository: await from.repository(),
      record: { base: "main" },
      head: from.id(),
      report() {},
      inCheckout: async (root, work) => work(await Repository.find(root, project.env)),
      ...options,
    });
  return { ...project, addTask: project.task, task, merge };
}

test("uncommitted, staged and ignored work in other files of the main checkout is untouched", async () => {
  const { main, task, merge } = setUp();
  main.sh("git config merge.autoStash true; git config branch.main.mergeOptions --squash");
  main.sh("echo staged > b.txt; git add b.txt; echo edited > b.txt; echo mine > notes.txt; echo key > x.env");
  const before = main.status();
  expect(await merge()).toEqual({ base: "main", commit: task.id(), checked: false });
  expect([main.id(), main.status(), main.read("new.txt")]).toEqual([task.id(), before, "new\n"]);
  expect(main.sh("cat b.txt notes.txt x.env; git show :b.txt")).toBe("edited\nmine\nkey\nstaged\n");
});

test("work in the same files refuses the merge, names them and their checkout, and nothing changes", async () => {
  const { main, task, merge } = setUp();
  task.commit("echo theirs > x.env; echo file > cache; mkdir y.env; echo in > y.env/f; git add -f x.env y.env");
  main.commit("echo later > later.txt");
  main.sh(
    "echo mine >> a.txt; echo mine > new.txt; echo key > x.env; echo key > y.env; mkdir cache; echo k > cache/z.env",
  );
  const snapshot = () => [main.contents(), task.contents(), main.sh("git for-each-ref; git status --porcelain")];
  const before = snapshot();
  await expect(merge()).rejects.toThrow(`in ${main.cwd}: a.txt, cache/z.env, new.txt, x.env, y.env.`);
  expect(snapshot()).toEqual(before);
});

test("an edit that is made in the main checkout during the check is not overwritten", async () => {
  const { main, merge } = setUp();
  await expect(merge({ check: async () => main.write("new.txt", "mine") })).rejects.toThrow("new.txt");
  expect([main.id(), main.read("new.txt")]).toEqual([main.id("origin/main"), "mine"]);
});

test.each([
  ["in another worktree", "git switch -qc other; git worktree add -q ../holder main", "../holder"],
  ["nowhere", "git switch -qc other", "."],
  ["nowhere, and exists only on the remote", "git switch -qc other; git branch -qD main", "."],
])("the base is checked out %s, and no checkout shows the merge reversed", async (_where, script, folder) => {
  const { main, task, merge } = setUp();
  main.sh(script);
  await merge();
  expect([main.id("refs/heads/main"), main.id("main@{upstream}")]).toEqual([task.id(), main.id("origin/main")]);
  expect(main.status() + task.status() + main.sh(`git -C ${folder} status --porcelain`)).toBe("");
});

test("a base that is being rebased is left alone", async () => {
  const { main, merge } = setUp();
  main.commit("echo c > c.txt");
  main.sh("GIT_SEQUENCE_EDITOR='echo break >' git rebase -qi HEAD~");
  await expect(merge()).rejects.toThrow(`A rebase is under way on main in ${main.cwd}`);
});

test("the check sees the very tree that lands, and runs again if the base moves", async () => {
  const { main, task, merge } = setUp();
  main.commit("echo c > c.txt", "Before");
  const checked = [];
  const check = async () => {
    if (checked.push(task.id("HEAD^{tree}")) === 1) main.commit("echo d > d.txt", "During");
  };
  expect(await merge({ check })).toMatchObject({ checked: true });
  expect([checked.length, checked[1], task.read("d.txt")]).toEqual([2, main.id("HEAD^{tree}"), "d\n"]);
  expect(main.sh("git log --first-parent --format=%s")).toBe("Merge task into main\nDuring\nBefore\nFirst\n");
  expect(await readBranch(await task.repository(), {}, true)).toMatchObject({ merged: true, ahead: 0 });
});

test("nothing lands but the commit that was asked for, as it was checked", async () => {
  const { main, task, merge, addTask } = setUp();
  const [start, reviewed] = [main.id(), task.id()];
  await expect(merge({}, addTask("empty"))).rejects.toThrow("nothing to merge");
  await expect(merge({}, main)).rejects.toThrow("works on main itself");
  await expect(merge({ check: () => Promise.reject(new Error("It failed")) })).rejects.toThrow("It failed");
  await expect(merge({ check: async () => task.write("b.txt", "fixed") })).rejects.toThrow("b.txt changed during");
  await expect(merge()).rejects.toThrow("uncommitted changes in b.txt");
  task.commit("true");
  await expect(merge({ head: reviewed })).rejects.toThrow("has changed since");
  await expect(merge({ check: async () => task.commit("echo z > z") })).rejects.toThrow("The branch changed during");
  expect(main.id()).toBe(start);
});

test("a conflict names its files, and leaves no merge under way", async () => {
  const { main, task, merge } = setUp();
  main.commit("echo other > new.txt");
  const head = task.id();
  await expect(merge()).rejects.toMatchObject({ failure: { cause: "conflict", files: ["new.txt"] } });
  expect([task.id(), task.status()]).toEqual([head, ""]);
});

test("a squash is one commit, is seen as merged after the base moves on, and does not land twice", async () => {
  const { main, task, merge } = setUp();
  task.commit("echo more > more.txt", "More");
  main.commit("echo 21 >> a.txt");
  const squash = (messages) => messages.join(" and ");
  await merge({ squash });
  expect(main.sh("git log --format=%s")).toBe("Work and More\nWork\nFirst\n");
  main.commit("echo rewritten > more.txt");
  const tip = main.id();
  expect(await readBranch(await task.repository(), {}, true)).toMatchObject({ merged: true });
  expect([await merge({ squash }), main.id()]).toEqual([{ base: "main", wasMerged: true }, tip]);
});

test.each(["updating", "checking", "landing"])(
  "a stop before %s leaves git whole, and the next merge lands",
  async (step) => {
    const { main, task, merge } = setUp();
    main.commit("echo c > c.txt");
    const tip = main.id();
    const report = ({ state }) => {
      if (state === step) throw new Error("Stopped");
    };
    await expect(merge({ report, check: async () => {} })).rejects.toThrow("Stopped");
    expect([main.id(), main.status(), task.status(), main.sh("find .git -name '*.lock' -o -name MERGE_HEAD")]).toEqual([
      tip,
      "",
      "",
      "",
    ]);
    await merge();
    expect(main.read("new.txt")).toBe("new\n");
  },
);

test("with no identity, or a hook that refuses, the cause is named and nothing changes", async () => {
  const { main, task, merge } = setUp();
  main.commit("echo c > c.txt; git config user.useConfigOnly true");
  const before = main.sh("git for-each-ref");
  const repository = await task.repository({ GIT_AUTHOR_EMAIL: undefined, GIT_COMMITTER_EMAIL: undefined });
  await expect(merge({ repository })).rejects.toThrow("git config --global user.email");
  main.sh(
    "printf '#!/bin/sh\\necho Not today; exit 1' > .git/hooks/pre-merge-commit; chmod +x .git/hooks/pre-merge-commit",
  );
  await expect(merge()).rejects.toThrow("Not today");
  expect([main.sh("git for-each-ref"), task.status()]).toEqual([before, ""]);
});
