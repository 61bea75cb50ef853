import type { PickedElement } from "../../protocol/preview.ts";
import { Button } from "../ui/button.tsx";
import { TextArea } from "../ui/text-field.tsx";
import type { Feedback } from "./use-feedback.ts";

export function CommentBox({ feedback, picked }: { feedback: Feedback; picked: PickedElement }) {
  const { comment, setComment, sendComment, cancel, action } = feedback;
  return (
    <section
      aria-label="Comment on the element"
      className="space-y-2 rounded-xl border border-edge bg-raised p-3 shadow-card"
    >
      <TextArea
        autoFocus
        label="Comment"
        placeholder="What should change?"
        className="field"
        value={comment}
        onValue={setComment}
        onEnter={sendComment}
      />
      <div className="flex items-center gap-2">
        <p className="min-w-0 flex-1 truncate text-sm text-muted">{picked.label}</p>
        <Button look="quiet" onClick={cancel}>
          Cancel
        </Button>
        <Button look="primary" disabled={!comment.trim() || action.busy} onClick={sendComment}>
          Send comment
        </Button>
      </div>
    </section>
  );
}
