import { REINS } from "../../protocol/request.ts";
import { activityOf } from "./activity.ts";
import { endWait, type LimitWait } from "./limit-wait.ts";
import { setTurn, type Transition, updateRun } from "./transition.ts";
import { beginTurn, fail, resend } from "./turns.ts";

const CONTINUATION = `Continue where you left off.

A usage limit or an outage interrupted you. Finish what you were asked to do, and do not repeat what is done already.`;

/** Ends a wait whose time has come. However often it is refused, the agent session holds one continuation. */
export function resumeIfDue(tx: Transition): void {
  const { state, context } = tx;
  const wait = state.limitWait;
  if (!wait?.until || wait.until > context.now || activityOf(state)?.exclusive) return;
  if (context.autoResume?.()) {
    resume(tx, wait);
    return;
  }
  endWait(tx);
  fail(tx, wait.failure);
  state.unread = true;
}

function resume(tx: Transition, wait: LimitWait): void {
  const { state, context } = tx;
  const { retry } = state;
  let { continuation } = wait;
  // Taking a prompt back needs a new process, which would end background work.
  if (continuation && !state.tasks.length && !state.requests.length) {
    setTurn(tx, { id: continuation, phase: "unsent", prompted: true, again: true });
    updateRun(tx, { outdated: true });
  } else if (retry && (!retry.sent || /^\/compact\b/.test(context.userItem(retry.promptId).text))) {
    // The model has not seen this prompt, so there is nothing for it to continue.
    continuation = undefined;
    resend(tx, retry, REINS);
  } else {
    continuation = context.newId();
    beginTurn(tx, { id: continuation, text: CONTINUATION, by: REINS });
  }
  state.retry = null;
  state.limitWait = { failure: wait.failure, tries: wait.tries, continuation };
}
