import { useState } from "react";
import type { Chat } from "../../protocol/chat.ts";
import { DURATION_HELP, describeDuration, parseDuration } from "../../protocol/duration.ts";
import { type BudgetLimits, COST_HELP, dollars, parseCost, workedMs } from "../../protocol/unattended.ts";
import { ConfirmDialog } from "../ui/dialog.tsx";
import { TextInput } from "../ui/text-field.tsx";

/** Without `chat`, the budget is for one that is about to start. */
type Props = { limits?: BudgetLimits; chat?: Chat; onSave(limits: BudgetLimits): Promise<unknown>; onClose(): void };

export default function BudgetDialog({ limits = {}, chat, onSave, onClose }: Props) {
  const { usd, seconds } = limits;
  const [text, setText] = useState<BudgetText>({
    cost: usd?.toString(),
    time: seconds ? describeDuration(seconds * 1000) : undefined,
  });
  const used = [
    chat?.usage.costUsd && `cost ${dollars(chat.usage.costUsd)}`,
    chat?.budget && `worked for ${describeDuration(workedMs(chat.budget, Date.now()))}`,
  ].filter(Boolean);
  return (
    <ConfirmDialog
      label="Budget"
      confirm={chat?.failure?.cause === "budget" ? "Save and go on" : "Save"}
      onConfirm={async () => onSave(parseBudget(text))}
      onClose={onClose}
    >
      <p className="text-sm text-muted">
        The chat stops at either limit. The step that reaches the cost can go over it.
        {used.length > 0 && ` So far it has ${used.join(" and ")}.`}
      </p>
      <BudgetFields value={text} onValue={setText} />
    </ConfirmDialog>
  );
}

/** These are the limits as they were typed. */
type BudgetText = { cost?: string; time?: string };

/** Throws if a limit can't be read. */
function parseBudget({ cost = "", time = "" }: BudgetText): BudgetLimits {
  const limits = { usd: parseCost(cost), seconds: parseDuration(time) };
  if (cost.trim() && !limits.usd) throw new Error(COST_HELP);
  if (time.trim() && !limits.seconds) throw new Error(DURATION_HELP);
  return limits;
}

function BudgetFields({ value, onValue }: { value: BudgetText; onValue(value: BudgetText): void }) {
  return (
    <div className="grid grid-cols-2 items-end gap-2 text-sm">
      <div className="flex flex-col gap-1">
        Cost, in US dollars
        <TextInput
          label="Cost, in US dollars"
          placeholder="No limit"
          inputMode="decimal"
          value={value.cost ?? ""}
          onValue={(cost) => onValue({ ...value, cost })}
        />
      </div>
      <div className="flex flex-col gap-1">
        Time, such as 2h
        <TextInput
          label="Time, such as 2h"
          placeholder="No limit"
          autoCapitalize="off"
          value={value.time ?? ""}
          onValue={(time) => onValue({ ...value, time })}
        />
      </div>
    </div>
  );
}
