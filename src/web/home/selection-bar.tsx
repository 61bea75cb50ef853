import { Archive, ArchiveRestore, Mail, MailOpen, Pin, PinOff, X } from "lucide-react";
import type { ReactNode } from "react";
import { isWorking } from "../../core/view.ts";
import type { Chat } from "../../protocol/chat.ts";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { ConfirmDialog } from "../ui/dialog.tsx";
import { MergeButton } from "./merging.tsx";
import { countChats, type RowActions } from "./use-row-actions.ts";

/** `selected` is absent unless chats are being selected. */
type Props = { selected?: Chat[]; actions: RowActions; onClose(): void };

/** Offers what can be done with the selected chats, and afterwards says what came of it. */
export function SelectionBar({ selected, actions, onClose }: Props) {
  const { action, confirming, archived } = actions;
  const stopped = confirming?.filter((chat) => isWorking(chat) || chat.terminal).length;
  return (
    <>
      {action.error && (
        <div className="px-4 py-2">
          <ActionError action={action} />
        </div>
      )}
      {selected ? (
        <Bar label="Selection" text={`${selected.length} selected`} onClose={onClose}>
          <Choices chats={selected} actions={actions} onMerged={onClose} />
        </Bar>
      ) : (
        archived && (
          <Bar label="Archived" text={`Archived ${countChats(archived.length)}`} onClose={actions.dismiss}>
            <Button onClick={actions.undo}>Undo</Button>
          </Bar>
        )
      )}
      {confirming && (
        <ConfirmDialog
          label={`Archive ${countChats(confirming.length)}?`}
          confirm={stopped ? "Stop and archive" : "Archive"}
          onConfirm={actions.confirm}
          onClose={actions.cancel}
        >
          {!!stopped && <p className="text-sm">This stops {countChats(stopped)} at work.</p>}
          {confirming.some(({ later }) => later) && (
            <p className="text-sm">Later messages and wake-ups are cancelled.</p>
          )}
          {confirming.some(({ worktree }) => worktree) && (
            <p className="text-sm text-muted">
              Branches stay, with all their commits. A worktree is removed only if no work would be lost with it.
            </p>
          )}
        </ConfirmDialog>
      )}
    </>
  );
}

function Bar({
  label,
  text,
  onClose,
  children,
}: {
  label: string;
  text: string;
  onClose(): void;
  children: ReactNode;
}) {
  return (
    <section aria-label={label} className="border-t border-line bg-panel">
      <div className="mx-auto flex max-w-7xl items-center gap-1 px-3 pt-2 pb-[max(0.5rem,env(safe-area-inset-bottom))] md:px-6">
        <Button look="quiet" square aria-label="Done" onClick={onClose}>
          <X className="size-4" />
        </Button>
        <p aria-live="polite" className="mr-auto truncate text-sm font-medium">
          {text}
        </p>
        {children}
      </div>
    </section>
  );
}

function Choices({ chats, actions, onMerged }: { chats: Chat[]; actions: RowActions; onMerged(): void }) {
  const all = (field: "pinned" | "archived") => chats.length > 0 && chats.every((chat) => chat[field]);
  const hasUnread = chats.some(({ unread }) => unread);
  const choices = [
    all("pinned") ? (["Unpin", PinOff, actions.pin] as const) : (["Pin", Pin, actions.pin] as const),
    [hasUnread ? "Mark read" : "Mark unread", hasUnread ? MailOpen : Mail, actions.markUnread] as const,
    [all("archived") ? "Unarchive" : "Archive", all("archived") ? ArchiveRestore : Archive, actions.archive] as const,
  ];
  return (
    <>
      <MergeButton chats={chats} isChosen onMerged={onMerged} />
      {choices.map(([name, Icon, run]) => (
        <Button key={name} look="quiet" className="text-ink!" disabled={!chats.length} onClick={() => run(chats)}>
          <Icon className="size-4" />
          <span className="max-sm:sr-only">{name}</span>
        </Button>
      ))}
    </>
  );
}
