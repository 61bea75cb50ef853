import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { projectWithRemote } from "../../tests/support/branches.ts";
import { findBase } from "./base.ts";
import { pushBranch, readRemoteBranch } from "./remotes.ts";
import { updateBranch } from "./update.ts";

async function setUp() {
  const project = projectWithRemote();
  const task = project.task("task", "origin/main");
  task.commit("echo work > work.txt");
  const repository = await task.repository();
  const base = await findBase(repository, "origin/main");
  const push = async (options = {}, env = {}) => pushBranch(await task.repository(env), "task", { base, ...options });
  return { ...project, task, repository, base, push };
}

test("a branch from origin/main is pushed to its own name, never to main", async () => {
  const { main, remote, task, repository, push } = await setUp();
  task.sh("git config push.default upstream; git config remote.origin.push +HEAD:refs/heads/main");
  expect(task.sh("git config branch.task.merge")).toBe("refs/heads/main\n");
  expect(await readRemoteBranch(repository, "task")).toMatchObject({ exists: false, unpushed: 1, isHosted: false });
  expect(await push()).toEqual({ remote: "origin", branch: "task" });
  expect([remote.id("main"), remote.id("task")]).toEqual([main.id(), task.id()]);
  expect(task.sh("git config branch.task.merge")).toBe("refs/heads/task\n");
  expect(await readRemoteBranch(repository, "task")).toMatchObject({ exists: true, unpushed: 0 });
});

test("a push is forced only when asked, and never over someone else's commit", async () => {
  const { remote, task, repository, base, colleague, push } = await setUp();
  const update = () => updateBranch(repository, async () => base);
  await push();
  task.sh("git commit -q --amend -m Amended");
  await expect(push()).rejects.toThrow("reins push --force");
  expect(await update()).toMatchObject({ commits: 0 });
  await push({ force: true });
  expect(remote.id("task")).toBe(task.id());

  const other = colleague();
  other.commit("git switch -q task; echo theirs > theirs.txt");
  other.sh("git push -q");
  task.commit("echo more > more.txt");
  await expect(push()).rejects.toThrow("reins update");
  task.sh("git reset -q --soft HEAD~2; git commit -qm Again");
  await expect(push({ force: true })).rejects.toThrow("reins update");
  task.sh("git fetch -q");
  await expect(push({ force: true })).rejects.toThrow("reins update");
  expect(remote.id("task")).toBe(other.id());
  await update();
  await push();
  expect(remote.sh("git show task:theirs.txt")).toBe("theirs\n");
  await expect(pushBranch(repository, "main", { base, force: true })).rejects.toThrow("never force-pushes main");
});

test("a remote that refuses, is not there or is not set gives its cause", async () => {
  const { remote, task, push } = await setUp();
  remote.sh(
    "printf '#!/bin/sh\\necho Branch names need a ticket; exit 1' > hooks/pre-receive; chmod +x hooks/pre-receive",
  );
  await expect(push()).rejects.toThrow(/does not allow this push.*need a ticket/s);
  task.sh("git remote set-url origin ./gone.git");
  await expect(push()).rejects.toThrow("git remote -v");
  task.sh("git remote remove origin");
  await expect(push()).rejects.toThrow("git remote add origin");
});

test("a remote that wants a password fails with the remedy, and no program is asked for one", async () => {
  const { root, task, push } = await setUp();
  const server = createServer((_request, response) => response.writeHead(401, { "WWW-Authenticate": "Basic" }).end());
  onTestFinished(() => void server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  task.sh(`printf '#!/bin/sh\\ntouch ${root}/asked' > ../ask; chmod +x ../ask; git config core.askPass ${root}/ask
    git remote set-url origin http://127.0.0.1:${server.address().port}/project.git`);
  await expect(push({}, { SSH_ASKPASS: `${root}/ask` })).rejects.toThrow("credential helper");
  expect(existsSync(`${root}/asked`)).toBe(false);
});

test.each([
  ["git@example.invalid: Permission denied (publickey).", "ssh-add"],
  ["Host key verification failed.", "check the key"],
])("ssh has no way to ask, and its failure gets a remedy: %s", async (words, remedy) => {
  const { root, task, push } = await setUp();
  // This stands in for ssh, which asks on the terminal or through a program if it can, and otherwise fails in these words.
  task.write(
    "../ssh",
    `#!/bin/sh
    if (: < /dev/tty) 2> /dev/null || test "$SSH_ASKPASS_REQUIRE" != never; then echo asked >&2; else echo '${words}' >&2; fi
    exit 255`,
  );
  task.sh("chmod +x ../ssh; git remote set-url origin git@example.invalid:project.git");
  await expect(push({}, { GIT_SSH_COMMAND: `${root}/ssh` })).rejects.toThrow(remedy);
});

test("git is ended when it has been silent for too long", async () => {
  const { repository } = await setUp();
  const stalled = repository.run(["stall"], { config: { "alias.stall": "!sleep 600" }, silenceMs: 100 });
  await expect(stalled).rejects.toThrow("Run `git stall`");
});
