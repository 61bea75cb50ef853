import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { checkout } from "../../../tests/support/checkout.ts";
import { CheckoutWatcher } from "../../workspace/watcher.ts";
import { Workspaces } from "../workspaces/workspaces.ts";
import { WorkspaceWatch } from "./workspace-watch.ts";

test("a worktree that is made after someone began to look is watched, until the last one stops", async () => {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "reins-watch-")));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const workspace = { root: join(folder, "work"), project: folder, inRepository: true };
  const workspaces = new Workspaces(undefined, { PATH: process.env.PATH });
  const watch = new WorkspaceWatch(workspaces, join(folder, "data"));
  const closed = vi.spyOn(CheckoutWatcher.prototype, "close");
  const first = watch.look(workspace);
  await expect(first.ready).rejects.toThrow("no longer exists");

  checkout(folder).sh("git init -q work");
  workspaces.changed(workspace);
  const second = watch.look(workspace);
  await second.ready;
  first.stop();
  await new Promise((resolve) => {
    workspaces.onChange(resolve);
    checkout(folder).write("work/file", "1");
  });
  expect(closed).not.toHaveBeenCalled();
  second.stop();
  await expect.poll(() => closed).toHaveBeenCalledOnce();
});
