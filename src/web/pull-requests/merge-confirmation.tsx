import { useState } from "react";
import { checksSummary, isOpen, type PullRequestDetails, QUEUED_NOTE } from "../../protocol/pull-request.ts";
import { useClient } from "../connection/context.ts";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { useAction } from "../ui/use-action.ts";

const METHOD_LABELS = { squash: "Squash", merge: "Merge commit", rebase: "Rebase" };

type Props = { chat: string; pr: PullRequestDetails; unpushed: boolean; onDone(): void };

export function MergeConfirmation({ chat, pr, unpushed, onDone }: Props) {
  const client = useClient();
  const action = useAction();
  const [method, setMethod] = useState(pr.mergeMethods[0] ?? "merge");
  const [isQueued, setQueued] = useState(false);
  const { number, head, base } = pr;
  const isUnproven = pr.checks.some(({ state }) => state === "failed" || state === "pending");

  async function merge() {
    if (isOpen(await client.call("pr/merge", { chat, head, base, method }))) setQueued(true);
    else onDone();
  }

  return (
    <>
      <div>
        <h2 className="font-semibold wrap-anywhere">
          Merge #{number} into {base}?
        </h2>
        <p className="text-sm text-muted">
          It is merged only if it is still at commit <span className="code text-ink">{head.slice(0, 7)}</span>.
        </p>
      </div>
      <Tabs
        label="Merge method"
        options={pr.mergeMethods.map((each) => [each, METHOD_LABELS[each]])}
        value={method}
        onPick={setMethod}
      />
      {isUnproven && <Callout tone="warn">Not all checks have passed: {checksSummary(pr)}.</Callout>}
      {unpushed && <Callout tone="warn">Commits that this workspace has not pushed are left out.</Callout>}
      {isQueued && <Callout tone="info">{QUEUED_NOTE}</Callout>}
      <ActionError action={action} />
      <div className="flex justify-end gap-2 max-md:*:flex-1">
        <Button onClick={onDone}>Back</Button>
        <Button
          look={isUnproven ? "danger" : "primary"}
          disabled={action.busy || isQueued}
          // The second half of a double tap on "Merge…" lands here.
          onClick={({ detail }) => detail < 2 && action.run(merge)}
        >
          {isUnproven ? "Merge anyway" : "Merge"}
        </Button>
      </div>
    </>
  );
}
