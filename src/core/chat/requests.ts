import { requestItemId } from "../../protocol/item.ts";
import { MODE_LABELS } from "../../protocol/mode.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { Actor, Answer, Answered, Outcome, Request } from "../../protocol/request.ts";
import type { Fingerprints } from "../agent-event.ts";
import { cappedAt, isWider, narrower } from "../modes.ts";
import { planCeiling, refuseApprover } from "../roles.ts";
import { beginChange, limitsKept } from "./mode-changes.ts";
import { type OwedAnswer, turnOf } from "./owner.ts";
import { asRevision, editedPlan } from "./plans.ts";
import { rememberRules } from "./rules.ts";
import type { OpenRequest } from "./state.ts";
import { type Transition, touch, updateTurn } from "./transition.ts";
import { titleFrom } from "./turns.ts";

export function openRequest(tx: Transition, asked: OpenRequest & Fingerprints & { stillOpen?: boolean }): void {
  const { state } = tx;
  const open = { request: asked.request, fingerprint: asked.fingerprint };
  const isSameCall = ({ fingerprint }: OwedAnswer) =>
    [asked.fingerprint, asked.formerFingerprint].includes(fingerprint);
  if (state.requests.some(({ request }) => request.id === open.request.id)) return;
  const earlier = asked.stillOpen ? tx.context.outcomeOf(open.request.id) : undefined;
  // The last host journaled the answer, and died before it left.
  if (earlier?.type === "answered") {
    deliver(tx, open.request, earlier);
    return;
  }
  const owed = takeOwedAnswer(tx, isSameCall);
  if (owed && isSameCall(owed)) {
    const note = "The agent was restarted and made the same call again, so the earlier answer applies.";
    writeRequestItem(tx, { ...open.request, note }, owed.outcome);
    deliver(tx, open.request, owed.outcome);
    return;
  }
  const note = owed && `The agent was restarted, and this is not the call that you answered (${owed.title}).`;
  const request = asRevision(state, note ? { ...open.request, note } : open.request);
  state.requests = [...state.requests, { ...open, request }];
  writeRequestItem(tx, request);
  touch(tx);
}

/** Returns the answer for this very call, else the oldest. Each call uses one up, so that none lingers for a later one. */
function takeOwedAnswer(tx: Transition, isSameCall: (answer: OwedAnswer) => boolean): OwedAnswer | undefined {
  const all = turnOf(tx.state)?.owed ?? [];
  const owed = all.find(isSameCall) ?? all[0];
  if (owed) updateTurn(tx, { owed: all.filter((answer) => answer !== owed) });
  return owed;
}

export function addNoteToRequests(tx: Transition, note: string): void {
  const { state } = tx;
  state.requests = state.requests.map((open) => ({ ...open, request: { ...open.request, note } }));
  for (const { request } of state.requests) writeRequestItem(tx, request);
}

export function withdrawAllRequests(tx: Transition, reason: string): void {
  for (const { request } of tx.state.requests) withdrawRequest(tx, request.id, reason);
}

export function withdrawRequest(tx: Transition, requestId: string, reason: string): void {
  const request = findOpen(tx, requestId)?.request;
  if (request) closeRequest(tx, request, { type: "withdrawn", reason, at: tx.context.now });
}

export function answerRequest(tx: Transition, requestId: string, given: Answer, by: Actor): void {
  const { state } = tx;
  const open = findOpen(tx, requestId);
  if (!open) throw new Refusal("conflict", "That request is no longer open.");
  const { request, fingerprint } = open;
  const answer = fitAnswer(request, given, state.level);
  const ceiling = planCeiling(state);
  if (answer.type === "allow" && answer.mode && isWider(answer.mode, ceiling)) {
    refuseApprover(by, `approve this plan into a wider mode than ${MODE_LABELS[ceiling]}`);
  }
  const timeLimits = answer.type === "allow" && answer.mode ? limitsKept(state, answer.mode, by) : [];
  const outcome: Answered = {
    type: "answered",
    answer,
    by,
    at: tx.context.now,
    ...(timeLimits.length && { timeLimits }),
  };
  closeRequest(tx, request, outcome);

  if (answer.type === "allow" && answer.remember && request.kind === "permission") {
    rememberRules(tx, request.rules ?? [], answer.remember, by);
  }
  const turn = turnOf(state);
  if (turn?.phase !== "parked") deliver(tx, request, outcome);
  else if (answer.type === "deny" && !answer.message) updateTurn(tx, { phase: "stopping" });
  else {
    const title = (request.kind === "permission" && (request.command ?? request.path)) || request.title;
    const owed = { fingerprint, outcome, title: titleFrom(title) };
    updateTurn(tx, { owed: [...(turn.owed ?? []), owed] });
  }
}

/** An approval that has had to wait gets only what its time limits still allow. */
export function answerAsOf({ answer, timeLimits }: Answered, now: number): Answer {
  return answer.type === "allow" && answer.mode ? { ...answer, mode: cappedAt(answer.mode, timeLimits, now) } : answer;
}

function deliver(tx: Transition, { id: requestId }: Request, outcome: Answered): void {
  tx.effects.push({ type: "answer", requestId, ...applyAnswer(tx, outcome) });
}

/** Begins the change of mode that a plan's approval asks for. Returns the answer as it holds now. */
export function applyAnswer(tx: Transition, outcome: Answered): { answer: Answer; change?: string } {
  const { by } = outcome;
  const given = answerAsOf(outcome, tx.context.now);
  // An answer that waited for a lost agent must not undo a narrowing since.
  const answer =
    by.role === "approve" && given.type === "allow" && given.mode
      ? { ...given, mode: narrower(given.mode, planCeiling(tx.state)) }
      : given;
  const mode = answer.type === "allow" ? answer.mode : undefined;
  const inForce =
    by.role === "approve" ? [...(outcome.timeLimits ?? []), ...(tx.state.timeLimits ?? [])] : outcome.timeLimits;
  const change = mode && beginChange(tx, mode, { cause: "plan-approved", by, timeLimits: inForce ?? [] });
  return { answer, ...(change && { change }) };
}

/** Checks that the answer suits the request, and fills in what a person may leave out. */
function fitAnswer(request: Request, answer: Answer, level: Transition["state"]["level"]): Answer {
  const refuse = (message: string) => new Refusal("invalid", message);
  if (answer.type === "deny") return answer.message?.trim() ? answer : { type: "deny" };

  if (request.kind === "question") {
    const { questions } = request;
    if (answer.type !== "choose") throw refuse("This request is a question. Answer it with a choice, or deny it.");
    if (answer.choices.length !== questions.length) {
      throw refuse(`Give one answer for each question: ${questions.length} asked, ${answer.choices.length} answered.`);
    }
    for (const [index, { question, multiSelect }] of questions.entries()) {
      const picks = answer.choices[index] ?? [];
      if (!picks.length || picks.some((pick) => !pick.trim())) throw refuse(`The answer to "${question}" is empty.`);
      if (picks.length > 1 && !multiSelect) throw refuse(`"${question}" takes one answer.`);
    }
    return answer;
  }

  if (answer.type !== "allow") throw refuse(`This request is a ${request.kind}, not a question. Allow it or deny it.`);
  if (answer.remember && !(request.kind === "permission" && request.rules?.length)) {
    throw refuse("The agent offers no rule to remember for this request. Allow it once instead.");
  }
  if (request.kind === "plan") {
    const plan = editedPlan(request, answer.plan);
    return { type: "allow", mode: answer.mode ?? level, ...(plan && { plan }) };
  }
  if (answer.plan !== undefined) throw refuse("This request is not a plan, so it takes no edited text.");
  if (answer.mode) throw refuse("Only a plan is approved into a mode. Change the chat's mode separately.");
  return answer;
}

function findOpen({ state }: Transition, requestId: string): OpenRequest | undefined {
  return state.requests.find(({ request }) => request.id === requestId);
}

export function closeRequest(tx: Transition, request: Request, outcome: Outcome): void {
  tx.state.requests = tx.state.requests.filter((open) => open.request.id !== request.id);
  writeRequestItem(tx, request, outcome);
}

function writeRequestItem(tx: Transition, request: Request, outcome?: Outcome): void {
  const id = requestItemId(request.id);
  tx.items.push({ id, kind: "request", text: request.title, request, ...(outcome && { outcome }) });
}

/** Returns what a late answer is told. */
export function describeOutcome(outcome: Outcome): string {
  if (outcome.type === "withdrawn") return `That request was withdrawn. ${outcome.reason}`;
  const verdict = { allow: "allowed", deny: "denied", choose: "answered" }[outcome.answer.type];
  return `That request was already ${verdict} by ${outcome.by.name}.`;
}
