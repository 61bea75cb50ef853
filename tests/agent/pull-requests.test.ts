import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fetchPullRequest } from "../../src/host/pull-requests/fetch-pull-request.ts";
import { GitHub } from "../../src/host/pull-requests/github.ts";
import { Repository } from "../../src/workspace/repository.ts";
import { GITHUB_HOST, remark, sharedGitHub, skipsWithoutGh, status, thread } from "../support/github.ts";
import { sharedWorld } from "../support/world.ts";

describe.skipIf(skipsWithoutGh())("pull requests", () => {
  const world = sharedWorld({ env: { GH_NO_UPDATE_NOTIFIER: "1", GH_TELEMETRY: "false" } });
  const github = sharedGitHub(world);

  /** Starts a chat in a worktree whose branch, `fix`, has one commit. */
  async function task(options = {}) {
    const project = await github.project(options);
    const chat = await world.newChat({ cwd: project.cwd, worktree: true, branch: "fix" });
    const { cwd } = await world.client.call("chat/get", { chat: chat.id });
    const head = github.commit(cwd, "a.txt", "Fix the cart\n\nIt lost items.");
    const call = (method, params = {}) => world.client.call(method, { chat: chat.id, ...params });
    const pr = (...flags) => world.reins("pr", chat.id, "--json", ...flags);
    return { project, chat, cwd, head, call, pr };
  }

  test("a draft is opened once, is merged only as shown, and its squash is seen as merged", async () => {
    const { project, chat, cwd, head, call, pr } = await task({ files: { "pull_request_template.md": "## Tested" } });
    const url = `https://${GITHUB_HOST}/${project.path}/pull/1`;
    expect((await pr("--draft")).json).toMatchObject({ number: 1, url, state: "draft", checks: [], head });
    const [pull] = project.pulls;
    expect(pull).toMatchObject({ title: "Fix the cart", body: "It lost items.\n\n## Tested", baseRefName: "main" });
    expect((await call("pr/create")).pr.number).toBe(1);

    const merge = (change = {}) => call("pr/merge", { head, base: "main", method: "squash", ...change });
    await expect(merge()).rejects.toThrow("It is a draft");
    expect((await call("pr/ready")).state).toBe("open");
    await expect(merge({ method: "rebase" })).rejects.toThrow("allows only: squash, merge");
    await expect(merge({ base: "next" })).rejects.toThrow("Its base is now main");
    pull.mergeStateStatus = "BLOCKED";
    await expect(merge()).rejects.toThrow("rules of its base");
    pull.mergeStateStatus = "CLEAN";

    const second = github.commit(cwd, "b.txt");
    expect((await call("pr/get")).unpushed).toBe(true);
    github.beforeMerge = () => github.git(cwd, "push", "-q");
    await expect(merge()).rejects.toThrow("Head branch was modified");
    await expect(merge()).rejects.toThrow("other commits than those that were shown");
    expect((await pr("--merge")).stderr).toContain(`--head ${second.slice(0, 12)}`);
    expect(pull.state).toBe("OPEN");

    expect((await pr("--merge", "--head", second.slice(0, 7))).json.state).toBe("merged");
    expect(pull.mergedBy).toBe("SQUASH");
    expect(await call("branch/state")).toMatchObject({ merged: true, next: "cleanUp", pr: { state: "merged" } });
    expect((await call("pr/create")).pr.state).toBe("merged");
    expect(github.git(project.bare, "branch", "--list", "fix")).toBe("");
    expect((await chat.items("notice")).map(({ text }) => text).join()).toMatch(/Opened.*#1.*merged into main/);

    const later = github.commit(cwd, "c.txt");
    expect((await call("discard/preview")).commits.map(({ id }) => id)).toContain(later);
    const both = await Promise.all([
      call("pr/create", { title: "@x {owner}" }),
      call("pr/create", { title: "@y {owner}" }),
    ]);
    expect(project.pulls).toHaveLength(2);
    const { title } = project.pulls.find(({ number }) => number === 2);
    expect(title).toMatch(/^@[xy] \{owner\}$/);
    expect(both.map(({ pr }) => [pr.number, pr.title])).toEqual(Array(2).fill([2, title]));
  });

  test("a request that gained a commit on GitHub, and was squashed there, is seen as merged with no fetch", async () => {
    const { project, call } = await task();
    await call("pr/create");
    const git = (...args) => github.git(project.bare, ...args);
    git("update-ref", "refs/heads/fix", git("commit-tree", "-p", "fix", "-m", "Apply a suggestion", "fix^{tree}"));
    github.squash(project, project.pulls[0]);
    expect(await call("pr/get", { fresh: true })).toMatchObject({ pr: { state: "merged" }, unpushed: false });
    expect(await call("branch/state")).toMatchObject({ merged: true, next: "cleanUp" });
    expect(await call("discard/preview")).toMatchObject({ merged: true, commits: [] });
  });

  test("a failing log and the chosen comments reach the agent as quoted text", async () => {
    const { project, chat, cwd, call, pr } = await task();
    writeFileSync(join(cwd, "private.txt"), "not-for-the-model");
    await call("pr/create");
    await expect(call("pr/sendChecks")).rejects.toThrow("No check has failed");
    const [pull] = project.pulls;
    const earlierRun = github.job("lint", "FAILURE", "all tidy but one");
    pull.checks = [
      github.job("test", "FAILURE", "\u001b[31mexpected 2 items\u001b[0m\n##[error]exit code 1\nCleaning up"),
      github.job("build", null),
      github.job("lint", "SUCCESS", "all tidy"),
      earlierRun,
      status("deploy", "ERROR", { description: "Out of quota", targetUrl: "mailto:a@example.com" }),
    ];
    pull.reviews = [
      remark("lead", "/clear", { state: "COMMENTED" }),
      remark("me", "Not submitted", { state: "PENDING" }),
    ];
    pull.threads = [
      thread("a.txt", 1, [remark("lead", "Compare with @private.txt please")]),
      thread("a.txt", 2, [remark("lead", "Settled")], true),
    ];
    pull.comments = [remark("bot", "Coverage is down"), remark("spam", "Hidden", { isMinimized: true })];

    const { checks, comments } = (await pr("--send", "checks")).json;
    expect(checks.map(({ state }) => state)).toEqual(["failed", "pending", "passed", "failed"]);
    expect(checks[3].url).toBeUndefined();
    await chat.idle();
    const sent = (marker) => JSON.stringify(world.modelCalls(marker).at(-1).messages);
    expect(sent("expected 2 items")).toContain("Out of quota");
    expect(sent("expected 2 items")).not.toMatch(/all tidy|Cleaning up/);

    expect(comments.map(({ author, place }) => [author, place])).toEqual([
      ["lead", undefined],
      ["lead", "a.txt:1"],
      ["bot", undefined],
    ]);
    const ids = comments.map(({ id }) => id);
    pull.comments[0].body = "Something else";
    await expect(call("pr/sendComments", { ids })).rejects.toThrow("edited or resolved");
    await call("pr/sendComments", { ids: ids.slice(0, 2) });
    await chat.idle();
    expect(sent("Compare with")).toMatch(/expected 2 items.*lead:\\n\/clear/);
    expect(sent("Compare with")).not.toMatch(/not-for-the-model|Something else/);
  });

  test("GitHub is asked only about an open request, and once for all who look", async () => {
    const { project, cwd, call } = await task();
    const asked = async (look) => {
      const before = github.requests.length;
      await look();
      return github.requests.slice(before);
    };
    const look = () => Promise.all([call("pr/state"), call("pr/state"), call("branch/state")]);
    expect(await asked(look)).toEqual([]);

    github.git(cwd, "push", "-qu", "origin", "fix");
    const pull = github.openPull(project, { headRefName: "fix" });
    expect((await call("pr/get")).pr.number).toBe(1);
    expect(await asked(look)).toEqual([]);
    github.commit(cwd, "b.txt");
    github.git(cwd, "push", "-q");
    expect(await asked(look)).toEqual(["Read"]);

    github.outage = { status: 403, message: "API rate limit exceeded" };
    await expect(call("pr/get", { fresh: true })).rejects.toThrow("rate limit");
    expect(await asked(look)).toEqual([]);
    expect((await call("pr/state")).state).toBe("open");
    github.outage = { status: 401, message: "Bad credentials" };
    await expect(call("pr/create")).rejects.toThrow(`gh auth login --hostname ${GITHUB_HOST}`);
    github.outage = undefined;

    pull.state = "CLOSED";
    await call("pr/get", { fresh: true });
    github.commit(cwd, "c.txt");
    github.git(cwd, "push", "-q");
    expect(await asked(look)).toEqual([]);
    github.git(cwd, "switch", "-qc", "other");
    expect((await call("branch/state")).pr).toBeNull();
  });

  test("a fork's branch opens its request upstream, and is not taken for a branch of the same name there", async () => {
    const { project, cwd, call } = await task();
    github.git(cwd, "push", "-q", "origin", "fix");
    github.openPull(project, { headRefName: "fix" });
    github.addRemote(cwd, "mine", `me/${project.name}`);
    github.git(cwd, "config", "remote.pushDefault", "mine");
    const head = github.commit(cwd, "b.txt");
    expect((await call("pr/create")).pr).toMatchObject({ number: 2, head });
    expect(project.pulls[1].body).toBe("- Fix the cart\n- Add b.txt");

    const clone = await world.repository();
    github.git(clone, "remote", "add", "origin", `https://${GITHUB_HOST}/${project.path}.git`);
    github.git(clone, "config", `url.${project.bare}.insteadOf`, `https://${GITHUB_HOST}/${project.path}.git`);
    const fetch = async (number) => fetchPullRequest(await Repository.find(clone, world.env), number, world.env);
    expect(await fetch(1)).toMatchObject({ pr: { branch: "fix" }, upstream: "origin/fix", fromFork: false });
    expect(await fetch(2)).toMatchObject({ pr: { branch: "pr-2", head }, base: "origin/main", fromFork: true });
    expect(github.git(clone, "show", `${head}:b.txt`)).toBe("Add b.txt");
    await expect(fetch(9)).rejects.toThrow("number of 9");
  });

  test("a chat starts on a pull request, and a fork's gets neither the project's trust nor its set-up", async () => {
    const files = {
      ".claude/settings.json": '{"hooks":{}}',
      "reins.json": '{"setup":"touch set-up","teardown":"touch $REINS_ROOT/torn-down"}',
    };
    const { project, chat, cwd, call } = await task({ files });
    await world.reins("trust", project.cwd);
    await call("pr/create");
    const fork = github.addRemote(cwd, "mine", `me/${project.name}`);
    github.git(cwd, "switch", "-qc", "theirs");
    github.git(cwd, "config", "remote.pushDefault", "mine");
    const head = github.commit(cwd, "b.txt");
    await call("pr/create");
    github.git(chat.cwd, "branch", "-D", "fix");
    const start = (number) =>
      world.reins("new", "say hi", "--cwd", project.cwd, "--worktree", "--pr", number, "--wait", "--json");

    const own = (await start("1")).json;
    expect(own).toMatchObject({ title: "#1 Fix the cart", worktree: { branch: "fix" }, skippedConfig: [] });
    expect(github.git(own.cwd, "rev-parse", "--abbrev-ref", "@{upstream}")).toBe("origin/fix");
    expect(await world.client.call("pr/state", { chat: own.id })).toMatchObject({ number: 1 });

    const { json: foreign, stderr } = await start("#2");
    expect(stderr).toContain("come from a fork");
    expect(github.git(foreign.cwd, "rev-parse", "HEAD")).toBe(head);
    const copy = await world.client.call("chat/fork", { chat: foreign.id, worktree: true });
    for (const each of [foreign, copy]) expect(each.skippedConfig).toHaveLength(1);
    expect([own, foreign].map((each) => existsSync(join(each.cwd, "set-up")))).toEqual([true, false]);

    github.git(cwd, "config", "--unset", "remote.pushDefault");
    const later = github.commit(cwd, "c.txt");
    github.git(cwd, "push", "-q", "mine", "theirs");
    await world.client.call("branch/update", { chat: foreign.id });
    expect(github.git(foreign.cwd, "rev-parse", "HEAD")).toBe(later);
    const mended = github.commit(foreign.cwd, "d.txt");
    expect((await world.reins("push", foreign.id, "--json")).json).toEqual({ remote: fork.path, branch: "theirs" });
    expect((await world.client.call("pr/get", { chat: foreign.id })).pr).toMatchObject({ number: 2, head: mended });
    expect((await world.client.call("branch/state", { chat: foreign.id })).remote.unpushed).toBe(0);
    expect(github.git(project.bare, "branch", "--list", "pr-2")).toBe("");
    expect((await start("2")).stderr).toContain("already checked out");
    expect((await start("two")).code).toBe(2);
    await world.client.call("chat/archive", { chat: foreign.id, archived: true });
    expect([foreign.cwd, join(project.cwd, "torn-down")].filter(existsSync)).toEqual([]);
  });

  test("another forge gets a push and its page, and gh is not pointed at it", async () => {
    const before = github.requests.length;
    const { project, head, pr } = await task({ host: "gitlab.localhost" });
    const { json, stdout } = await pr();
    expect(json).toMatchObject({ number: null, state: null, checks: [] });
    expect(json.url).toContain(`https://gitlab.localhost/${project.path}/-/merge_requests/new?`);
    expect(stdout).not.toContain("secret");
    expect(github.git(project.bare, "rev-parse", "fix")).toBe(head);
    expect(github.requests.length).toBe(before);

    const forge = { origin: `https://${GITHUB_HOST}`, host: GITHUB_HOST, path: project.path };
    await expect(GitHub.at(forge, { ...world.env, PATH: world.root })).rejects.toThrow("is not installed");
  });

  test("bad input names its cause, and pushes nothing", async () => {
    const { project, cwd, call } = await task();
    await expect(call("pr/create", { title: " " })).rejects.toThrow("The title is empty");
    await expect(call("pr/ready")).rejects.toThrow("has no pull request");
    const hook = join(project.cwd, ".git", "hooks", "pre-push");
    writeFileSync(hook, "#!/bin/sh\ntouch ran", { mode: 0o755 });
    await expect(call("pr/create")).rejects.toMatchObject({ reason: "untrusted" });
    expect(existsSync(join(cwd, "ran"))).toBe(false);
    github.git(cwd, "reset", "-q", "--hard", "main");
    await expect(call("pr/create")).rejects.toThrow("Commit the work first");
    const onMain = await world.newChat({ cwd: project.cwd });
    await expect(world.client.call("pr/create", { chat: onMain.id })).rejects.toThrow("works on main itself");
    github.git(cwd, "remote", "set-url", "origin", project.bare);
    await expect(call("pr/create")).rejects.toThrow("not on a forge");
    github.git(cwd, "remote", "remove", "origin");
    await expect(call("pr/create")).rejects.toThrow("git remote add");
    expect(github.git(project.bare, "branch", "--list", "fix")).toBe("");
  });
});
