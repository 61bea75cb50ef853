// `reins list` from its start to its exit, beside a Node process that does nothing.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { REINS } from "../../tests/support/cli.ts";
import { type Bench, openWorld } from "../support/bench.ts";
import { seedChats } from "../support/seed.ts";
import { inTurns, timed } from "../support/timing.ts";

export async function measure(bench: Bench) {
  for (const count of [20, 1_000]) {
    const world = await openWorld(bench, { host: false });
    seedChats(world, Array(count).fill({ items: 5 }));
    await world.startHost();
    const { reins, bare } = await inTurns(21, {
      reins: () => timed(() => runNode([REINS, "list"], world.env, count)),
      bare: () => timed(() => runNode(["-e", "0"], world.env, 0)),
    });
    const baseline = { what: "`node -e 0`", value: bare };
    bench.report({ what: `\`reins list\`, ${count} chats`, value: reins, unit: "ms", baseline, atMostTimes: 4 });
  }
}

async function runNode(args: string[], env, expectedLines: number) {
  const child = spawn(process.execPath, args, { env, stdio: ["ignore", "pipe", "inherit"] });
  let output = "";
  child.stdout.on("data", (chunk) => (output += chunk));
  await once(child, "close");
  const lines = output.split("\n").length - 1;
  if (lines !== expectedLines) throw new Error(`It printed ${lines} lines, and not ${expectedLines}.`);
}
