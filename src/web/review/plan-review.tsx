import { type ReactNode, useRef, useState } from "react";
import type { PlanRequest } from "../../protocol/request.ts";
import { useMay } from "../connection/role.ts";
import { useSettled } from "../requests/use-settled.ts";
import { Scrollable } from "../text/scrollable.tsx";
import { Button } from "../ui/button.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { hasTouchKeyboard, TextArea } from "../ui/text-field.tsx";
import { commentsMessage } from "./comments.ts";
import { planParts } from "./plan-parts.ts";
import { PlanReader } from "./plan-reader.tsx";
import { Sheet } from "./sheet.tsx";
import { TextChanges } from "./text-changes.tsx";
import { usePlan } from "./use-plan.ts";
import type { PlanDraft } from "./use-plan-draft.ts";

export type PlanView = "read" | "changes" | "edit";

type Props = {
  chat: string;
  request: PlanRequest;
  draft: PlanDraft;
  first: PlanView;
  /** Chooses the level that an approval leads to. */
  picker: ReactNode;
  busy: boolean;
  onApprove(): void;
  onClose(): void;
};

/** It closes on any answer, so that a refusal shows above the card, where nothing that was written is lost. */
export default function PlanReview({ chat, request, draft, first, picker, busy, onApprove, onClose }: Props) {
  const [view, setView] = useState(first);
  const mayAnswer = useMay("answer");
  const earlier = usePlan(chat, request.revises);
  const { comments, text, isEdited } = draft;
  const views: [PlanView, string][] = [["read", "Read"]];
  if (request.revises || isEdited || view === "changes") views.push(["changes", "Changes"]);
  if (request.editable && mayAnswer) views.push(["edit", "Edit"]);

  const footer = (
    <Verdict
      {...{ draft, picker, busy }}
      isTyping={view === "edit" || comments.editing !== undefined}
      onRevise={() => draft.answer({ type: "deny", message: revisionRequest(draft) }).then(onClose)}
      onApprove={onApprove}
    />
  );
  return (
    <Sheet
      label={request.revises ? "Revised plan" : "Plan"}
      tools={views.length > 1 && <Tabs label="View" options={views} value={view} onPick={setView} />}
      footer={mayAnswer && footer}
      onClose={onClose}
    >
      {view === "edit" ? (
        <div className="column flex min-h-0 flex-1 flex-col gap-2 py-3">
          <textarea
            aria-label="The plan's text"
            spellCheck={false}
            value={text}
            onChange={(event) => draft.setText(event.target.value)}
            className="field min-h-0 flex-1 resize-none font-mono text-sm"
          />
          {isEdited && (
            <Button look="quiet" className="self-end" onClick={() => draft.setText(request.plan)}>
              Discard my edits
            </Button>
          )}
        </div>
      ) : (
        <Scrollable className="min-h-0 flex-1 overflow-y-auto overscroll-contain">
          <div className="column space-y-4 py-4">
            {view === "read" && mayAnswer && (
              <p className="text-sm text-muted">
                {hasTouchKeyboard() ? "Tap" : "Click"} a line to comment on it.
                {earlier.item && " A green mark shows what is new since the last plan."}
              </p>
            )}
            {view === "read" && (
              <PlanReader plan={text} before={earlier.item?.request.plan} comments={mayAnswer ? comments : undefined} />
            )}
            {view === "changes" && isEdited && <TextChanges title="Your edits" before={request.plan} after={text} />}
            {view === "changes" && <SinceLast {...earlier} plan={request.plan} />}
          </div>
        </Scrollable>
      )}
    </Sheet>
  );
}

function SinceLast({ item, error, plan }: ReturnType<typeof usePlan> & { plan: string }) {
  if (!item) return error && <p className="text-sm text-danger">{error}</p>;
  const answer = item.outcome?.type === "answered" ? item.outcome.answer : undefined;
  return (
    <>
      <TextChanges title="Since the last plan" before={item.request.plan} after={plan} />
      {answer?.type === "deny" && answer.message && (
        <section className="space-y-2 text-sm">
          <h3 className="font-medium">What was asked for</h3>
          <p className="well px-3 py-2 whitespace-pre-wrap text-muted wrap-anywhere">{answer.message}</p>
        </section>
      )}
    </>
  );
}

type VerdictProps = Pick<Props, "draft" | "picker" | "busy"> & {
  isTyping: boolean;
  onRevise(): void;
  onApprove(): void;
};

function Verdict({ draft, picker, busy, isTyping, onRevise, onApprove }: VerdictProps) {
  const buttons = useRef<HTMLDivElement>(null);
  const ready = useSettled(buttons) && !busy;
  const count = draft.comments.list.length;
  const hasWords = count > 0 || draft.feedback.trim() !== "";
  // A phone's keyboard leaves little room.
  const spare = isTyping ? "[@media(max-height:34rem)]:hidden" : "";
  return (
    <>
      <TextArea
        label="Comment on the whole plan"
        placeholder="Comment on the whole plan"
        className={`field ${isTyping ? "max-sm:hidden" : ""}`}
        value={draft.feedback}
        onValue={draft.setFeedback}
      />
      <div ref={buttons} className="flex flex-wrap items-center justify-end gap-2">
        <div className={`flex-1 max-sm:basis-full ${spare}`}>{picker}</div>
        <Button
          look={hasWords ? "primary" : "plain"}
          className="max-sm:flex-1"
          disabled={!ready || !hasWords}
          onClick={onRevise}
        >
          {count ? `Send ${count} ${count === 1 ? "comment" : "comments"}` : "Ask for changes"}
        </Button>
        <Button
          look={hasWords ? "plain" : "primary"}
          className="max-sm:flex-1"
          disabled={!ready || !draft.text.trim()}
          onClick={onApprove}
        >
          {draft.isEdited ? "Approve edited plan" : hasWords ? "Approve as it is" : "Approve plan"}
        </Button>
      </div>
    </>
  );
}

/** With the person's edits, which would otherwise be lost, and with each comment's lines as they are now. */
function revisionRequest({ comments, feedback, text, isEdited }: PlanDraft): string {
  const anchors = new Map(planParts(text).map(({ anchor }) => [anchor.key, anchor]));
  const placed = comments.list.map((comment) => ({
    ...comment,
    ...(anchors.get(comment.key) ?? { place: "On text that I have since edited" }),
  }));
  const message = commentsMessage(
    "Revise the plan to address these comments, then put it to me again.",
    placed,
    feedback,
  );
  return isEdited ? `${message}\n\nI have also edited the plan. Start from this text:\n\n${text}` : message;
}
