import { workedMs } from "../../protocol/unattended.ts";
import { turnOf } from "./owner.ts";
import type { Transition } from "./transition.ts";

/** Counts the time that an attempt's agent works, which leaves out set-up and waiting for a person. */
export function timeAttempt({ state, context: { now } }: Transition): void {
  if (!state.attempt) return;
  const works = state.owner.kind === "agent" && turnOf(state) !== undefined && !state.requests.length;
  if (works === (state.attempt.workingSince !== undefined)) return;
  state.attempt = { ...state.attempt, workedMs: workedMs(state.attempt, now), workingSince: works ? now : undefined };
}
