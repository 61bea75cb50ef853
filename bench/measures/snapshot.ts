// What a snapshot costs in a large repository: the first one, and those around each call after it.
import { appendFileSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { requireRecordable, Snapshots } from "../../src/workspace/snapshots.ts";
import { Store } from "../../src/workspace/store.ts";
import type { Bench } from "../support/bench.ts";
import { FILES, largeRepository } from "../support/large-repository.ts";
import { inTurns, timed } from "../support/timing.ts";

export async function measure(bench: Bench) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "reins-bench-")));
  bench.atEnd(() => rmSync(root, { recursive: true, force: true }));
  const cwd = join(root, "project");
  const { env, git, pathOf } = await largeRepository(cwd);

  const store = new Store(join(root, "store"), env);
  let snapshots: Snapshots;
  async function take(expected: number) {
    const { changes } = await snapshots.take();
    if (changes.length !== expected) throw new Error(`It saw ${changes.length} changes, and not ${expected}.`);
  }
  async function openAndTake(expected: number) {
    await store.open();
    snapshots = await Snapshots.open(await requireRecordable(cwd, env), store, join(root, "data"));
    await take(expected);
  }
  function changeAndTake(count: number) {
    for (let index = 0; index < count; index++) appendFileSync(pathOf(Math.floor((index * FILES) / count)), "more\n");
    return timed(() => take(count));
  }

  bench.report({ what: "The folder's first snapshot", value: await timed(() => openAndTake(FILES)), unit: "ms" });
  const packed = /size-pack: (\d+)/.exec(String(await store.git(["count-objects", "-v"])))[1];
  bench.report({ what: "The same, on disk", value: packed / 1024, unit: "MB" });

  const { status, ...times } = await inTurns(9, {
    "The first after a restart": () => timed(() => openAndTake(0)),
    "With nothing changed": () => changeAndTake(0),
    "With 1 file changed": () => changeAndTake(1),
    "With 100 files changed": () => changeAndTake(100),
    status: () => timed(() => git("status", "--porcelain")),
  });
  const baseline = { what: "`git status`", value: status };
  for (const [what, value] of Object.entries(times)) bench.report({ what, value, unit: "ms", baseline });
}
