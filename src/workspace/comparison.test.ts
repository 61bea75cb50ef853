import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { checkout, IDENTITY } from "../../tests/support/checkout.ts";
import { findBase } from "./base.ts";
import { commit } from "./commit.ts";
import { prepareChoice } from "./commit-choice.ts";
import { compare } from "./comparison.ts";
import { diffsOf, patchOf, sidesOf } from "./diffs.ts";
import { Repository } from "./repository.ts";
import { Reverts } from "./reverts.ts";
import { ScratchObjects } from "./scratch-objects.ts";
import { Store } from "./store.ts";
import { CheckoutWatcher } from "./watcher.ts";

const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1", ...IDENTITY };
const FIRST = "seq 40 > list; echo old > gone; seq 100 120 > moved; git add .; git commit -qm First";

async function project(script = FIRST, init = "") {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "reins-compare:")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  mkdirSync(join(root, "work"));
  const work = checkout(join(root, "work"));
  work.sh(`git init -q -b main ${init}; ${script}`);
  const repository = await Repository.find(work.cwd, env);
  const look = async (base?: string, runsFilters = true) =>
    compare(
      await ScratchObjects.open(repository, join(root, "scratch"), runsFilters),
      base && (await findBase(repository, base)),
      join(work.cwd, "data"),
    );
  const choices = async (hunks?: number[]) =>
    (await look()).files.map(({ file: { path, version } }) => ({ path, version, hunks }));
  const store = new Store(join(root, "store"), env);
  const reverts = new Reverts(join(root, "reverts"), env);
  return {
    ...work,
    repository,
    choices,
    reverts,
    names: async (base?: string, runsFilters?: boolean) =>
      (await look(base, runsFilters)).files.map(({ file }) => `${file.status} ${file.path}`),
    commit: async (chosen) =>
      commit(repository, await prepareChoice(await look(), chosen, () => store.open().then(() => store)), "Next"),
    revert: async (chosen, base?: string) => reverts.revert(await look(base), chosen),
    look,
  };
}

const MIXED = `sed -i 2s/$/a/ list; git add list; sed -i 3s/$/b/ list; rm gone; mv moved 'new name'; mkdir d; echo é > d/é;
  ln -s list link; printf '\\0' > binary; chmod +x binary; echo x > ':(top)odd'; echo '*.log' > .git/info/exclude; touch a.log`;

test.each(["sha1", "sha256"])(
  "all that is uncommitted is listed without a write, and committed: %s",
  async (format) => {
    const work = await project(`${FIRST}; ${MIXED}`, `--object-format=${format}`);
    const before = work.contents(".git");
    expect(await work.names()).toEqual([
      "added :(top)odd",
      "added binary",
      "added d/é",
      "deleted gone",
      "added link",
      "modified list",
      "renamed new name",
    ]);
    expect(work.contents(".git")).toEqual(before);
    await work.commit(await work.choices());
    expect(work.sh("git status --short; git fsck --no-dangling")).toBe("");
  },
);

test("a revert of everything leaves the last commit, and all of it can be put back", async () => {
  const work = await project(`${FIRST}; ${MIXED}; git add list link`);
  const before = work.contents();
  const { id } = await work.revert(await work.choices());
  expect(work.sh("git status --short")).toBe("");
  expect(await work.reverts.list(work.cwd)).toMatchObject([{ id }]);
  await expect(work.reverts.restore("/elsewhere", id)).rejects.toThrow("no longer has");
  work.sh("sed -i 2s/$/clash/ list");
  await expect(work.reverts.restore(work.cwd, id)).rejects.toThrow("nothing was put back");
  expect(work.sh("git status --short; git checkout -q list")).toBe(" M list\n");
  await work.reverts.restore(work.cwd, id);
  expect(work.contents()).toEqual(before);
  expect(await work.reverts.list(work.cwd)).toEqual([]);
});

test("the branch shows its own files and hand edits, during and after a merge of its base or the base's remote", async () => {
  const work = await project(`${FIRST}; git remote add origin /nowhere; git switch -qc task; echo 1 > own; git add .;
    git commit -qm Own; git switch -q main; echo 1 > theirs; git add .; git commit -qm Theirs; git switch -q --detach;
    echo 1 > pushed; git add .; git commit -qm Pushed; git update-ref refs/remotes/origin/main HEAD; git switch -q task;
    echo hand >> list`);
  for (const step of [
    "true",
    "git merge --no-commit main",
    "git commit -qm Merge",
    "git merge --no-edit origin/main",
  ]) {
    work.sh(step);
    expect(await work.names("main"), step).toEqual(["modified list", "added own"]);
  }
  const [, { file }] = (await work.look("main")).files;
  await work.revert([{ path: "own", version: file.version }], "main");
  expect(work.sh("git status --short")).toBe(" M list\n D own\n");
});

test("a hunk is committed alone, other staged lines stay staged, and a changed file is refused", async () => {
  const work = await project(`${FIRST}; git config diff.context 20; sed -i 2s/$/a/ list; git add list;
    sed -i 20s/$/b/ list; printf end >> list`);
  await work.commit(await work.choices([2]));
  const lines = (command) => work.sh(`git ${command} -U0 --format= | grep '^+[^+]'`);
  expect([lines("show"), lines("diff --cached"), lines("diff")]).toEqual(["+end\n", "+2a\n", "+20b\n"]);
  await expect(work.commit(await work.choices([7]))).rejects.toThrow("no such hunk");
  const shown = await work.choices();
  for (const change of ["chmod +x list", "chmod -x list; echo late >> list"]) {
    work.sh(change);
    await expect(work.commit(shown)).rejects.toThrow("list has changed since it was shown");
    await expect(work.revert(shown)).rejects.toThrow("list has changed since it was shown");
  }
  expect(work.sh("git rev-list --count HEAD; tail -1 list")).toBe("2\nendlate\n");
});

test("converted line endings are no change, and a reverted hunk leaves the others' as they are", async () => {
  const work = await project(`echo '* text=auto' > .gitattributes; ${FIRST}; sed -i 's/$/\\r/' list gone`);
  expect(await work.names()).toEqual([]);
  const before = work.read("list");
  work.sh("sed -i 's/^2\\r/two\\r/; s/^30/thirty/' list");
  await work.revert(await work.choices([0]));
  expect(work.read("list")).toBe(before.replace("30", "thirty"));
});

test("before the first commit, with a huge file, a submodule, a nested repository, the data folder and an untrusted filter", async () => {
  const inner = (name) => `git init -q ${name}; git -C ${name} commit -q --allow-empty -m Inner`;
  const work = await project(
    `echo 1 > a; mkdir data; echo 1 > data/key; truncate -s 21M huge; ${inner("sub")}; git add sub; ${inner("nested")}`,
  );
  expect((await work.look()).files.map(({ file }) => [file.path, file.content])).toEqual([
    ["a", "text"],
    ["huge", "large"],
    ["sub", "binary"],
  ]);
  await expect(work.revert(await work.choices())).rejects.toThrow("huge is a submodule, over 20 MB");
  await work.commit(await work.choices());
  expect(work.sh("git status --short")).toBe("?? data/\n?? nested/\n");
  work.sh("git -C sub commit -q --allow-empty -m Next");
  await work.commit(await work.choices());
  work.sh("echo 'a filter=own' > .git/info/attributes; git config filter.own.clean 'touch ran; cat'; echo 2 > a");
  expect(await work.names(undefined, false)).toEqual(["modified a"]);
  expect(readdirSync(work.cwd)).not.toContain("ran");
});

test("the watcher tells of edits, new folders, commits and a moved base, and runs no git for an ignored folder", async () => {
  const work = await project(`echo build > .gitignore; mkdir build data; ${FIRST}; git branch team/base`);
  const told = vi.fn();
  const watcher = new CheckoutWatcher(work.repository, join(work.cwd, "data"), told, 50);
  onTestFinished(() => watcher.close());
  await watcher.start();
  const git = vi.spyOn(work.repository, "inert");
  const steps = [
    "touch build/out data/out; echo 1 >> list",
    "mkdir -p new/deep",
    "touch new/deep/file",
    "rm -r new; mkdir -p new/deep",
    "touch new/deep/file",
    "git commit -qam Next",
    "git update-ref refs/heads/team/base HEAD",
  ];
  for (const step of steps) {
    await new Promise((resolve) => {
      told.mockImplementation(resolve);
      work.sh(step);
    });
  }
  expect(told).toHaveBeenCalledTimes(steps.length);
  expect(git.mock.calls.map(([, extra]) => String(extra?.input)).join()).not.toContain("/out");
});

test("many files' patches at once are each file's own, whatever their size and the person's settings", async () => {
  const work = await project(`${FIRST}; echo '*2' > .git/order; git config diff.orderFile .git/order`);
  work.sh(
    "seq 400000 > a-huge; seq 60000 | tee b1 b2 b3 b4 b5 > b6; printf 'diff --git 000001 000001\\r\\nno end' > 'c \"é'; " +
      "touch empty; rm gone; ln -s list link; sed -i.bak s/20/x/ list; mv moved renamed",
  );
  const { objects, files } = await work.look();
  const sides = files.map(sidesOf);
  const patches = [];
  let batches = 0;
  for await (const batch of diffsOf(objects, files, true)) {
    patches.push(...batch);
    batches++;
  }
  const singly = await Promise.all(sides.map((each) => patchOf(objects, ...each)));
  // Where a patch is cut depends on the length of git's header.
  const start = ({ patch, clipped }) => ({ patch: patch.slice(0, 490_000), clipped });
  expect(patches.map(start)).toEqual(singly.map(start));
  expect(patches.filter(({ clipped }) => clipped)).toHaveLength(1);
  expect(batches).toBeGreaterThan(1);
  expect(batches).toBeLessThan(4);
});
