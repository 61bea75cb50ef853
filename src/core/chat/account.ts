import { DEFAULT_ACCOUNT } from "../../protocol/account.ts";
import type { Actor } from "../../protocol/request.ts";
import { goOnIn, type SessionCopy } from "./history.ts";
import { resumeNow } from "./limit-wait.ts";
import { endMaintenance } from "./maintenance.ts";
import { addNotice, type Transition } from "./transition.ts";

/** `copy` is given if the agent session could not come along as it is. */
export type AccountChange = { account: string | undefined; by: Actor; copy?: SessionCopy };

export function switchAccount(tx: Transition, { account, by, copy }: AccountChange): void {
  const { state } = tx;
  const left = state.settings.account ?? DEFAULT_ACCOUNT;
  if (state.subscription) state.earlierSubscriptions = { ...state.earlierSubscriptions, [left]: state.subscription };
  state.settings = { ...state.settings, account };
  // These were the other account's.
  state.rateLimit = null;
  state.subscription = undefined;
  addNotice(tx, { topic: "info", text: `Switched to the account ${account ?? DEFAULT_ACCOUNT} by ${by.name}` });
  if (copy) goOnIn(tx, copy);
  endMaintenance(tx);
  resumeNow(tx);
}
