import type { Failure } from "../../protocol/chat.ts";
import type { Project } from "../../protocol/project.ts";
import type { MaintenanceJob, NextOwner, PrepareStep } from "./owner.ts";
import { takeProject } from "./rules.ts";
import { failRun } from "./runs.ts";
import { addNotice, type Transition } from "./transition.ts";

export type FolderTrust = { trusted: boolean; skippedConfig: string[] };

/** The host reports how each step of a preparation went. */
export type Prepared =
  | { step: "setup" }
  | ({ step: "workspace"; project?: Project; variables?: Record<string, string> } & FolderTrust)
  /** A process that this preparation leads to gets the id `run`. */
  | { step: "catchUp"; run: string }
  | { step: "failed"; failure: Failure };

const ALL_STEPS: PrepareStep[] = ["workspace", "catchUp"];

/** An import catches up by itself, to report its progress. A move begins with no folder. */
const JOB_STEPS: Record<MaintenanceJob, PrepareStep[]> = {
  rewind: ALL_STEPS,
  import: ["workspace"],
  move: [],
  merge: [],
  discard: [],
  account: [],
};

/** Every way out of sleep passes through here, so none can forget the worktree or a turn that happened elsewhere. */
export function prepare(tx: Transition, next: NextOwner): void {
  goOn(tx, tx.context.newId(), next, stepsBefore(tx, next)[0]);
}

export function finishStep(tx: Transition, id: string, result: Prepared): void {
  const { owner } = tx.state;
  if (owner.kind !== "preparing" || owner.id !== id) return;
  if (result.step === "failed") {
    failRun(tx, result.failure);
    return;
  }
  if (result.step === "workspace" && result.project) takeProject(tx, result.project);
  if (result.step === "workspace") tx.state.variables = result.variables;
  // A terminal UI asks about the folder itself.
  if (result.step === "workspace" && owner.next.kind === "agent") takeTrust(tx, result);
  const steps = stepsBefore(tx, owner.next);
  goOn(tx, id, owner.next, steps[steps.indexOf(owner.step) + 1], result.step === "catchUp" ? result.run : undefined);
}

/** Set-up comes first, since it may bring the agent's configuration, and the next step decides whether to trust that. */
function stepsBefore({ state }: Transition, next: NextOwner): PrepareStep[] {
  if (next.kind === "maintenance") return JOB_STEPS[next.job];
  return state.worktree ? ["setup", ...ALL_STEPS] : ALL_STEPS;
}

function goOn(tx: Transition, id: string, next: NextOwner, step: PrepareStep | undefined, runId = id): void {
  if (step) {
    tx.state.owner = { kind: "preparing", id, step, next };
    tx.effects.push({ type: "prepare", id, step });
  } else handOver(tx, next, runId);
}

export function handOver(tx: Transition, next: NextOwner, runId: string): void {
  const { state } = tx;
  if (next.kind === "terminal") addNotice(tx, { topic: "info", text: "Opened in a terminal" });
  if (next.kind !== "agent") {
    state.owner = next;
    return;
  }
  const { turn } = next;
  const run = { id: runId, pid: null, reported: state.mode, change: null, outdated: false };
  state.owner = { kind: "agent", phase: "starting", run, turn };
  tx.effects.push({ type: "launch", run: runId, ...(turn.phase === "sent" && { resumeTurn: turn.id }) });
}

export function takeTrust(tx: Transition, { trusted, skippedConfig }: FolderTrust): void {
  const { state } = tx;
  state.trusted = trusted;
  if (skippedConfig.join("\n") === state.skippedConfig.join("\n")) return;
  state.skippedConfig = skippedConfig;
  addSkippedNotice(tx);
}

export function addSkippedNotice(tx: Transition): void {
  const { skippedConfig } = tx.state;
  const text = "This folder is not trusted, so the agent runs without the folder's own configuration and instructions.";
  if (skippedConfig.length) addNotice(tx, { topic: "trust", text, detail: skippedConfig.join("\n") });
}
