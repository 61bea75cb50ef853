import { QUEUE_HOLD_MS } from "../../protocol/chat.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { endWait, resumesAt } from "./limit-wait.ts";
import { runOf, startedRunOf, turnOf } from "./owner.ts";
import type { NewPrompt, Queued } from "./state.ts";
import { type Transition, updateRun, updateTerminal, updateTurn } from "./transition.ts";

const PREVIEW_CHARS = 500;

export type QueueChange = { type: "edit"; text: string } | { type: "remove" | "steer" | "hold" | "release" };

export function enqueue(tx: Transition, prompt: NewPrompt): void {
  const { state } = tx;
  if (state.queue.length >= LIMITS.queuedPrompts) {
    throw new Refusal("limit", `${LIMITS.queuedPrompts} prompts are queued, which is the limit. Wait for one to run.`);
  }
  state.queue = [...state.queue, storePrompt(tx, prompt)];
}

/** Takes a prompt out of the queue, with its whole text. */
export function dequeue(tx: Transition, queued: Queued): NewPrompt {
  tx.state.queue = tx.state.queue.filter((other) => other !== queued);
  return wholePrompt(tx, queued);
}

export function changeQueue(tx: Transition, id: string, change: QueueChange): void {
  const { state } = tx;
  const queued = state.queue.find((other) => other.id === id);
  if (!queued || queued.steering) throw new Refusal("conflict", "That prompt has gone to the agent already.");
  if (change.type === "hold" || change.type === "release") {
    const heldUntil = change.type === "hold" ? tx.context.now + QUEUE_HOLD_MS : undefined;
    state.queue = state.queue.map((other) => (other === queued ? { ...queued, heldUntil } : other));
    return;
  }
  if (change.type === "steer" && queued.heldUntil) throw new Refusal("conflict", "That prompt is being edited.");
  if (change.type === "edit") {
    if (!change.text.trim() && !queued.attachments) throw new Refusal("invalid", "The prompt is empty.");
    const edited = { ...storePrompt(tx, { ...wholePrompt(tx, queued), text: change.text }), paused: queued.paused };
    state.queue = state.queue.map((other) => (other === queued ? edited : other));
    return;
  }
  const rest = state.queue.filter((other) => other !== queued);
  state.queue = rest;
  if (change.type === "remove") return;
  if (resumesAt(state)) endWait(tx);
  // A terminal takes no prompts from outside, so the nearest thing is to take the chat from it.
  updateTerminal(tx, { leave: "now" });
  // With no process to take it in, it is the next to run.
  const steering = turnOf(state)?.phase === "sent" && startedRunOf(state) !== undefined;
  const ahead = rest.filter((other) => other.steering);
  state.queue = [
    ...ahead,
    { ...queued, paused: undefined, ...(steering && { steering }) },
    ...rest.filter((other) => !other.steering),
  ];
  if (!steering) return;
  updateRun(tx, { sent: [...(runOf(state)?.sent ?? []), { id, steered: true }] });
  tx.effects.push({ type: "steer", promptId: id });
}

/** Pauses or resumes all that is queued now. A steered prompt is the agent's already, and goes on. */
export function pauseQueue({ state }: Transition, paused: boolean): void {
  if (!state.queue.length) return;
  state.queue = state.queue.map((queued) => (queued.steering ? queued : { ...queued, paused: paused || undefined }));
}

/** Ends the holds that nobody has renewed, so that a device which went away does not stop the queue for good. */
export function expireHolds({ state, context }: Transition): void {
  const isOver = ({ heldUntil }: Queued) => heldUntil !== undefined && heldUntil <= context.now;
  if (!state.queue.some(isOver)) return;
  state.queue = state.queue.map((queued) => (isOver(queued) ? { ...queued, heldUntil: undefined } : queued));
}

/** Returns when `expireHolds` next has something to do. */
export function nextHoldEnd(queue: Queued[]): number | undefined {
  const ends = queue.flatMap(({ heldUntil }) => heldUntil ?? []);
  return ends.length ? Math.min(...ends) : undefined;
}

/** Empties the queue onto the timeline, so that nothing is lost and nothing runs later by surprise. */
export function shelveQueue(tx: Transition): void {
  for (const queued of tx.state.queue) tx.items.push({ ...wholePrompt(tx, queued), kind: "user", unsent: true });
  tx.state.queue = [];
}

/** A steered prompt joins the timeline when the agent takes it in, which may be in a turn of its own. */
function takeSteered(tx: Transition, id: string): void {
  const { state } = tx;
  const queued = state.queue.find((other) => other.id === id && other.steering);
  if (!queued) return;
  const ownTurn = turnOf(state)?.id === id;
  tx.items.push({ ...dequeue(tx, queued), kind: "user", ...(!ownTurn && { steered: true }) });
  if (!ownTurn) return;
  updateTurn(tx, { prompted: true });
  Object.assign(state, { failure: null, retry: null });
}

/** A steered prompt that the agent will never take in waits at the front like any other. */
function requeueSteered(tx: Transition, id: string): void {
  const { state, context } = tx;
  const lost = state.queue.find((other) => other.id === id && other.steering);
  if (!lost) return;
  updateRun(tx, { sent: runOf(state)?.sent?.filter((prompt) => prompt.id !== id) });
  // An agent drops a prompt whose id it has seen.
  const again = storePrompt(tx, { ...wholePrompt(tx, lost), id: context.newId() });
  state.queue = state.queue.map((other) => (other === lost ? again : other));
}

/** A process may take a steered prompt in and end before anyone hears of it, so only its transcript can tell. */
export function findLostSteered({ state, effects }: Transition): void {
  const held = new Set(runOf(state)?.sent?.map(({ id }) => id));
  const promptIds = state.queue.filter(({ id, steering }) => steering && !held.has(id)).map(({ id }) => id);
  if (promptIds.length) effects.push({ type: "findSteered", promptIds });
}

export function settleSteered(tx: Transition, promptId: string, taken: boolean): void {
  if (taken) takeSteered(tx, promptId);
  else requeueSteered(tx, promptId);
}

/** Gives the whole text to the journal, and returns what the state keeps. */
export function storePrompt(tx: Transition, prompt: NewPrompt): Queued {
  const { id, text } = prompt;
  tx.queued.push({ id, text });
  return { ...prompt, text: text.slice(0, PREVIEW_CHARS), ...(text.length > PREVIEW_CHARS && { clipped: true }) };
}

export function wholePrompt(tx: Transition, queued: Queued): NewPrompt {
  const { clipped, steering: _steering, heldUntil: _heldUntil, paused: _paused, ...prompt } = queued;
  if (!clipped) return prompt;
  const storedNow = tx.queued.findLast(({ id }) => id === prompt.id);
  return { ...prompt, text: storedNow?.text ?? tx.context.promptText(prompt.id) };
}
