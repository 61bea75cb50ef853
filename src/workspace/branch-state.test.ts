import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { checkout } from "../../tests/support/checkout.ts";
import { readBranch } from "./branch-state.ts";
import { Repository } from "./repository.ts";

test("a branch is read again with four processes, and what is remembered never hides a change", async () => {
  const root = mkdtempSync(join(tmpdir(), "reins-branch-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const { sh } = checkout(root);
  sh(
    "git init -q -b main; git commit -q --allow-empty -m First; git checkout -qb work; seq 2 > a; git add a; git commit -qm Work",
  );
  const repository = await Repository.find(root, { PATH: process.env.PATH, HOME: root });
  const memory = {};
  const read = () => readBranch(repository, {}, false, memory);
  expect(await read()).toMatchObject({ ahead: 1, additions: 2, remote: null, merged: false });

  const processes = vi.spyOn(repository, "inert");
  sh("seq 5 > a");
  expect(await read()).toMatchObject({ uncommitted: 1, additions: 5 });
  expect(processes).toHaveBeenCalledTimes(4);

  sh("git remote add origin ../nowhere; git remote add fork ../nowhere; git config remote.pushDefault fork");
  expect((await read()).remote.name).toBe("fork");
  sh("git config branch.work.pushRemote origin");
  expect((await read()).remote.name).toBe("origin");
  sh("git branch -f main work");
  expect(await read()).toMatchObject({ ahead: 0, additions: 3, merged: true });
});
