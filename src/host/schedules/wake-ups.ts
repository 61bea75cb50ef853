import { randomUUID } from "node:crypto";
import type { WakeUpCall } from "../../core/agent-event.ts";
import { type Later, type Timing, wakeUpId } from "../../core/chat/later.ts";
import { runOf } from "../../core/chat/owner.ts";
import { firstTime } from "../../core/cron.ts";
import { promptProblem } from "../../protocol/limits.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { LiveChat } from "../chats/live-chat.ts";

/** The agent's tool tells the model that a repeating job ends after this long. */
const REPEAT_DAYS = 30;
const REASON_CHARS = 300;

/** Carries out an agent's call about its own wake-ups, and returns what the model is told. */
export function applyWakeUpCall(chat: LiveChat, run: string, id: string, call: WakeUpCall): string {
  if (runOf(chat.state)?.id !== run) throw new Refusal("conflict", "The chat has been stopped.");
  const own = () => chat.state.later?.filter(({ wakeUp }) => wakeUp) ?? [];
  const listing = () => (own().length ? `Pending:\n${own().map(describe).join("\n")}` : "Nothing is pending.");
  if (call.type === "list") return listing();

  const singles = own().flatMap((later) => (later.wakeUp?.isSingle ? [later.id] : []));
  if (call.type === "stop") {
    void chat.dispatch({ type: "changeWakeUps", call: id, cancel: singles });
    return `The loop has ended. ${listing()}`;
  }

  const problem = call.prompt.trim() ? promptProblem(call.prompt) : "The prompt is empty.";
  if (problem) throw new Refusal("invalid", problem);
  const add = { id: randomUUID(), text: call.prompt, ...timingOf(id, call, Date.now()) };
  const cancel = add.wakeUp?.isSingle ? singles : [];
  void chat.dispatch({ type: "changeWakeUps", call: id, cancel, add });
  return `Scheduled. The prompt arrives as a new turn, even after a restart, so you can end this one. ${listing()}`;
}

function timingOf(id: string, call: Extract<WakeUpCall, { prompt: string }>, now: number): Timing {
  if (call.type === "after") {
    const reason = call.reason.slice(0, REASON_CHARS) || undefined;
    return { at: now + call.seconds * 1000, wakeUp: { call: id, reason, isSingle: true } };
  }
  const repeats = call.repeats ? { cron: call.cron, until: now + REPEAT_DAYS * 86_400_000 } : undefined;
  return { at: firstTime(call.cron, now), wakeUp: { call: id }, repeats };
}

function describe(later: Later): string {
  const repeats = later.repeats ? `, repeats "${later.repeats.cron}" for up to ${REPEAT_DAYS} days` : "";
  return `- id ${wakeUpId(later)}, next at ${new Date(later.at).toLocaleString("sv")}${repeats}: ${later.text}`;
}
