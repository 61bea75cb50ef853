import type { PinnedPlan } from "../../protocol/chat.ts";
import type { ItemBody } from "../../protocol/item.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { PlanRequest, Request } from "../../protocol/request.ts";
import type { ChatState } from "./state.ts";
import type { Transition } from "./transition.ts";
import { titleFrom } from "./turns.ts";

/** Returns the text to approve in the agent's place, if it really differs. */
export function editedPlan(request: PlanRequest, given: string | undefined): string | undefined {
  const edited = given?.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  if (edited === undefined || edited.trim() === request.plan.replaceAll("\r\n", "\n").trim()) return undefined;
  if (!edited.trim()) throw new Refusal("invalid", "The edited plan is empty.");
  if (request.editable) return edited;
  throw new Refusal("invalid", "This agent takes no edited plan. Reject the plan, and say what should change.");
}

export function asRevision({ unapprovedPlan }: ChatState, request: Request): Request {
  const revises = request.kind === "plan" && unapprovedPlan !== request.id && unapprovedPlan;
  return revises ? { ...request, revises } : request;
}

/** Goes by what the step wrote, so it holds for an answer from anywhere. */
export function followPlans({ state, items }: Transition): void {
  for (const item of items) {
    if (item.kind !== "request" || item.request.kind !== "plan" || !item.outcome) continue;
    const pinned = pinOf(item);
    state.unapprovedPlan = pinned ? undefined : item.request.id;
    if (pinned || state.approvedPlan?.request === item.request.id) state.approvedPlan = pinned;
  }
}

/** The text that was approved, if this item is an approved plan. */
export function approvedText(item: ItemBody): string | undefined {
  if (item.kind !== "request" || item.request.kind !== "plan" || item.outcome?.type !== "answered") return undefined;
  const { answer } = item.outcome;
  return answer.type === "allow" ? (answer.plan ?? item.request.plan) : undefined;
}

export function pinOf(item: ItemBody): PinnedPlan | undefined {
  const text = approvedText(item);
  if (text === undefined || item.kind !== "request") return undefined;
  return { request: item.request.id, title: titleFrom(text.replace(/^\s*#+ +/, "")) };
}
