import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { checkout, IDENTITY } from "../../tests/support/checkout.ts";
import { view } from "./browse.ts";
import { requireMayCommit } from "./commit.ts";
import { describe, patchOf } from "./diffs.ts";
import { mainCheckout } from "./main-checkout.ts";
import { Reversal } from "./reversal.ts";
import { requireRecordable, Snapshots } from "./snapshots.ts";
import { Store } from "./store.ts";
import { addWorktree, inspectWorktree, removeWorktree, restoreWorktree } from "./worktree.ts";

const COMMIT = "git add -A; git commit -qm start";

const add = ({ repository }, { path, branch }, options = {}) =>
  addWorktree(
    repository,
    path,
    { branch, start: "HEAD", existed: false },
    { trusted: false, withChanges: false, ...options },
  );

async function followed(setup: string, within = ".") {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "reins-snapshots-")));
  onTestFinished(() => rmSync(root, { recursive: true }));
  mkdirSync(join(root, "project"));
  checkout(join(root, "project")).sh(`git init -q -b main; ${setup}`);
  const folder = checkout(join(root, "project", within));
  // These two must not lead a command astray.
  const env = { PATH: process.env.PATH, ...IDENTITY, GIT_DIR: "/nowhere", GIT_INDEX_FILE: join(root, "stray") };
  const store = new Store(join(root, "store"), env);
  await store.open();
  const repository = await requireRecordable(folder.cwd, env);
  const snapshots = await Snapshots.open(repository, store, join(root, "data"));
  await snapshots.take();
  const turn = async (script: string) => {
    folder.sh(script);
    return (await snapshots.take()).changes;
  };
  const plan = async (changes, pick: string[] = []) => {
    const reversal = new Reversal(store, folder.cwd);
    await reversal.plan(changes, ({ path, doubt }) => (doubt && !pick.includes(path) ? "flagged" : undefined));
    return reversal;
  };
  const undo = async (changes, pick?: string[]) => {
    const reversal = await plan(changes, pick);
    expect([...(await reversal.apply())]).toEqual([]);
    const actions = Object.fromEntries(reversal.files.map(({ path, action }) => [path, action]));
    const steps = reversal.steps.map(({ change: { path }, before, after }) => ({ path, before, after }));
    return { actions, steps, files: reversal.files };
  };
  return { ...folder, root, env, store, repository, snapshots, turn, plan, undo };
}

test("undo and redo give back every byte, mode and name, and leave the person's repository as it was", async () => {
  const folder = await followed(`
    git config core.autocrlf true; printf '* text=auto ident\\n*.up filter=up\\n' > .gitattributes
    git config filter.up.clean 'tr a-z A-Z'; echo lower > a.up
    printf 'one\\r\\ntwo\\n$Id: x $' > mixed.txt; printf '\\0\\1' > binary; echo run > script; ln -s mixed.txt link
    echo secret > key; chmod 600 key; mkdir was-folder; echo in > was-folder/file; echo flat > was-file
    seq 30 > old; echo odd > "$(printf 'caf\\351 *\\n"-')"; echo dash > ./-rf; ${COMMIT}; echo loose > untracked`);
  const [before, repository] = [folder.contents(), folder.contents(".git")];
  const changes = await folder.turn(`
    echo more >> a.up; printf '\\r\\n' >> mixed.txt; printf '\\2' >> binary; chmod +x script; ln -sf script link
    rm key caf* ./-rf untracked; rm -r was-folder was-file; echo flat > was-folder; mkdir -p was-file deep/er
    echo other > was-file/file; mv old deep/er/new; : > empty`);
  const after = folder.contents();
  const files = (await describe(folder.store, changes)).map(({ file }) => file);
  expect(files.find(({ path }) => path === "deep/er/new")).toMatchObject({ status: "renamed", from: "old" });
  expect(files.find(({ path }) => path === "binary")).toMatchObject({ content: "binary" });
  expect(files.find(({ path }) => path === "script")).toMatchObject({ modeNote: "Made executable" });
  expect(files.filter(({ doubt }) => doubt)).toEqual([]);
  const upper = changes.find(({ path }) => path === "a.up");
  expect((await patchOf(folder.store, upper.before, upper.after)).patch).toBe("@@ -1 +1,2 @@\n lower\n+more\n");

  const { steps } = await folder.undo(changes);
  expect(folder.contents()).toEqual(before);
  expect(folder.contents(".git")).toEqual(repository);
  folder.sh("git gc -q --prune=now");
  await folder.store.keepOnly(
    steps.flatMap((step) => [step.before?.id ?? [], step.after?.id ?? []].flat()),
    { repack: true },
  );
  await folder.undo(steps);
  expect(folder.contents()).toEqual(after);
});

test("what was changed since is merged or left, and never overwritten", async () => {
  const folder = await followed(
    "seq 20 | tee far near gone > moved; echo m >> moved; echo x > remade; mkdir in; echo y > in/file",
  );
  const changes = await folder.turn(
    "sed -i 1s/1/one/ far near gone; echo new > made; rm remade in/file; mv moved renamed",
  );
  folder.sh("echo mine | tee -a far made renamed > remade; sed -i s/one/uno/ near; rm gone; rmdir in; ln -s .. in");
  const mine = folder.contents();
  const { actions, files, steps } = await folder.undo(changes);
  expect(Object.entries(actions).filter(([, action]) => action !== "conflict")).toEqual([["far", "merge"]]);
  expect(files.find(({ path }) => path === "near").patch).toContain("-one\n+uno");
  expect(folder.contents()).toEqual({ ...mine, far: mine.far.replace("one", "1") });
  expect(existsSync(join(folder.root, "file"))).toBe(false);
  await folder.undo(steps);
  expect(folder.contents()).toEqual(mine);

  const reversal = await folder.plan(changes);
  folder.write("far", "at the last moment");
  expect([...(await reversal.apply()).keys()]).toEqual(["far"]);
  expect(folder.read("far")).toBe("at the last moment");
});

test("an ignored file is not stored, and is not deleted for having come into view", async () => {
  const folder = await followed(`printf '.env*\\n' > .gitignore; echo kept > .env.example; git add -f .env.example
    echo one > .env; echo two > .env.local; echo log > out.log`);
  const moved = await folder.turn("echo x >> .env; echo y >> .env.example; mv .env.local settings");
  expect((await folder.undo(moved)).actions).toEqual({ ".env.example": "restore", settings: "flagged" });
  const surfaced = await folder.turn("echo '*.log' > .gitignore; sed -i s/one/1/ .env");
  expect(surfaced.map(({ path }) => path)).not.toContain("out.log");
  expect((await folder.undo(surfaced)).actions).toMatchObject({ ".env": "flagged", ".gitignore": "restore" });
  expect(folder.read(".env")).toBe("1\nx\n");
});

test("a subfolder, a nested repository and a submodule are followed, and a huge file is only noticed", async () => {
  const folder = await followed(
    `mkdir -p app/module app/nested; echo top > top
    for each in module nested; do (cd app/$each; git init -q; echo skip > .gitignore; echo 1 > file; ${COMMIT}); done
    git add app/module; truncate -s 30M app/huge`,
    "app",
  );
  const changes = await folder.turn("echo 2 | tee -a ../top module/file nested/file nested/skip huge");
  const { actions } = await folder.undo(changes);
  expect(actions).toEqual({ huge: "conflict", "module/file": "restore", "nested/file": "restore" });
  expect(folder.read("module/file")).toBe("1\n");
  expect(await folder.turn("true")).toHaveLength(2);
  expect(await folder.turn("true")).toEqual([]);
  const packed = await folder.undo(await folder.turn("gzip -1 huge"));
  expect(packed.actions).toEqual({ huge: "conflict", "huge.gz": "flagged" });
});

test("many files go into a pack and come back, and a switch of branch is told from a commit", async () => {
  const folder = await followed("for n in $(seq 300); do echo $n > file-$n; done");
  const before = folder.contents();
  folder.sh(COMMIT);
  expect(await folder.snapshots.take()).toMatchObject({ changes: [], switchedBranch: false });
  folder.sh("git switch -qc other; rm file-*");
  const { changes, switchedBranch } = await folder.snapshots.take();
  expect(switchedBranch).toBe(true);
  await folder.undo(changes);
  expect(folder.contents()).toEqual(before);
});

test("a repository's own programs run only once it is trusted", async () => {
  const folder = await followed(`echo '* filter=x diff=x' > .gitattributes; echo 1 > file; ${COMMIT}
    ran="touch $PWD/../ran; cat"; git config core.fsmonitor "$ran"; git config diff.external "$ran"
    git config diff.x.textconv "$ran"; printf '#!/bin/sh\\n%s' "$ran" > .git/hooks/post-checkout; chmod +x .git/hooks/*`);
  const worktree = { path: join(folder.root, "side"), branch: "side", source: folder.cwd };
  await add(folder, worktree, { withChanges: true });
  folder.sh(`git config filter.x.clean "touch $PWD/../ran; cat"; echo 2 > ../side/file`);
  await folder.undo(await folder.turn("echo 2 > file"));
  expect((await inspectWorktree(worktree, folder.env)).keptBecause).toContain("uncommitted");
  const other = { ...worktree, path: join(folder.root, "other"), branch: "other" };
  await expect(add(folder, other)).rejects.toThrow("filter.x.clean");
  await expect(requireMayCommit(folder.repository, false)).rejects.toThrow("not trusted");
  expect(existsSync(join(folder.root, "ran"))).toBe(false);

  await add(folder, other, { trusted: true });
  expect(existsSync(join(folder.root, "ran"))).toBe(true);
  expect(await mainCheckout(worktree.path)).toBe(folder.cwd);
  folder.sh("mkdir ../impostor; cp ../side/.git ../impostor");
  expect(await mainCheckout(join(folder.root, "impostor"))).toBeUndefined();
});

test("a worktree with work that git's status hides is kept", async () => {
  const folder = await followed(`echo 1 > file; ${COMMIT}; git config status.showUntrackedFiles no`);
  const worktree = { path: join(folder.root, "side"), branch: "side", source: folder.cwd };
  await add(folder, worktree);
  const reasonAfter = async (script) => {
    checkout(worktree.path).sh(script);
    return (await inspectWorktree(worktree, folder.env)).keptBecause;
  };
  expect(await reasonAfter("touch new")).toContain("uncommitted");
  expect(await reasonAfter("git switch -q --detach; git add new; git commit -qm new")).toContain("on no branch");
  expect(await reasonAfter("git switch -qc saved")).toBeUndefined();
  const module = "mkdir lib; git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),lib; git commit -qm lib";
  expect(await reasonAfter(module)).toBeUndefined();
  expect(await reasonAfter("echo work > lib/file")).toContain("submodules");
  expect(await reasonAfter("rm lib/file; git update-index --assume-unchanged file; echo 2 > file")).toContain(
    "overlook",
  );
});

test("browsing stays in the folder", async () => {
  const { cwd, root } =
    await followed(`echo no > ../secret; ln -s ../secret out; ln -s .. up; mkdir src data; mkfifo pipe
    printf '\\357\\273\\277hi' > src/a; ln -s src/a in; ln -s .git/config config; printf '\\0' > zero; seq 200000 > long`);
  const look = (path) => view(cwd, path, join(cwd, "data"));
  for (const path of [
    "../secret",
    "../missing",
    join(root, "secret"),
    "out",
    "up",
    "up/secret",
    ".git/config",
    "config",
    "data",
  ]) {
    await expect(look(path), path).rejects.toMatchObject({ reason: "forbidden" });
  }
  await expect(look("pipe")).rejects.toMatchObject({ reason: "invalid" });
  expect(await look("in")).toMatchObject({ text: "hi" });
  expect(await look("zero")).toEqual({ kind: "binary", size: 1 });
  expect(await look("long")).toMatchObject({ clipped: true });
  const { entries } = await look("");
  expect(entries.filter(({ kind }) => kind !== "other").map(({ name }) => name)).toEqual(["src", "in", "long", "zero"]);
});

test("a rename whose old name can't be taken keeps its new one", async () => {
  const folder = await followed("seq 20 > old; seq 50 80 > flat");
  const changes = await folder.turn("mv old new; mv flat aside; mkdir flat; mv aside flat/inner");
  folder.write("flat/mine", "mine");
  const reversal = await folder.plan(changes);
  expect(reversal.files.find(({ path }) => path === "flat/inner").action).toBe("conflict");
  folder.write("old", "at the last moment");
  const before = folder.contents();
  folder.write(".reins-restoring", "left by a host that was killed");
  await reversal.apply();
  expect(folder.contents()).toEqual(before);
});

test("a snapshot that git gives up on half way loses no change", async () => {
  const folder = await followed(`echo 1 | tee gone > edited; ${COMMIT}`);
  const git = folder.store.git.bind(folder.store);
  let failures = 1;
  folder.store.git = (args, extra) =>
    args.includes("--add") && failures-- > 0 ? Promise.reject(new Error("It went away.")) : git(args, extra);
  const changes = await folder.turn("rm gone; echo 2 > edited");
  expect(changes.map(({ path }) => path).sort()).toEqual(["edited", "gone"]);
});

test("an archived worktree comes back though its branch has been deleted", async () => {
  const folder = await followed(`echo 1 > file; ${COMMIT}`);
  const worktree = { path: join(folder.root, "side"), branch: "side", source: folder.cwd };
  const setting = { env: folder.env, trusted: false };
  await add(folder, worktree);
  checkout(worktree.path).sh(`echo 2 > file; ${COMMIT}`);
  await removeWorktree(worktree, folder.env);
  folder.sh("git merge -q side; git branch -qd side");
  await restoreWorktree(worktree, worktree.path, setting);
  expect(checkout(worktree.path).sh("git branch --show-current; cat file")).toBe("side\n2\n");
});
