// What the Branch view costs in a large repository, and what it costs to start watching there.
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Bench, openWorld } from "../support/bench.ts";
import { largeRepository } from "../support/large-repository.ts";
import { inTurns, timed } from "../support/timing.ts";

export async function measure(bench: Bench) {
  const world = await openWorld(bench);
  const cwd = join(world.root, "large");
  const { git, pathOf } = await largeRepository(cwd);
  git("switch", "-qc", "task");
  for (let index = 0; index < 20; index++) appendFileSync(pathOf(index * 1000), "committed\n");
  git("commit", "-qam", "Work");
  for (let index = 0; index < 5; index++) {
    appendFileSync(pathOf(index * 1000 + 1), "by hand\n");
    writeFileSync(`${pathOf(index * 1000)}.new`, "untracked\n");
  }
  const { id: chat } = await world.newChat({ cwd });

  async function list() {
    const { files } = await world.client.call("review/list", { chat, view: "branch" });
    if (files.length !== 30) throw new Error(`It listed ${files.length} files, and not 30.`);
  }
  function listWithGit() {
    git("diff", "--numstat", "-M", git("merge-base", "HEAD", "main").trim());
    git("ls-files", "--others", "--exclude-standard");
  }
  const { reins, bare } = await inTurns(9, { reins: () => timed(list), bare: () => timed(listWithGit) });
  const baseline = { what: "`git merge-base`, `diff --numstat` and `ls-files --others`", value: bare };
  bench.report({
    what: "The Branch view's list, 30 of 50,000 files",
    value: reins,
    unit: "ms",
    baseline,
    atMostTimes: 2,
  });

  const watching = await timed(() => world.client.call("workspace/watch", { chat, on: true }));
  bench.report({ what: "Starting to watch its 2,000 folders", value: watching, unit: "ms" });
}
