import { useState } from "react";
import { newCommandKey } from "../../client/outbox.ts";
import { isWorking } from "../../core/view.ts";
import { promptSummary } from "../../protocol/attachment.ts";
import type { Chat } from "../../protocol/chat.ts";
import { useChangedTurns } from "../changes/changed-turns.ts";
import type { RewindUndo } from "../changes/rewind-offer.tsx";
import { Attachments } from "../composer/attachments.tsx";
import { restoreAttachments } from "../composer/draft-attachments.ts";
import { useClient } from "../connection/context.ts";
import type { Rewinding } from "../timeline/turn-actions.tsx";
import { Checkbox } from "../ui/checkbox.tsx";
import { ConfirmDialog } from "../ui/dialog.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import { PromptEditor } from "../ui/text-field.tsx";
import { addToDraft, chatDraft, useEdit } from "../ui/use-draft.ts";

const RewindOffer = onDemand(() => import("../changes/rewind-offer.tsx"));

export function RewindDialog({ chat, prompt, edit, onClose }: Rewinding & { chat: Chat; onClose(): void }) {
  const client = useClient();
  const { text, setText, discard } = useEdit(`resend.${prompt.id}.${chat.id}`, prompt.text);
  const [attached, setAttached] = useState(prompt.attachments ?? []);
  const [key] = useState(newCommandKey);
  const hasChanges = useChangedTurns().length > 0 || isWorking(chat);
  const [undoes, setUndoes] = useState(false);
  const [undo, setUndo] = useState<RewindUndo>();
  const [attempts, setAttempts] = useState(0);

  async function rewind() {
    const resent = edit && { prompt: text, attachments: attached.map(({ id }) => id) };
    const params = { key, chat: chat.id, item: prompt.id, ...resent, undo: undoes ? undo : undefined };
    await client.call("chat/rewind", params).catch((error) => {
      setAttempts(attempts + 1);
      throw error;
    });
    if (edit) return discard();
    addToDraft(chatDraft(chat.id), prompt.text);
    restoreAttachments(chatDraft(chat.id), attached);
  }

  return (
    <ConfirmDialog
      label={edit ? "Edit and resend" : "Rewind to before this prompt?"}
      confirm={edit ? "Resend" : "Rewind"}
      blocked={(edit && !text.trim() && !attached.length) || (undoes && !undo)}
      onConfirm={rewind}
      onCancel={edit ? discard : undefined}
      onClose={onClose}
    >
      {edit ? (
        <PromptEditor label="Prompt" value={text} onValue={setText} />
      ) : (
        <div className="rounded-lg bg-wash px-3 py-2">
          <p className="line-clamp-4 whitespace-pre-wrap wrap-anywhere">{promptSummary(prompt)}</p>
        </div>
      )}
      <Attachments
        attachments={attached}
        className="overflow-x-auto pt-1.5 pr-1.5"
        onRemove={edit ? (id) => setAttached(attached.filter((other) => other.id !== id)) : undefined}
      />
      <p className="text-sm text-muted">
        The agent forgets this turn and those after it, though you can still read them.
        {!edit && " The prompt goes back to the composer."}
      </p>
      {(hasChanges || undoes) && (
        <Checkbox checked={undoes} onChecked={setUndoes}>
          Also undo their file changes
        </Checkbox>
      )}
      {undoes && <RewindOffer chat={chat.id} turn={prompt.id} attempts={attempts} onChoice={setUndo} />}
      <p className="text-sm font-medium empty:hidden">
        {!undoes && "Files are not reverted."}
        {isWorking(chat) && " The running turn stops."}
        {chat.tasks.length > 0 && ` Background work ends: ${chat.tasks.map(({ title }) => title).join(", ")}.`}
      </p>
    </ConfirmDialog>
  );
}
