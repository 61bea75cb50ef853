import { countFiles } from "../../protocol/changes.ts";
import type { Chat } from "../../protocol/chat.ts";
import { useClient } from "../connection/context.ts";
import { useQuery } from "../connection/use-query.ts";
import { navigate } from "../shell/route.tsx";
import { Callout } from "../ui/callout.tsx";
import { ConfirmDialog } from "../ui/dialog.tsx";

/** Says beforehand what becomes of the chat's worktree and transcript, since no chat is left to say it in afterwards. */
export default function DeleteDialog({ chat, onClose }: { chat: Chat; onClose(): void }) {
  const client = useClient();
  const { value: state, error } = useQuery("worktree/inspect", chat.worktree && { chat: chat.id });
  const { value: preview, error: previewError } = useQuery("chat/previewDeletion", { chat: chat.id });
  const ignored = state?.ignored.length ? `it holds ${countFiles(state.ignored.length)} that git ignores` : undefined;
  const keptBecause = error ? "git could not inspect it" : (state?.keptBecause ?? ignored);

  async function remove() {
    const { keptWorktree, keptCopies = [] } = await client.call("chat/delete", { chat: chat.id });
    navigate("/");
    // This dialog has gone with its chat, and things may have changed since they were inspected.
    const news = keptCopies.filter((kept) => !preview?.keptCopies?.includes(kept));
    if (keptWorktree && !keptBecause) news.push(keptWorktree);
    if (news.length) alert(news.join("\n"));
  }

  return (
    <ConfirmDialog
      label="Delete this chat?"
      confirm="Delete"
      danger
      blocked={(!!chat.worktree && !state && !error) || (!preview && !previewError)}
      onConfirm={remove}
      onClose={onClose}
    >
      <p className="text-sm text-muted wrap-anywhere">
        <strong className="font-medium text-ink">{chat.title}</strong> and its history leave Reins on every device
        {preview?.deletesTranscript && ", and the agent's own transcript is deleted too"}. This can't be undone.{" "}
        {state?.state === "present" && !keptBecause
          ? "Its worktree is removed. The branch stays, with all its commits."
          : "Files that the agent changed stay as they are."}
      </p>
      {preview?.keptCopies?.map((kept) => (
        <p key={kept} className="text-sm text-muted wrap-anywhere">
          {kept}
        </p>
      ))}
      {keptBecause && (
        <Callout tone="warn">
          <p>Its worktree is kept, because {keptBecause}:</p>
          <p className="code">{chat.worktree?.path}</p>
        </Callout>
      )}
    </ConfirmDialog>
  );
}
