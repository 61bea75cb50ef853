import type { Level, Mode } from "../../protocol/mode.ts";
import { REINS } from "../../protocol/request.ts";
import { isWider, limitsOn, type ModeState, narrower, outlasts, type Start } from "../modes.ts";
import { beginChange } from "./mode-changes.ts";
import { runOf, terminalOf } from "./owner.ts";
import type { ChatState } from "./state.ts";
import { askToLeave, narrowestKnownMode } from "./terminal.ts";
import type { Transition } from "./transition.ts";

/** An ancestor's agent started the chat, or started its parent. `access` is what that chat had when this one last looked. */
export type Ancestor = { id: string; access: ModeState };

/** These modes mean something else for each agent, and many have neither. */
const AGENTS_OWN: string[] = ["sandbox", "auto"];

/** Returns the ancestors that a new child of this chat has, nearest first. */
export function ancestorsBelow(parent: ChatState): Ancestor[] {
  return [{ id: parent.id, access: narrowestKnownMode(parent) }, ...(parent.ancestors ?? [])];
}

/** Caps the saved default at the parent's mode. A mode that is named or copied is left for the caller to refuse. */
export function startBelow(parent: ChatState, agent: string, start: Start): Start {
  if (start.how === "resume") return start;
  const access = narrowestKnownMode(parent);
  const saved = capped(start.saved ?? "ask", access.level, agent === parent.agent);
  const staysInPlan = start.how === "new" && access.mode === "plan";
  return { ...start, saved, named: start.named ?? (staysInPlan ? "plan" : undefined) };
}

export function hasNarrowed(before: ModeState, now: ModeState): boolean {
  if (isWider(before.mode, now.mode) || isWider(before.level, now.level)) return true;
  return outlasts({ mode: before.level, timeLimits: before.timeLimits }, now.timeLimits);
}

/**
 * Narrows the chat as its ancestors have been narrowed. Every step looks, so a host that dies between the parent's
 * commit and the child's loses nothing. What a person has granted the child since the last narrowing stays until the next.
 */
export function followAncestors(tx: Transition): void {
  const { state, context } = tx;
  for (const seen of state.ancestors ?? []) {
    const ancestor = context.stateOf?.(seen.id);
    if (!ancestor) continue;
    const access = narrowestKnownMode(ancestor);
    if (JSON.stringify(access) === JSON.stringify(seen.access)) continue;
    state.ancestors = state.ancestors?.map((each) => (each === seen ? { ...seen, access } : each));
    if (hasNarrowed(seen.access, access)) narrowTo(tx, access, ancestor.agent === state.agent);
  }
}

function narrowTo(tx: Transition, cap: ModeState, isSameAgent: boolean): void {
  const { state } = tx;
  const own = narrowestKnownMode(state);
  const level = capped(own.level, cap.level, isSameAgent);
  const mode = own.mode === "plan" || cap.mode === "plan" ? "plan" : level;
  const timeLimits = limitsOn(level, [...(own.timeLimits ?? []), ...(cap.timeLimits ?? [])]);
  const terminal = terminalOf(state);
  const heading: Mode = (terminal?.pending ?? runOf(state)?.change ?? state).mode;
  const isTooWide = mode !== own.mode || isWider(heading, cap.mode);
  if (isTooWide || outlasts({ mode: heading, timeLimits: own.timeLimits }, cap.timeLimits)) {
    const change = beginChange(tx, mode, { cause: "parent", by: REINS, timeLimits: timeLimits ?? [] });
    if (change) tx.effects.push({ type: "setMode", mode, change });
    if (isTooWide && terminal && !terminal.observed) askToLeave(tx, "now");
  }
  if (state.mode === "plan") Object.assign(state, { level, timeLimits });
}

function capped(level: Level, cap: Level, isSameAgent: boolean): Level {
  if (!isWider(level, cap)) return level;
  return !isSameAgent && AGENTS_OWN.includes(cap) ? narrower(cap, "edits") : cap;
}
