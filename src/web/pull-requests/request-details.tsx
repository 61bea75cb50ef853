import { Check, CircleDashed, Minus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { newCommandKey } from "../../client/outbox.ts";
import { checksSummary, isOpen, type PullRequestDetails } from "../../protocol/pull-request.ts";
import { useClient } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Checkbox } from "../ui/checkbox.tsx";
import { useAction } from "../ui/use-action.ts";
import { ForgeLink } from "./forge-link.tsx";
import { MergeConfirmation } from "./merge-confirmation.tsx";

/** The checks are listed in this order. */
const CHECK_ICONS = [
  { state: "failed", Icon: X, colour: "text-danger" },
  { state: "pending", Icon: CircleDashed, colour: "text-warn" },
  { state: "passed", Icon: Check, colour: "text-ok" },
  { state: "skipped", Icon: Minus, colour: "text-muted" },
];

const STATE_LABELS = { open: "Open", draft: "Draft", merged: "Merged", closed: "Closed" };

type Props = { chat: string; pr: PullRequestDetails; unpushed: boolean; onClose(): void };

export function RequestDetails({ chat, pr, unpushed, onClose }: Props) {
  const client = useClient();
  const action = useAction();
  const mayAnswer = useMay("answer");
  const mayMerge = useMay("person");
  const [unticked, setUnticked] = useState<string[]>([]);
  // The confirmation keeps the request as it was shown, whatever a later poll brings.
  const [toMerge, setToMerge] = useState<PullRequestDetails>();
  const ids = pr.comments.map(({ id }) => id).filter((id) => !unticked.includes(id));
  const mayAct = mayAnswer && isOpen(pr);
  const send = async (call: () => Promise<unknown>) => (await action.run(call)) && onClose();

  if (toMerge)
    return <MergeConfirmation chat={chat} pr={toMerge} unpushed={unpushed} onDone={() => setToMerge(undefined)} />;

  return (
    <>
      <div>
        <h2 className="font-semibold wrap-anywhere">
          {pr.title} <ForgeLink url={pr.url}>#{pr.number}</ForgeLink>
        </h2>
        <p className="text-sm wrap-anywhere text-muted">
          <span className="font-medium text-ink">{STATE_LABELS[pr.state]}</span> · into {pr.base} ·{" "}
          <span className="code">{pr.head.slice(0, 7)}</span>
          {pr.review && ` · review: ${pr.review}`}
        </p>
      </div>
      {unpushed && <Callout tone="warn">This workspace has commits that the request lacks. Push them first.</Callout>}

      <Section heading={`Checks: ${checksSummary(pr)}`}>
        {CHECK_ICONS.flatMap(({ state, Icon, colour }) =>
          pr.checks
            .filter((check) => check.state === state)
            .map(({ name, url }, index) => (
              <li key={`${state} ${index}`} className="flex items-center gap-2 px-3 py-2 wrap-anywhere">
                <Icon role="img" aria-label={state} className={`size-4 shrink-0 ${colour}`} />
                {url ? <ForgeLink url={url}>{name}</ForgeLink> : name}
              </li>
            )),
        )}
      </Section>
      {mayAct && pr.checks.some(({ state }) => state === "failed") && (
        <Button
          disabled={action.busy}
          onClick={() => send(() => client.call("pr/sendChecks", { chat, key: newCommandKey() }))}
        >
          Send the failing log to the agent
        </Button>
      )}

      <Section heading={`Comments: ${pr.comments.length || "none"}`}>
        {pr.comments.map(({ id, author, place, text }) => {
          const byline = (
            <span className="min-w-0 wrap-anywhere">
              <span className="font-medium">{author}</span> {place && <span className="code text-muted">{place}</span>}
            </span>
          );
          const tick = (ticked: boolean) =>
            setUnticked(ticked ? unticked.filter((each) => each !== id) : [...unticked, id]);
          return (
            <li key={id} className="px-3 py-2">
              {mayAct ? (
                <Checkbox checked={ids.includes(id)} onChecked={tick}>
                  {byline}
                </Checkbox>
              ) : (
                byline
              )}
              {/* Markdown could hide a part of the text that the agent would still read. */}
              <p className="whitespace-pre-wrap wrap-anywhere">{text}</p>
            </li>
          );
        })}
      </Section>
      {mayAct && pr.comments.length > 0 && (
        <Button
          disabled={action.busy || !ids.length}
          onClick={() => send(() => client.call("pr/sendComments", { chat, ids, key: newCommandKey() }))}
        >
          Send {ids.length === 1 ? "1 comment" : `${ids.length} comments`} to the agent
        </Button>
      )}

      {pr.clipped && <p className="text-sm text-muted">GitHub has more checks or comments than are listed here.</p>}
      {pr.state === "open" && pr.blockedBecause && <Callout tone="info">{pr.blockedBecause}</Callout>}
      <ActionError action={action} />
      <div className="flex justify-end gap-2 max-md:*:flex-1">
        <Button onClick={onClose}>Close</Button>
        {isOpen(pr) && (
          <Button disabled={action.busy} onClick={() => action.run(() => client.call("pr/get", { chat, fresh: true }))}>
            Refresh
          </Button>
        )}
        {mayAnswer && pr.state === "draft" && (
          <Button
            look="primary"
            disabled={action.busy}
            onClick={() => action.run(() => client.call("pr/ready", { chat }))}
          >
            Mark as ready
          </Button>
        )}
        {mayMerge && pr.state === "open" && (
          <Button look="primary" onClick={() => setToMerge(pr)}>
            Merge…
          </Button>
        )}
      </div>
    </>
  );
}

function Section({ heading, children }: { heading: string; children: ReactNode }) {
  return (
    <section className="space-y-1.5 text-sm">
      <h3 className="font-medium">{heading}</h3>
      <ul className="divide-y divide-line rounded-lg border border-line empty:hidden">{children}</ul>
    </section>
  );
}
