import type { Chat, UsageWindow } from "./chat.ts";
import { currentWindows } from "./subscription.ts";

/** This names the host's own environment. A chat that uses it has no `account`. */
export const DEFAULT_ACCOUNT = "default";

/** These are an agent's accounts, the default one first. A new chat in the project gets `preferred`. */
export type Accounts = { names: string[]; preferred: string };

export type AccountUsage = { agent: string; account: string; windows: UsageWindow[] };

/** Puts together what one host's chats have heard of each account. Within one window, usage only grows. */
export function accountUsage(chats: Chat[], now: number): AccountUsage[] {
  const usages = new Map<string, AccountUsage>();
  const reports = chats.flatMap(({ agent, account = DEFAULT_ACCOUNT, subscription, earlierSubscriptions }) =>
    Object.entries({ ...earlierSubscriptions, ...(subscription && { [account]: subscription }) }).map(
      ([account, subscription]) => ({ agent, account, subscription }),
    ),
  );
  for (const { agent, account, subscription } of reports) {
    for (const window of currentWindows(subscription, now)) {
      const key = `${agent} ${account}`;
      const usage = usages.get(key) ?? { agent, account, windows: [] };
      usages.set(key, usage);
      const known = usage.windows.find(({ name }) => name === window.name);
      if (!known) usage.windows.push({ ...window });
      else if (((window.resetsAt ?? 0) - (known.resetsAt ?? 0) || window.used - known.used) > 0)
        Object.assign(known, window);
    }
  }
  return [...usages].sort(([a], [b]) => a.localeCompare(b)).map(([, usage]) => usage);
}
