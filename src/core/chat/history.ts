import { promptSummary } from "../../protocol/attachment.ts";
import type { ItemBody } from "../../protocol/item.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { cutShort, stopRun, switchSession } from "./runs.ts";
import type { NewPrompt } from "./state.ts";
import { addNotice, type Transition, touch } from "./transition.ts";
import { beginTurn, clearFailure, titleFrom } from "./turns.ts";

/** Quiets the chat, so that its agent session can be copied or read while nothing writes to it. */
export function hold(tx: Transition): void {
  const { state } = tx;
  if (state.held)
    throw new Refusal("conflict", "The chat's history is being changed already. Wait for that to finish.");
  if (state.queue.length)
    throw new Refusal("conflict", "Prompts are queued in this chat. Remove them, or let them run.");
  stopRun(tx);
  state.held = true;
}

/** `sessionId` holds what came before the prompt `from`, and is `null` if nothing did. */
export type Rewind = { from: string; sessionId: string | null; resend?: NewPrompt; notice?: ItemBody };

export function rewind(tx: Transition, { from, sessionId, resend, notice }: Rewind): void {
  const { state } = tx;
  abandon(tx, from);
  switchSession(tx, sessionId);
  state.archived = false;
  state.todos = [];
  state.usage = { costUsd: state.usage.costUsd };
  clearFailure(tx);
  touch(tx);
  if (notice) tx.items.push(notice);
  if (resend) beginTurn(tx, resend);
}

/** Puts the turns from that prompt on under a notice. A prompt that is about to leave stays. */
export function abandon(tx: Transition, from: string): void {
  const text = `Went back to before "${titleFrom(promptSummary(tx.context.userItem(from)))}"`;
  tx.state.approvedPlan &&= tx.context.approvedPlanBefore(from);
  tx.state.unapprovedPlan = undefined;
  tx.rearrange = [{ type: "abandon", from, notice: addNotice(tx, { topic: "rewind", text }) }];
  keepUnsentPromptLast(tx);
}

function keepUnsentPromptLast(tx: Transition): void {
  const { turn } = tx.state;
  if (turn?.phase === "unsent") tx.rearrange = [...(tx.rearrange ?? []), { type: "moveToEnd", item: turn.id }];
}

/** The transcript has been read up to `cursor`. A prompt that has not left yet comes after what was found. */
export function caughtUp(tx: Transition, cursor: string, foundItems: boolean): void {
  const { state } = tx;
  // A host that takes up a terminal's turn has to read it from its start.
  if (!state.terminal?.session) state.transcriptCursor = cursor;
  if (!foundItems) return;
  touch(tx);
  keepUnsentPromptLast(tx);
}

/** An item as a fork keeps it. No process will ever finish it, and the rules that it speaks of stay with the source. */
export function asHistory(item: ItemBody, now: number): ItemBody {
  if (item.kind === "notice") return cutShort({ ...item, revoked: undefined });
  if (item.kind !== "request") return item.kind === "tool" && item.status !== "running" ? item : cutShort(item);
  return {
    ...item,
    request: item.request.kind === "permission" ? { ...item.request, rules: undefined } : item.request,
    outcome: item.outcome ?? { type: "withdrawn", reason: "It belongs to the source chat.", at: now },
  };
}
