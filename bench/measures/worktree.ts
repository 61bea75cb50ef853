// How long a chat in a new worktree of a large repository takes, and what forty idle workspaces cost.
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { processTree } from "../../tests/support/processes.ts";
import { type Bench, openWorld } from "../support/bench.ts";
import { largeRepository } from "../support/large-repository.ts";
import { inTurns, timed } from "../support/timing.ts";
import { usageOf } from "../support/usage.ts";

const WORKSPACES = 40;
/** V8 collects garbage in rounds 8 s apart. */
const SETTLE_MS = 32_000;
const IDLE_MS = 8_000;

export async function measure(bench: Bench) {
  const world = await openWorld(bench);
  const cwd = join(world.root, "large");
  const { git } = await largeRepository(cwd);
  const create = (folder: string) => world.client.call("chat/create", { cwd: folder, worktree: true });
  const rounds = 3;
  let made = 0;
  const { reins, bare } = await inTurns(rounds, {
    reins: () => timed(() => create(cwd)),
    bare: () => timed(() => git("worktree", "add", "--quiet", join(world.root, `bare-${made++}`))),
  });
  const baseline = { what: "`git worktree add`", value: bare };
  bench.report({ what: "A chat in a new worktree", value: reins, unit: "ms", baseline, atMostTimes: 1.2 });

  // The rest are small, since forty large ones would take 8 GB.
  const small = await world.repository();
  for (let count = rounds + 1; count < WORKSPACES; count++) await create(small);
  const used = () => processTree(world.host.pid).reduce((sum, pid) => sum + usageOf(pid).processorMs, 0);
  await delay(SETTLE_MS);
  const before = used();
  await delay(IDLE_MS);
  const value = ((used() - before) / IDLE_MS) * 100;
  bench.report({ what: "Processor, with forty idle workspaces", value, unit: "% of a core", atMost: 0.01 });
}
