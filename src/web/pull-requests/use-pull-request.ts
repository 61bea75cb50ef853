import { isOpen } from "../../protocol/pull-request.ts";
import type { PullRequest } from "../../protocol/workspace.ts";
import { useQuery } from "../connection/use-query.ts";

export const POLL_MS = 60_000;

/** Keeps an open request up to date in the host while this screen is visible. A change arrives in `branch/state`. */
export function usePollPullRequest(chat: string, pr: PullRequest | null | undefined): void {
  useQuery("pr/state", pr && isOpen(pr) ? { chat } : undefined, POLL_MS);
}
