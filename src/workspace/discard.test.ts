import { expect, test } from "vitest";
import { projectWithRemote } from "../../tests/support/branches.ts";
import { readBranch } from "./branch-state.ts";
import { branchLosses, fileLosses } from "./discard.ts";
import { fetchRemote } from "./remotes.ts";

async function setUp() {
  const project = projectWithRemote();
  const task = project.task("task");
  task.commit("echo one > one.txt", "One");
  task.commit("echo 21 >> a.txt", "Two");
  const [repository, main] = [await task.repository(), await project.main.repository()];
  const losses = async ({ made = "task", record = {} } = {}) => {
    const current = task.sh("git branch --show-current").trim() || null;
    const found = await branchLosses(main, { path: task.cwd, made, head: task.id(), current }, record);
    return { ...found, commits: found.commits.map(({ subject }) => subject) };
  };
  return { ...project, task, repository, losses };
}

test("a squash-merged request whose branch was deleted is seen as merged, and a later commit is not overlooked", async () => {
  const { task, repository, colleague, losses } = await setUp();
  task.sh("git push -qu origin task");
  expect(await losses()).toMatchObject({ merged: false, commits: ["Two", "One"] });
  const forge = colleague();
  forge.commit("(echo 0; cat a.txt) > new; mv new a.txt");
  forge.commit("git merge -q --squash origin/task");
  forge.commit("echo changed > one.txt");
  forge.sh("git push -q origin main :task");

  // The forge tells of the merge before any fetch does.
  const record = { pr: { state: "merged", branch: "task", head: task.id() } };
  expect(await losses({ record })).toMatchObject({ merged: true, commits: [] });
  await fetchRemote(repository, "origin");
  expect(await readBranch(repository, {}, true)).toMatchObject({ merged: true, remote: { exists: false } });
  expect(await losses()).toMatchObject({ branch: "task", merged: true, commits: [] });

  task.commit("echo later > later.txt", "Later");
  for (const each of [record, {}])
    expect(await losses({ record: each })).toMatchObject({ merged: false, commits: ["Later"] });
});

test("only a branch that Reins made is deleted, and commits on no branch are listed", async () => {
  const { main, task, losses } = await setUp();
  expect(await losses({ made: null })).toMatchObject({ branch: null, keptBranch: "task", commits: [] });
  task.sh("git branch -m renamed");
  expect(await losses()).toMatchObject({ branch: "renamed", keptBranch: null, commits: ["Two", "One"] });
  task.commit("git switch -q --detach; echo x > x", "Detached");
  main.sh("git switch -q renamed");
  expect(await losses({ made: "renamed" })).toMatchObject({ branch: null, commits: ["Detached"] });
});

test("uncommitted, ignored and overlooked files are all listed, and a locked worktree is refused", async () => {
  const { env, task, repository } = await setUp();
  task.sh(
    "echo x > new.txt; echo key > x.env; git update-index --assume-unchanged b.txt; echo hidden > b.txt; rm a.txt",
  );
  const { uncommitted, ignored } = await fileLosses(repository, env);
  expect([[...uncommitted.keys()].sort(), ignored]).toEqual([["a.txt", "b.txt", "new.txt"], ["x.env"]]);
  task.sh("git worktree lock .");
  await expect(fileLosses(repository, env)).rejects.toThrow("git worktree unlock");
});
