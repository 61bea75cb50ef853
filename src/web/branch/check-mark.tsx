import { CircleCheck, CircleDashed, CircleX } from "lucide-react";
import type { CheckState } from "../../protocol/workspace.ts";
import { Spinner } from "../ui/spinner.tsx";

const ICONS = {
  running: <Spinner />,
  passed: <CircleCheck className="size-3.5 text-ok" />,
  failed: <CircleX className="size-3.5 text-danger" />,
  stale: <CircleDashed className="size-3.5 text-muted" />,
};

export const CHECK_LABELS: Record<CheckState["state"], string> = {
  running: "Check is running",
  passed: "Check passed",
  failed: "Check failed",
  stale: "Check is out of date",
};

export function CheckMark({ check }: { check: Pick<CheckState, "state"> | null | undefined }) {
  if (!check) return null;
  const label = CHECK_LABELS[check.state];
  return (
    <span role="img" aria-label={label} title={label} className="shrink-0">
      {ICONS[check.state]}
    </span>
  );
}
