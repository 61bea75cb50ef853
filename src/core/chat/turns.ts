import { promptSummary } from "../../protocol/attachment.ts";
import { type Failure, nextQueued } from "../../protocol/chat.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { Actor } from "../../protocol/request.ts";
import { dollars } from "../../protocol/unattended.ts";
import type { TurnEnd } from "../agent-event.ts";
import { activityOf } from "./activity.ts";
import { beginWait, endWait, resumeNow, resumesAt } from "./limit-wait.ts";
import { turnOf } from "./owner.ts";
import { changeQueue, dequeue, enqueue } from "./queue.ts";
import type { NewPrompt } from "./state.ts";
import { offerTitle, UNTITLED } from "./title.ts";
import { addNotice, moveCheck, setTurn, type Transition, touch, updateRun } from "./transition.ts";

const TITLE_CHARS = 80;

export function sendPrompt(tx: Transition, prompt: NewPrompt, steer: boolean): void {
  const { state } = tx;
  offerTitle(state, titleFrom(promptSummary(prompt)), "prompt");
  state.archived = false;
  // A person's message takes the place of the continuation, unless it has to wait behind others anyway.
  const waits = resumesAt(state) && (prompt.by.kind === "reins" || nextQueued(state.queue));
  if (!waits) {
    clearFailure(tx);
    if (resumesAt(state)) endWait(tx);
  }
  touch(tx);
  if (waits || activityOf(state)?.exclusive || nextQueued(state.queue)) {
    enqueue(tx, prompt);
    if (steer) changeQueue(tx, prompt.id, { type: "steer" });
  } else beginTurn(tx, prompt);
}

/** A failure that the next prompt would meet too holds the queue, until a person sends or retries. */
export function beginQueuedTurn(tx: Transition): boolean {
  const { state } = tx;
  const next = nextQueued(state.queue);
  const blocked = state.failure && state.failure.cause !== "interrupted" && state.failure.cause !== "agent";
  if (!next || next.heldUntil || blocked || resumesAt(state) || activityOf(state)?.exclusive) return false;
  beginTurn(tx, dequeue(tx, next));
  return true;
}

export function beginTurn(tx: Transition, prompt: NewPrompt): void {
  clearFailure(tx);
  endWait(tx);
  // Each message gets all the rounds of the check.
  moveCheck(tx, "unchecked", prompt.by.kind === "reins" ? undefined : 0);
  tx.items.push({ ...prompt, kind: "user" });
  setTurn(tx, { id: prompt.id, phase: "unsent", prompted: true });
}

export function retryTurn(tx: Transition, by: Actor): void {
  const { state } = tx;
  const { retry } = state;
  if (resumesAt(state)) {
    resumeNow(tx);
    return;
  }
  if (!state.failure || activityOf(state)?.exclusive)
    throw new Refusal("conflict", "There is no failed turn to retry.");
  state.archived = false;
  clearFailure(tx);
  touch(tx);
  if (retry) resend(tx, retry, by);
}

export function resend(tx: Transition, retry: { promptId: string; sent: boolean }, by: Actor): void {
  const { context } = tx;
  const item = context.userItem(retry.promptId);
  const { text, attachments } = item;
  // An agent drops a prompt whose id it has seen.
  if (retry.sent) beginTurn(tx, { id: context.newId(), text, by, ...(attachments && { attachments }) });
  else {
    tx.items.push({ ...item, unsent: undefined });
    setTurn(tx, { id: retry.promptId, phase: "unsent", prompted: true });
  }
}

export function endTurn(tx: Transition, end: TurnEnd): void {
  const { state } = tx;
  const turn = turnOf(state);
  if (!turn) return;
  setTurn(tx, undefined);
  // A plan changes no files.
  const isFinished = end.type === "done" && turn.phase !== "stopping" && state.mode !== "plan";
  moveCheck(tx, isFinished ? "due" : "unchecked");
  const { limitWait } = state;
  endWait(tx);
  const retry = turn.prompted ? { promptId: turn.id, sent: turn.phase !== "unsent" || !!turn.again } : null;
  if (turn.phase === "unsent") {
    // A turn that began in this very step is not in the journal yet.
    const fresh = tx.items.findLast(({ id }) => id === turn.id);
    const item = fresh?.kind === "user" ? fresh : tx.context.userItem(turn.id);
    tx.items = [...tx.items.filter((other) => other !== fresh), { ...item, unsent: true }];
  }
  touch(tx);
  if (end.type === "failed" && turn.phase !== "stopping" && beginWait(tx, turn, end.failure, limitWait)) {
    state.retry = retry;
    return;
  }
  if (end.type !== "stopped" && turn.phase !== "stopping") state.unread = true;
  if (end.type === "done") {
    warnOfNoCost(tx);
    for (const { title } of turn.owed ?? []) {
      const text = `The agent was restarted and did not make the call again, so your answer was not applied (${title}).`;
      addNotice(tx, { topic: "info", text });
    }
    return;
  }
  if (end.type === "stopped" && end.again) return;
  if (end.type === "stopped" || turn.phase === "stopping") {
    addNotice(tx, { topic: "stopped", text: "Stopped" });
    return;
  }
  fail(tx, end.failure);
  // Retry then starts an agent with this host's credentials, even if this one outlived an earlier host.
  if (end.failure.cause === "credentials") updateRun(tx, { outdated: true });
  state.retry = retry;
}

export function fail(tx: Transition, failure: Failure): void {
  tx.state.failure = failure;
  addNotice(tx, { topic: "error", text: failure.message, ...(failure.detail && { detail: failure.detail }) });
}

export function clearFailure({ state }: Transition): void {
  state.failure = null;
  state.retry = null;
}

export function titleFrom(text: string): string {
  const line = /\S.*/.exec(text)?.[0] ?? UNTITLED;
  const characters = [...line.slice(0, TITLE_CHARS * 2 + 2).trimEnd()];
  return characters.length > TITLE_CHARS ? `${characters.slice(0, TITLE_CHARS - 1).join("")}…` : characters.join("");
}

/** Says once, after a turn, that a limit on cost has nothing to go by. */
function warnOfNoCost(tx: Transition): void {
  const { budget, usage } = tx.state;
  if (!budget?.usd || budget.warned || usage.costUsd) return;
  tx.state.budget = { ...budget, warned: true };
  const text = `The agent has reported no cost, so the budget of ${dollars(budget.usd)} may never stop it. A limit on time does.`;
  addNotice(tx, { topic: "info", text });
}
