import type { Chat } from "../../protocol/chat.ts";
import { dollars, workedMs } from "../../protocol/unattended.ts";
import { CheckMark } from "../branch/check-mark.tsx";
import { Counts } from "../changes/file-card.tsx";
import { useQuery } from "../connection/use-query.ts";
import { useNow } from "../ui/use-now.ts";

export const FACT_NAMES = ["Lines", "Check", "Cost", "Time"];

const CHECKS = { running: "Running", passed: "Passed", failed: "Failed", stale: "Outdated" };

/** Returns what attempts are compared by, in the order of `FACT_NAMES`. */
export function useFacts({ id, usage, subscription, attempt }: Chat) {
  const state = useQuery("branch/state", { chat: id }).value;
  const now = useNow();
  const seconds = attempt ? Math.round(workedMs(attempt, now) / 1000) : 0;
  return [
    state?.additions || state?.deletions ? (
      <Counts key="lines" added={state.additions} removed={state.deletions} />
    ) : (
      "–"
    ),
    state?.check ? (
      <span key="check" className="flex items-center gap-1">
        <CheckMark check={state.check} />
        <span aria-hidden className="max-md:hidden">
          {CHECKS[state.check.state]}
        </span>
      </span>
    ) : (
      "–"
    ),
    // A subscription is not billed by the chat, and some agents report no cost.
    subscription || !usage.costUsd ? "–" : dollars(usage.costUsd),
    seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m ${seconds % 60}s`,
  ];
}
