import { execFileSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { freeBranchName, slugOf } from "./branch-name.ts";
import { branchOfWorktree } from "./head.ts";
import { Repository } from "./repository.ts";
import { listBranches, listWorkspaces } from "./starting-points.ts";
import { addWorktree, discardWorktree } from "./worktree.ts";
import { planWorktree } from "./worktree-plan.ts";

/** The clone's `main` is one commit behind the remote's, which also has the branch `feature`. */
async function clone() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "reins-plan-")));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const env = { PATH: process.env.PATH, HOME: root };
  const identity = ["-c", "user.name=A", "-c", "user.email=a@example.com"];
  const git = (folder, ...args) =>
    String(execFileSync("git", [...identity, "-C", folder, ...args], { cwd: root, env, stdio: "pipe" })).trim();
  git(".", "init", "-q", "-b", "main", "origin");
  git("origin", "commit", "--allow-empty", "-m", "First");
  git(".", "clone", "origin", "clone");
  git("origin", "commit", "--allow-empty", "-m", "Second");
  git("origin", "branch", "feature");
  git("clone", "fetch");
  const repository = await Repository.find(join(root, "clone"), env);
  async function add(name, request) {
    const plan = await planWorktree(repository, request);
    const path = await addWorktree(repository, join(root, name), plan, { trusted: false, withChanges: false });
    return { ...plan, path, discard: () => discardWorktree(repository, path, plan) };
  }
  return { root, git, repository, add };
}

test.each([
  ["Please fix the login redirect, it's broken on Safari since Monday", "fix-login-redirect-its-broken"],
  ["Größe prüfen", "größe-prüfen"],
  ["修复登录", "修复登录"],
  ["Use sk-test-0123456789abcdefghij at https://a.example/x with PASSWORD=hunter2 now", "use-now"],
  ["--force ../.lock @{", "force-lock"],
  ["?!", ""],
])("the task %j names its branch %j", (task, slug) => {
  expect(slugOf(task)).toBe(slug);
});

test("a name gives way to the branches that git could not have beside it", () => {
  expect(freeBranchName("fix", ["reins/Fix", "reins/fix-2/part"])).toBe("reins/fix-3");
  expect(freeBranchName("fix", ["reins"])).toBe("reins-fix");
});

test("a branch from origin/main does not track it, whatever the person's settings say", async () => {
  const { git, add } = await clone();
  git("clone", "config", "branch.autoSetupMerge", "always");
  const made = await add("work", { base: "origin/main", task: "Fix login" });
  expect(made).toMatchObject({ branch: "reins/fix-login", base: "origin/main", warning: undefined });
  expect(git("work", "log", "-1", "--format=%s")).toBe("Second");
  expect(git("work", "for-each-ref", "--format=%(upstream)", "refs/heads/reins")).toBe("");

  expect((await add("other", { base: "origin/HEAD" })).base).toBe("origin/main");

  git("work", "branch", "-m", "renamed");
  expect(branchOfWorktree(made.path)).toBe("renamed");
});

test("the default base is the current commit, and a base that is behind its remote says so", async () => {
  const { root, git, repository, add } = await clone();
  git("origin", "branch", "reins/fix");
  git("clone", "fetch");
  git("clone", "tag", "main", "origin/main");
  const warning = "main is 1 commit behind origin/main.";
  expect(await add("one", { task: "fix" })).toMatchObject({ branch: "reins/fix-2", base: "main", warning });
  expect(await add("two", { base: "main" })).toMatchObject({ warning });
  expect(["one", "two"].map((name) => git(name, "log", "-1", "--format=%s"))).toEqual(["First", "First"]);

  rmSync(join(root, "two"), { recursive: true });
  expect(await listWorkspaces(repository)).toEqual([
    { path: join(root, "clone"), branch: "main" },
    { path: join(root, "one"), branch: "reins/fix-2" },
  ]);
  const branches = await listBranches(repository);
  expect(branches).toContainEqual({ name: "origin/feature", isRemote: true });
  expect(branches.map(({ name }) => name)).not.toContain("origin/HEAD");
});

test("an existing branch is checked out, and outlives a worktree that is taken back", async () => {
  const { git, add } = await clone();
  git("clone", "branch", "mine");
  const mine = await add("one", { branch: "mine" });
  expect(git("one", "branch", "--show-current")).toBe("mine");
  const remote = await add("two", { branch: "feature" });
  expect(git("two", "rev-parse", "--abbrev-ref", "@{upstream}")).toBe("origin/feature");
  const fresh = await add("three", { branch: "fresh", base: "feature" });
  expect([mine, remote, fresh].map(({ existed }) => existed)).toEqual([true, true, false]);

  for (const each of [mine, remote, fresh]) await each.discard();
  expect(git("clone", "branch", "--format=%(refname:short)")).toBe("main\nmine");
});

test("bad input names its cause and changes nothing", async () => {
  const { git, add } = await clone();
  const state = () => git("clone", "for-each-ref") + git("clone", "worktree", "list");
  const before = state();
  for (const [request, message] of [
    [{ base: "nope" }, /"nope" is no branch, tag or commit.*git fetch/],
    [{ base: "--all" }, "is no branch, tag or commit"],
    [{ base: "^main" }, "is no branch, tag or commit"],
    [{ base: "main..feature" }, "is no branch, tag or commit"],
    [{ base: "nope", branch: "feature" }, "is no branch, tag or commit"],
    [{ branch: "-f" }, "begins with a dash"],
    [{ branch: "HEAD" }, "its own meaning"],
    ...["a b", "a..b", "x.lock", "@{-1}", "a//b", "a\0"].map((branch) => [{ branch }, "can't be a branch's name"]),
    [{ branch: "main/x" }, 'beside "main"'],
    [{ branch: "main" }, /already checked out in .*clone\. Start the chat in that folder/],
    [{ branch: "origin/main" }, "already checked out"],
  ]) {
    await expect(add("work", request), JSON.stringify(request)).rejects.toThrow(message);
  }
  expect(state()).toBe(before);
});
