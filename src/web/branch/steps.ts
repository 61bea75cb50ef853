import type { Access } from "../../protocol/access.ts";
import { type NextStep, STEP_LABELS } from "../../protocol/branch.ts";
import type { BranchState } from "../../protocol/workspace.ts";

/** The host enforces these. The app only spares a person the refusal. */
export const STEP_ACCESS: Record<NextStep, Access> = {
  resolve: "answer",
  finish: "answer",
  abort: "answer",
  commit: "answer",
  update: "answer",
  push: "answer",
  openPullRequest: "answer",
  forcePush: "person",
  mergePullRequest: "person",
  merge: "person",
  pushBase: "person",
  cleanUp: "person",
  discard: "person",
};

export const DESTRUCTIVE_STEPS: NextStep[] = ["forcePush", "abort", "discard"];

export function buttonLabel(step: NextStep, { base }: BranchState): string {
  return step === "pushBase" ? `Push ${base}` : STEP_LABELS[step];
}

/** A menu has room to say what a step acts on, and whether a dialog comes first. */
export function menuLabel(step: NextStep, state: BranchState): string {
  const { base, remote, operation } = state;
  const label = buttonLabel(step, state);
  switch (step) {
    case "resolve":
      return label;
    case "update":
      return base ? `${label} from ${base}` : label;
    case "push":
      return remote ? `${label} to ${remote.name}` : label;
    case "finish":
      return `${label} the ${operation ?? "merge"}`;
    case "abort":
      return `${label} the ${operation ?? "merge"}…`;
    case "merge":
      return `${label} into ${base}…`;
    default:
      return `${label}…`;
  }
}
