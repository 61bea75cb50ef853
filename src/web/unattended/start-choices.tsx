import { useState } from "react";
import { type BudgetLimits, describeBudget } from "../../protocol/unattended.ts";
import { useProjectCheck } from "../branch/project-check.tsx";
import { useMay } from "../connection/role.ts";
import { Exact } from "../text/exact.tsx";
import { Checkbox } from "../ui/checkbox.tsx";
import { onDemand } from "../ui/on-demand.tsx";

const BudgetDialog = onDemand(() => import("./budget-dialog.tsx"));

export type Unattended = { check?: boolean; budget?: BudgetLimits };

type Props = { path: string; choice: Unattended; showsBudget: boolean; onChoice(change: Unattended): void };

const LINK = "px-1 text-left text-sm text-muted hover:underline pointer-coarse:min-h-11";

/** Offers a new chat its project's check and a budget. */
export default function StartChoices({ path, choice, showsBudget, onChoice }: Props) {
  const { command, edit, editor } = useProjectCheck(path);
  const mayCheck = useMay("answer");
  const [isBudgeting, setBudgeting] = useState(false);
  const budget = describeBudget(choice.budget ?? {});
  return (
    <div className="flex flex-col items-start gap-3 empty:hidden">
      {mayCheck && (
        <Checkbox
          checked={!!choice.check}
          onChecked={(check) => {
            onChoice({ check });
            if (check && !command?.acceptedBy) edit?.();
          }}
          className="max-w-full px-1 text-muted"
        >
          <span className="truncate">
            Work until the check passes
            {choice.check && command && (
              <span className="code">
                {": "}
                <Exact text={command.text} />
              </span>
            )}
          </span>
        </Checkbox>
      )}
      {showsBudget && (
        <button type="button" onClick={() => setBudgeting(true)} className={LINK}>
          {budget ? `Stops at ${budget}` : "Budget…"}
        </button>
      )}
      {isBudgeting && (
        <BudgetDialog
          limits={choice.budget}
          onSave={async (limits) => onChoice({ budget: limits })}
          onClose={() => setBudgeting(false)}
        />
      )}
      {editor}
    </div>
  );
}
