import { nextQueued } from "../../protocol/chat.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { activityOf } from "./activity.ts";
import { type MaintenanceJob, turnOf } from "./owner.ts";
import { prepare } from "./preparing.ts";
import { stopRun } from "./runs.ts";
import type { ChatState } from "./state.ts";
import { refuseInTerminal } from "./terminal.ts";
import type { Transition } from "./transition.ts";

/** Throws unless the job could begin now. Only a rewind may stop what the agent is doing. */
export function requireMayMaintain(state: ChatState, job: MaintenanceJob): void {
  if (job === "rewind") refuseInTerminal(state, "Go back");
  const activity = activityOf(state);
  const isAgents = state.owner.kind === "agent" || state.owner.kind === "asleep" || turnOf(state) !== undefined;
  if (activity && !(job === "account" && activity.dormant) && !(job === "rewind" && isAgents)) {
    throw new Refusal("conflict", `That can't be done to the chat while ${activity.reason}.`);
  }
  if (job === "rewind" && nextQueued(state.queue)) {
    throw new Refusal("conflict", "Prompts are queued in this chat. Remove them, or let them run.");
  }
}

/** Quiets the chat, so that nothing writes to its agent session or its folder while the job works on them. */
export function beginMaintenance(tx: Transition, id: string, job: MaintenanceJob): void {
  requireMayMaintain(tx.state, job);
  const { limitWait } = tx.state;
  stopRun(tx);
  if (job === "account") tx.state.limitWait = limitWait;
  // These two may bring the chat's worktree back, which an archived chat does not have.
  if (job === "rewind" || job === "import") tx.state.archived = false;
  prepare(tx, { kind: "maintenance", id, job });
}

export function endMaintenance({ state }: Transition): void {
  if (state.owner.kind === "maintenance") state.owner = { kind: "asleep" };
}
