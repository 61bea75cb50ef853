import { countFiles, undoOutcome } from "../../protocol/changes.ts";
import type { Chat } from "../../protocol/chat.ts";
import { useClient } from "../connection/context.ts";
import { Callout } from "../ui/callout.tsx";
import { ConfirmDialog } from "../ui/dialog.tsx";
import { UndoPreview, useUndoPreview } from "./undo-preview.tsx";

type Props = { chat: Chat; turn: string; redo: boolean; onDone(text: string): void; onClose(): void };

export function UndoDialog({ chat, turn, redo, onDone, onClose }: Props) {
  const client = useClient();
  const choice = { chat: chat.id, turn, redo };
  const { plan, shown, error, selection, select, refresh } = useUndoPreview(choice);
  const verb = redo ? "Redo" : "Undo";

  async function apply() {
    const done = await client.call("changes/undo", { ...choice, ...selection, expect: plan?.digest }).finally(refresh);
    onDone(undoOutcome(done, redo));
  }

  return (
    <ConfirmDialog
      label={`${verb} this turn's changes?`}
      confirm={shown?.writes ? `${verb} ${countFiles(shown.writes)}` : verb}
      blocked={!plan?.writes}
      onConfirm={apply}
      onClose={onClose}
    >
      {error && <Callout tone="danger">{error}</Callout>}
      {shown && (
        <>
          <p className="line-clamp-2 rounded-lg bg-wash px-3 py-2 text-sm wrap-anywhere">{shown.title}</p>
          <UndoPreview plan={shown} selection={selection} onSelect={select} />
          <p className="text-sm text-muted">
            {redo
              ? "The agent is told with your next message."
              : "Commits, staged changes and ignored files stay as they are. The agent is told, and you can redo it."}
          </p>
        </>
      )}
    </ConfirmDialog>
  );
}
