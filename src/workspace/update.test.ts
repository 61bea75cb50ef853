import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { projectWithRemote } from "../../tests/support/branches.ts";
import { findBase } from "./base.ts";
import { readBranch } from "./branch-state.ts";
import { abortOperation, finishOperation } from "./conflicts.ts";
import { requireMayRun } from "./trust.ts";
import { updateBranch } from "./update.ts";

async function setUp(base = "main") {
  const project = projectWithRemote();
  const task = project.task("task", base);
  const repository = await task.repository();
  const update = () => updateBranch(repository, () => findBase(repository, base));
  return { ...project, task, repository, update, state: () => readBranch(repository, { base }, true) };
}

test("an update fetches, and what it brings in is not counted as the branch's own", async () => {
  const { task, colleague, update, state } = await setUp();
  expect(await state()).toMatchObject({ branch: "task", base: "main", ahead: 0, merged: false, additions: 0 });
  task.commit("echo own > b.txt");
  task.sh("printf 'x\\ny' > untracked.txt");
  const other = colleague();
  other.commit("seq 1 50 > theirs.txt");
  other.sh("git push -q");
  expect(await update()).toEqual({ commits: 1, conflicts: [] });
  expect(await state()).toMatchObject({ ahead: 2, behind: 0, uncommitted: 1, additions: 3, deletions: 1 });
  expect(await update()).toEqual({ commits: 0, conflicts: [] });
});

test("a branch from origin/main takes in no local commit that was never pushed", async () => {
  const { main, update } = await setUp("origin/main");
  main.commit("echo private > private.txt");
  expect(await update()).toEqual({ commits: 0, conflicts: [] });
});

test("an update overwrites no ignored or uncommitted file", async () => {
  const { main, task, update } = await setUp();
  task.commit("echo own > own.txt");
  main.commit("echo theirs > x.env; git add -f x.env; echo theirs > b.txt");
  task.sh("echo secret > x.env; echo mine > b.txt");
  await expect(update()).rejects.toThrow("b.txt, x.env");
  expect(task.sh("cat x.env b.txt")).toBe("secret\nmine\n");
});

test("conflicts are shown, can be aborted with nothing lost, and are finished only once resolved", async () => {
  const { main, task, repository, update, state } = await setUp();
  task.commit("echo ours > 'é b.txt'; echo ours > b.txt; printf 'o\\0' > image");
  main.commit("echo theirs > 'é b.txt'; rm b.txt; printf 't\\0' > image; echo c > c.txt");
  const [head, files] = [task.id(), ["b.txt", "image", "é b.txt"]];
  task.write("notes", "mine");
  await expect(update()).rejects.toThrow("Commit the 1 file with uncommitted changes first");
  task.sh("rm notes");
  expect((await update()).conflicts.sort()).toEqual(files);
  await expect(update()).rejects.toThrow("A merge is under way");

  task.sh("echo half > 'é b.txt'; echo edited > c.txt; echo unrelated >> a.txt");
  const saved = await abortOperation(repository);
  expect([task.id(), task.status()]).toEqual([head, " M a.txt\n"]);
  expect(task.sh(`git show '${saved}:é b.txt' ${saved}:c.txt`)).toBe("half\nedited\n");

  task.sh("git checkout a.txt");
  await update();
  task.sh("git add 'é b.txt'");
  await expect(finishOperation(repository)).rejects.toThrow("not resolved yet: b.txt, image, é b.txt.");
  task.sh("echo both > 'é b.txt'; rm b.txt; git add image");
  expect(await state()).toMatchObject({ operation: "merge", conflicts: ["b.txt", "é b.txt"], unresolved: [] });
  expect(await finishOperation(repository)).toEqual([]);
  expect(await state()).toMatchObject({ operation: null, behind: 0, uncommitted: 0 });
  expect(task.sh("git log -1 --format=%B; git show 'HEAD:é b.txt'")).toBe("Merge main into task\n\nboth\n");
  await expect(abortOperation(repository)).rejects.toThrow("No merge");
});

test("a rebase that the agent began is finished one commit at a time", async () => {
  const { main, task, repository, state } = await setUp();
  task.commit("echo ours > b.txt");
  task.commit("echo ours > a.txt");
  main.commit("echo theirs > a.txt; echo theirs > b.txt");
  task.sh("! git rebase main");
  expect(await state()).toMatchObject({ operation: "rebase", unresolved: ["b.txt"] });
  task.write("b.txt", "both\n");
  expect(await finishOperation(repository)).toEqual(["a.txt"]);
  task.write("a.txt", "both\n");
  expect(await finishOperation(repository)).toEqual([]);
  expect(await state()).toMatchObject({ branch: "task", ahead: 2, behind: 0 });
});

test("an untrusted repository's programs refuse a change, and reading its state runs none", async () => {
  const { root, main, task, repository } = await setUp();
  task.commit("echo ours > b.txt; echo '* merge=own filter=own' > .gitattributes");
  main.commit("echo theirs > b.txt; echo '* merge=own filter=own' > .gitattributes");
  await requireMayRun(repository, "A push", false);
  task.sh("echo edit >> a.txt");
  for (const key of ["merge.own.driver", "filter.own.clean", "credential.helper"])
    main.sh(`git config ${key} 'touch ${root}/ran'`);
  await expect(requireMayRun(repository, "A push", false)).rejects.toThrow(
    "filter.own.clean, merge.own.driver, credential.helper",
  );
  expect(await readBranch(repository, {}, false)).toMatchObject({ merged: false, uncommitted: 1 });
  expect(existsSync(join(root, "ran"))).toBe(false);
});

test("several worktrees update at once, and a submodule follows the base", async () => {
  const project = projectWithRemote();
  const { root, main, colleague } = project;
  main.sh("git init -q ../library; git -C ../library commit -q --allow-empty -m One");
  main.commit(`git -c protocol.file.allow=always submodule -q add ${root}/library library`);
  main.sh("git push -q; git -C ../library commit -q --allow-empty -m Two");
  const other = colleague();
  other.sh(
    `git update-index --cacheinfo 160000,$(git -C ../library rev-parse HEAD),library; git commit -qm Bump; git push -q`,
  );
  const checkouts = [main, project.task("one"), project.task("two")];
  await Promise.all(
    checkouts.map(async (each) => {
      const repository = await each.repository();
      await updateBranch(repository, () => findBase(repository, "main"));
    }),
  );
  expect(checkouts.map((each) => each.id() + each.status())).toEqual(Array(3).fill(other.id()));
});
