import { Refusal } from "../../protocol/refusal.ts";
import type { Actor } from "../../protocol/request.ts";
import { statusOf } from "./activity.ts";
import { turnOf } from "./owner.ts";
import { endRun } from "./runs.ts";
import type { ChatState } from "./state.ts";
import type { Transition } from "./transition.ts";

/** The chat counts against the host's limit. One that only waits for a person, a reset or a slot does not. */
export function needsSlot(state: ChatState): boolean {
  if (state.slotTicket || state.limitWait?.until) return false;
  const holder = state.owner.kind === "preparing" ? state.owner.next : state.owner;
  return statusOf(state) === "running" && holder.kind !== "maintenance";
}

/** Says whether the unsent turn has to wait, and keeps its place in line if so. */
export function waitsForSlot(tx: Transition): boolean {
  const { state, context } = tx;
  const ticket = context.askForSlot?.(state);
  if (ticket !== state.slotTicket) state.slotTicket = ticket;
  // An idle process would hold the memory that the limit is there to save.
  if (ticket && !state.tasks.length && !state.requests.length) endRun(tx);
  return ticket !== undefined;
}

/** A turn that was stopped or has failed gives up its place. */
export function dropUnusedTicket({ state }: Transition): void {
  if (state.slotTicket && turnOf(state)?.phase !== "unsent") state.slotTicket = undefined;
}

/** Lets the turn start in this step, over the limit. */
export function skipLine(tx: Transition, by: Actor): void {
  if (by.kind === "agent")
    throw new Refusal("forbidden", "The chat waits for a free slot. Only a person can skip that.");
  tx.context = { ...tx.context, askForSlot: undefined };
}
