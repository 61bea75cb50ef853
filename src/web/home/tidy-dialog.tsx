import { useEffect, useState } from "react";
import { type DiscardPreview, losesWork } from "../../protocol/branch.ts";
import type { Chat } from "../../protocol/chat.ts";
import { messageOf } from "../../protocol/refusal.ts";
import { ConfirmDialog } from "../ui/dialog.tsx";
import { Spinner } from "../ui/spinner.tsx";
import { clientOf, forEachChat } from "./use-row-actions.ts";

/** A worktree has a `digest` if it can go, and otherwise the reason why it is `kept`. */
type Verdict = { digest?: string; kept?: string };

/** Removes the worktrees and branches of merged chats, but only those whose preview shows that nothing is lost. */
export default function TidyDialog({ chats, onClose }: { chats: Chat[]; onClose(): void }) {
  const [listed] = useState(() =>
    [...new Map(chats.toReversed().map((chat) => [chat.worktree?.path, chat])).values()].reverse(),
  );
  const [merged] = useState(() => new Set(chats.map(({ id }) => id)));
  const [verdicts, setVerdicts] = useState<Record<string, Verdict>>({});
  useEffect(() => {
    let isOpen = true;
    const judge = async (chat: Chat) =>
      verdictOf(await clientOf(chat).call("discard/preview", { chat: chat.id }), merged);
    void (async () => {
      for (const chat of listed) {
        const verdict = await judge(chat).catch((error) => ({ kept: messageOf(error) }));
        if (!isOpen) return;
        setVerdicts((all) => ({ ...all, [chat.id]: verdict }));
      }
    })();
    return () => {
      isOpen = false;
    };
  }, [listed, merged]);
  const going = listed.filter(({ id }) => verdicts[id]?.digest);

  const cleanUp = () =>
    forEachChat(going, async (chat) => {
      await clientOf(chat).call("discard/run", { chat: chat.id, expect: verdicts[chat.id]?.digest ?? "" });
      setVerdicts((all) => ({ ...all, [chat.id]: { kept: "Cleaned up" } }));
    });
  return (
    <ConfirmDialog
      low
      label="Clean up merged work?"
      confirm={going.length ? `Clean up ${going.length}` : "Clean up"}
      blocked={!going.length || listed.some(({ id }) => !verdicts[id])}
      onConfirm={cleanUp}
      onClose={onClose}
    >
      <p className="text-sm text-muted">Their worktrees and branches are removed, and the chats are archived.</p>
      <ul className="max-h-[38dvh] divide-y divide-line overflow-y-auto rounded-lg border border-line text-sm">
        {listed.map(({ id, title }) => (
          <li key={id} className="px-3 py-2">
            <p className="truncate">{title}</p>
            <p className={`flex min-h-5 items-center text-xs ${verdicts[id]?.kept ? "text-warn" : "text-muted"}`}>
              {verdicts[id] ? (verdicts[id].kept ?? "Nothing is lost") : <Spinner />}
            </p>
          </li>
        ))}
      </ul>
    </ConfirmDialog>
  );
}

function verdictOf(preview: DiscardPreview, merged: Set<string>): Verdict {
  if (losesWork(preview) || !preview.merged)
    return { kept: "Kept, because it holds files or commits that are not merged" };
  const other = preview.chats.find(({ id }) => !merged.has(id));
  return other ? { kept: `Kept, because "${other.title}" uses it too` } : { digest: preview.digest };
}
