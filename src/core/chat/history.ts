import { promptSummary } from "../../protocol/attachment.ts";
import type { ItemBody, NoticeBody } from "../../protocol/item.ts";
import { abandonWakeUps } from "./later.ts";
import { endWait, isContinuing } from "./limit-wait.ts";
import { endMaintenance } from "./maintenance.ts";
import { type OwedAnswer, terminalOf, turnOf } from "./owner.ts";
import { applyAnswer } from "./requests.ts";
import { cutShort, endRun, stopTurn, switchSession } from "./runs.ts";
import type { NewPrompt } from "./state.ts";
import { addNotice, moveCheck, type Transition, touch, updateTurn } from "./transition.ts";
import { beginTurn, clearFailure, titleFrom } from "./turns.ts";

/** A copy of an agent session has the id `sessionId`. With `carriesOver`, the conversation goes on as text instead. */
export type SessionCopy = { sessionId: string | null; carriesOver: boolean };

/** The copy holds what came before the prompt `from`. Making it has `ended` the background work of these titles. */
export type Rewind = SessionCopy & { from: string; resend?: NewPrompt; ended?: string[] };

export function rewind(tx: Transition, { from, resend, ended, ...copy }: Rewind): void {
  const { state } = tx;
  endMaintenance(tx);
  abandon(tx, from);
  // The process's own notice of that has just gone with the turns.
  if (ended?.length) addNotice(tx, { topic: "stopped", text: `Going back ended background work: ${ended.join(", ")}` });
  goOnIn(tx, copy);
  state.archived = false;
  state.todos = [];
  moveCheck(tx, "unchecked", 0);
  state.usage = { costUsd: state.usage.costUsd };
  clearFailure(tx);
  touch(tx);

  if (resend) beginTurn(tx, resend);
}

export function goOnIn(tx: Transition, { sessionId, carriesOver }: SessionCopy): void {
  switchSession(tx, sessionId);
  if (!carriesOver) return;
  tx.state.carriesOver = true;
  addNotice(tx, CARRY_OVER);
}

/** Agents delete old transcripts, and the journal has enough to go on from. */
export function loseTranscript(tx: Transition): void {
  switchSession(tx, null);
  tx.state.carriesOver = true;
  const text = "The agent no longer has its own record of this chat, so it gets the conversation so far as text";
  addNotice(tx, { ...CARRY_OVER, text });
  keepUnsentPromptLast(tx);
  const turn = turnOf(tx.state);
  if (turn?.phase === "sent") goOnFromAnswers(tx, turn.owed ?? []);
}

/** A turn that waited for a person can't be resumed without its transcript, so a new turn acts on the answers. */
function goOnFromAnswers(tx: Transition, owed: OwedAnswer[]): void {
  const last = owed.at(-1)?.outcome;
  if (!last) return;
  endRun(tx);
  const approval = owed.find(({ outcome: { answer } }) => answer.type === "allow" && answer.mode);
  if (approval) applyAnswer(tx, approval.outcome);
  const text = approval ? "Implement the approved plan." : "Go on from my answer.";
  beginTurn(tx, { id: tx.context.newId(), text, by: last.by });
  // The model reads the other answers, but has to make an allowed call again.
  updateTurn(tx, { owed: owed.filter((each) => each !== approval && each.outcome.answer.type === "allow") });
}

export const CARRY_OVER: Omit<NoticeBody, "id" | "kind"> = {
  topic: "info",
  text: "The agent gets the conversation so far as text",
  detail:
    "It goes on in a new session of its own. Thinking and attachments are left out, tool output is shortened, and a very long conversation loses its start.",
};

/** Puts the turns from that prompt on under a notice. A prompt that is about to leave stays. */
export function abandon(tx: Transition, from: string): void {
  const text = `Went back to before "${titleFrom(promptSummary(tx.context.userItem(from)))}"`;
  tx.state.approvedPlan &&= tx.context.approvedPlanBefore(from);
  tx.state.unapprovedPlan = undefined;
  abandonWakeUps(tx, from);
  tx.rearrange = [{ type: "abandon", from, notice: addNotice(tx, { topic: "rewind", text }) }];
  keepUnsentPromptLast(tx);
}

function keepUnsentPromptLast(tx: Transition): void {
  const turn = turnOf(tx.state);
  if (turn?.phase === "unsent") tx.rearrange = [...(tx.rearrange ?? []), { type: "moveToEnd", item: turn.id }];
}

/** The transcript has been read up to `cursor`. A prompt that has not left yet comes after what was found. */
export function caughtUp(tx: Transition, cursor: string, foundItems: boolean): void {
  const { state } = tx;
  // A host that takes up a terminal's turn has to read it from its start.
  if (!terminalOf(state)?.session) state.transcriptCursor = cursor;
  if (!foundItems) return;
  // The conversation has gone on elsewhere, so a continuation would be stale.
  if (isContinuing(state)) stopTurn(tx);
  endWait(tx);
  touch(tx);
  keepUnsentPromptLast(tx);
}

/** Returns an item as a fork keeps it. No process will ever finish it, and the rules that it speaks of stay with the source. */
export function asHistory(item: ItemBody, now: number): ItemBody {
  if (item.kind === "notice") return cutShort({ ...item, revoked: undefined });
  if (item.kind !== "request") return item.kind === "tool" && item.status !== "running" ? item : cutShort(item);
  return {
    ...item,
    request: item.request.kind === "permission" ? { ...item.request, rules: undefined } : item.request,
    outcome: item.outcome ?? { type: "withdrawn", reason: "It belongs to the source chat.", at: now },
  };
}
