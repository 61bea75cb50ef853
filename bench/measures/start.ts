// From launching `reins start` until it has served the app's page and printed its link, with 1,000 stored chats.
import { type Bench, openWorld } from "../support/bench.ts";
import { seedChats } from "../support/seed.ts";
import { BARE_SERVER, startServer } from "../support/servers.ts";
import { inTurns } from "../support/timing.ts";

export async function measure(bench: Bench) {
  const world = await openWorld(bench, { host: false });
  seedChats(world, Array(1_000).fill({ items: 20 }));
  const timeStart = (kind) => async () => {
    const { ms, stop } = await startServer(bench, world, kind);
    await stop();
    return ms;
  };
  const { reins, bare } = await inTurns(15, { reins: timeStart("reins"), bare: timeStart("bare") });
  const baseline = { what: BARE_SERVER, value: bare };
  bench.report({ what: "Start to first response, 1,000 chats", value: reins, unit: "ms", baseline, atMostTimes: 6.5 });
}
