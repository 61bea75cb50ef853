import { setImmediate as letOthersRun, setTimeout as pause } from "node:timers/promises";
import type { Logger } from "pino";
import type { SearchIndex } from "../../journal/search-index.ts";

/** Items that are indexed together cost less. */
const GATHER_MS = 500;

/** Indexes what commits leave waiting, in short steps between the host's other work. Returns how to stop it. */
export function keepIndexed(index: SearchIndex, log: Logger): () => void {
  let state: "idle" | "working" | "stopped" = "idle";

  async function work(): Promise<void> {
    if (state !== "idle") return;
    state = "working";
    await pause(GATHER_MS, undefined, { ref: false });
    try {
      while (state === "working" && index.step()) await letOthersRun();
    } catch (error) {
      // The items are found all the same, and the next commit tries again.
      log.error({ err: error }, "Items could not be indexed");
    }
    if (state === "working") state = "idle";
  }

  index.onWaiting = work;
  // The last host may have left items unindexed.
  void work();
  return () => {
    state = "stopped";
  };
}
