import { ClipboardList, Maximize2 } from "lucide-react";
import { useState } from "react";
import type { Chat } from "../../protocol/chat.ts";
import type { ModeOffer } from "../../protocol/host.ts";
import type { PlanRequest } from "../../protocol/request.ts";
import { ModePicker } from "../composer/mode-picker.tsx";
import { useOffersUpTo } from "../connection/role.ts";
import { Countdown } from "../review/countdown.tsx";
import type { PlanView } from "../review/plan-review.tsx";
import { usePlanDraft } from "../review/use-plan-draft.ts";
import { spellHidden } from "../text/exact.tsx";
import { Markdown } from "../text/markdown.tsx";
import { Button } from "../ui/button.tsx";
import { ConfirmDialog } from "../ui/dialog.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import { Card, type CardProps, DenyWithMessage } from "./card.tsx";
import { NO_KEYS, YES_KEYS } from "./keys.ts";

const PlanReview = onDemand(() => import("../review/plan-review.tsx"));

type Props = CardProps<PlanRequest> & { chat: Chat; offers: ModeOffer[] };

export function PlanCard({ request, draft: name, chat, offers, busy, onAnswer }: Props) {
  const { level, timeLimits: [limit] = [] } = chat;
  const [confirming, setConfirming] = useState(false);
  const [rejecting, setRejecting] = useState(false);
  const [reviewing, setReviewing] = useState<PlanView>();
  const draft = usePlanDraft(name, request, onAnswer);
  const picked = draft.level;
  const allowed = useOffersUpTo(level, offers);
  // A timed level goes unnamed, or an approval that crosses its deadline would choose it for good.
  const mode = picked ?? (limit ? undefined : level);
  const unsent = draft.comments.list.length + Number(draft.feedback.trim() !== "");
  const unsentLabel = unsent === 1 ? "1 comment" : `${unsent} comments`;
  async function approve() {
    await draft.answer({ type: "allow", mode, ...(draft.isEdited && { plan: draft.text }) });
    setReviewing(undefined);
  }
  const askOrApprove = () => (unsent ? setConfirming(true) : approve());

  const review = (
    <Button
      look="quiet"
      className="mt-1 mr-1.5 -ml-2"
      onPointerEnter={PlanReview.preload}
      onClick={() => setReviewing("read")}
    >
      <Maximize2 className="size-3.5 text-accent" />
      <span className="text-accent">Review</span>
    </Button>
  );
  const picker = (
    <div className="flex items-center gap-1 text-sm whitespace-nowrap text-muted">
      Continue in
      <ModePicker
        label="Continue in"
        mode={picked ?? level}
        offers={allowed.filter((offer) => offer.mode !== "plan")}
        onPick={(next) => next !== "plan" && draft.setLevel(limit && next === level ? undefined : next)}
      />
      {limit && !picked && (
        <span className="pl-1">
          for <Countdown until={limit.until} />
        </span>
      )}
    </div>
  );
  const actions = rejecting ? (
    <DenyWithMessage
      draft={name}
      label="What should change in the plan?"
      submit="Send feedback"
      onAnswer={draft.answer}
      onBack={() => setRejecting(false)}
    />
  ) : (
    <>
      <div className="flex-1 max-sm:basis-full">{picker}</div>
      <Button
        className="max-sm:flex-1"
        aria-keyshortcuts={NO_KEYS}
        onClick={() => (unsent || draft.isEdited ? setReviewing("read") : setRejecting(true))}
      >
        Reject…
      </Button>
      <Button look="primary" className="max-sm:flex-1" aria-keyshortcuts={YES_KEYS} onClick={askOrApprove}>
        {draft.isEdited ? "Approve edited plan" : "Approve plan"}
      </Button>
    </>
  );
  return (
    <>
      <Card request={request} icon={<ClipboardList />} tool={review} busy={busy} actions={actions}>
        <div className="flex flex-wrap items-center gap-2 pt-0.5 empty:hidden">
          {(request.revises || draft.isEdited) && <Button onClick={() => setReviewing("changes")}>What changed</Button>}
          {unsent > 0 && !rejecting && <span className="text-warn">{unsentLabel} not sent</span>}
        </div>
        <div className="well p-4">
          <Markdown text={spellHidden(draft.text)} />
        </div>
      </Card>
      {reviewing && (
        <PlanReview
          {...{ request, draft, picker, busy }}
          chat={chat.id}
          first={reviewing}
          onApprove={askOrApprove}
          onClose={() => setReviewing(undefined)}
        />
      )}
      {confirming && (
        <ConfirmDialog
          label={`Approve and discard ${unsentLabel}?`}
          confirm="Discard and approve"
          onConfirm={approve}
          onClose={() => setConfirming(false)}
        >
          <p className="text-sm text-muted">
            An approval carries no comments, so the agent will not see what you wrote.
          </p>
        </ConfirmDialog>
      )}
    </>
  );
}
