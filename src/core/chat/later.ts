import { nextQueued } from "../../protocol/chat.ts";
import { describeDuration } from "../../protocol/duration.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { type Actor, REINS } from "../../protocol/request.ts";
import { type LaterPrompt, SCHEDULE_LIMITS } from "../../protocol/schedule.ts";
import { activityOf } from "./activity.ts";
import { runOf } from "./owner.ts";
import { enqueue, storePrompt, wholePrompt } from "./queue.ts";
import type { ChatState, NewPrompt } from "./state.ts";
import { addNotice, type Transition, touch, updateRun } from "./transition.ts";
import { sendPrompt, titleFrom } from "./turns.ts";

export type Later = LaterPrompt & { by: Actor };

export type Timing = Pick<Later, "at" | "wakeUp" | "repeats">;

/** Returns when an expression is next due, if it ever is. */
export type NextTime = (cron: string, after: number) => number | undefined;

export type LaterInput =
  | { type: "sendLater"; prompt: NewPrompt; at: number }
  | { type: "cancelLater" | "sendLaterNow"; id: string }
  | { type: "shelveLater"; device: string }
  /** The agent's tool call `call` cancels some of its wake-ups, sets one, or both. */
  | { type: "changeWakeUps"; call: string; cancel: string[]; add?: Timing & { id: string; text: string } };

/** A message that leaves this long after its time says so. */
export const LATE_MS = 2 * 60_000;

const REMEMBERED_CALLS = 50;

export function applyLaterInput(tx: Transition, input: LaterInput): void {
  const { state } = tx;
  if (input.type === "sendLater") {
    add(tx, input.prompt, { at: input.at });
    state.archived = false;
  } else if (input.type === "shelveLater") {
    shelveLater(tx, input.device);
  } else if (input.type === "changeWakeUps") {
    // A new host hears a call again if the last one died before its reply, and the wake-up may have fired since.
    const calls = runOf(state)?.wakeUpCalls ?? [];
    if (calls.includes(input.call)) return;
    updateRun(tx, { wakeUpCalls: [...calls.slice(1 - REMEMBERED_CALLS), input.call] });
    remove(tx, ({ id, wakeUp }) => !!wakeUp && input.cancel.includes(id));
    if (!input.add) return;
    const { id, text, ...timing } = input.add;
    add(tx, { id, text, by: REINS }, timing);
  } else {
    const later = state.later?.find(({ id }) => id === input.id);
    if (!later) throw new Refusal("conflict", "That message has been sent or cancelled already.");
    if (input.type === "cancelLater") cancel(tx, later);
    else
      state.later = soonestFirst(state.later?.map((each) => (each === later ? { ...each, at: tx.context.now } : each)));
  }
}

/** Returns when `sendDueLater` next has something to do. */
export function nextLater(state: ChatState): number | undefined {
  return state.later?.find((later) => maySend(state, later))?.at;
}

/** Moves what is due to the queue or into a turn. One that repeats stays until there is a `nextTime` to ask. */
export function sendDueLater(tx: Transition, nextTime?: NextTime): void {
  const { state, context } = tx;
  for (const later of state.later ?? []) {
    const { at, wakeUp, repeats } = later;
    if (at > context.now || !maySend(state, later) || (repeats && !nextTime)) continue;
    const prompt = promptOf(tx, later);
    // It comes once for all the times that were missed.
    const again = repeats && nextTime?.(repeats.cron, context.now);
    const goesOn = repeats && again && again <= repeats.until;
    state.later = soonestFirst(
      state.later?.flatMap((each) => (each !== later ? each : goesOn ? { ...each, at: again } : [])),
    );
    const late = context.now - at > LATE_MS ? `, ${describeDuration(context.now - at)} late` : "";
    if (wakeUp) {
      const last = repeats && !goesOn ? ", for the last time" : "";
      addNotice(tx, { topic: "info", text: `The agent's wake-up came${late}${last}`, detail: wakeUp.reason });
      // The queue's rules apply, so that the agent can't lift what holds the chat back.
      enqueue(tx, { ...prompt, id: context.newId(), text: inert(prompt.text) });
      touch(tx);
    } else {
      if (late) addNotice(tx, { topic: "info", text: `A later message was sent${late}` });
      sendOrShelve(tx, prompt);
    }
  }
}

/** The agent knows a wake-up by this. */
export function wakeUpId({ id }: Later): string {
  return id.slice(0, 8);
}

export function cancelWakeUp(tx: Transition, id: string): void {
  remove(tx, (later) => !!later.wakeUp && wakeUpId(later) === id);
}

/** Cancels what one device has left for later, or else all. A person's words stay on the timeline. */
export function shelveLater(tx: Transition, device?: string): void {
  for (const later of tx.state.later ?? []) {
    if (device && later.by.deviceId !== device) continue;
    if (!later.wakeUp) tx.items.push({ ...promptOf(tx, later), kind: "user", unsent: true });
    cancel(tx, later);
  }
}

/** Cancels the wake-ups that were set from the prompt `from` on, as the agent no longer knows of them. */
export function abandonWakeUps(tx: Transition, from: string): void {
  const { positionOf } = tx.context;
  remove(tx, ({ wakeUp }) => !!wakeUp && (positionOf(wakeUp.call) ?? Infinity) > (positionOf(from) ?? 0));
}

/** A wake-up waits until the chat is free, so that none pile up and none takes the chat from a terminal. */
function maySend(state: ChatState, { wakeUp }: Later): boolean {
  if (state.queue.length >= LIMITS.queuedPrompts) return false;
  return !wakeUp || !(activityOf(state)?.exclusive || nextQueued(state.queue) || state.queue.some(isByReins));
}

function isByReins({ by }: { by: Actor }): boolean {
  return by.kind === "reins";
}

/** Nobody is there to hear a refusal, so the timeline gets it. */
function sendOrShelve(tx: Transition, prompt: NewPrompt): void {
  try {
    sendPrompt(tx, prompt, false);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    tx.items.push({ ...prompt, kind: "user", unsent: true });
    addNotice(tx, { topic: "error", text: `A later message was not sent. ${error.message}` });
    tx.state.unread = true;
  }
}

/** The agent wrote this text, so it must not run a slash command or attach a file, as a person's prompt can. */
function inert(text: string): string {
  return text.replaceAll("@", "\\@").replace(/^\s*(?=[/!])/, "Go on with this: ");
}

function add(tx: Transition, prompt: NewPrompt, timing: Timing): void {
  const { later = [] } = tx.state;
  if (later.length >= SCHEDULE_LIMITS.later) {
    throw new Refusal("limit", `This chat has ${later.length} later messages and wake-ups, which is the limit.`);
  }
  tx.state.later = soonestFirst([...later, { ...storePrompt(tx, prompt), ...timing }]);
}

function cancel(tx: Transition, later: Later): void {
  remove(tx, (each) => each === later);
  if (later.wakeUp) addNotice(tx, { topic: "info", text: `Cancelled the agent's wake-up "${titleFrom(later.text)}"` });
}

function remove({ state }: Transition, goes: (later: Later) => boolean): void {
  if (state.later?.some(goes)) state.later = soonestFirst(state.later.filter((later) => !goes(later)));
}

function soonestFirst(all: Later[] | undefined): Later[] | undefined {
  return all?.length ? all.toSorted((a, b) => a.at - b.at) : undefined;
}

function promptOf(tx: Transition, { at: _at, wakeUp: _wakeUp, repeats: _repeats, ...stored }: Later): NewPrompt {
  return wholePrompt(tx, stored);
}
