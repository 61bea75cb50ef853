import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import type { Change } from "../../src/core/attribution.ts";
import { commit } from "../../src/workspace/commit.ts";
import { CommitPlan } from "../../src/workspace/commit-plan.ts";
import { requireRecordable, Snapshots } from "../../src/workspace/snapshots.ts";
import { Store } from "../../src/workspace/store.ts";
import { checkout, IDENTITY } from "./checkout.ts";

/** Makes a real repository with a snapshot store, in which `turn` records what a script changes. */
export async function recordedFolder(setup: string, within = ".") {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "reins-recorded-")));
  onTestFinished(() => rmSync(root, { recursive: true }));
  mkdirSync(join(root, "project"));
  checkout(join(root, "project")).sh(`git init -q -b main\n${setup}`);
  const folder = checkout(join(root, "project", within));
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1", ...IDENTITY };
  const store = new Store(join(root, "store"), env);
  await store.open();
  const repository = await requireRecordable(folder.cwd, env);
  const snapshots = await Snapshots.open(repository, store, join(root, "data"));
  const changes: Change[] = [];
  const preview = (trusted = true) => CommitPlan.of(repository, store, changes, trusted);
  return {
    ...folder,
    ...{ root, env, store, repository, snapshots, changes, preview },
    async turn(script: string) {
      await snapshots.take();
      folder.sh(script);
      changes.push(...(await snapshots.take()).changes);
    },
    async commit(paths: string[], message = "Work", plan?: CommitPlan) {
      return commit(repository, await (plan ?? (await preview())).prepare(paths), message);
    },
  };
}
