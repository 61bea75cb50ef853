import type { ChangedTurn } from "../../protocol/changes.ts";
import type { Chat } from "../../protocol/chat.ts";
import { useHostLink } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { diffMessage } from "../review/diff-message.ts";
import { type Comments, useComments } from "../review/use-comments.ts";
import type { FileReference } from "../text/file-reference.ts";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { useAction } from "../ui/use-action.ts";
import { FileBrowser } from "./file-browser.tsx";
import { GitView } from "./git-view.tsx";
import { closeReview, openReview, type ReviewTarget, type ReviewView } from "./open-review.ts";
import { PanelFooter, PanelFrame, useIsWide } from "./panel-frame.tsx";
import { TurnsView } from "./turns-view.tsx";

const TABS: [string, string][] = [
  ["changes", "Changes"],
  ["files", "Files"],
];
const VIEWS: [ReviewView, string][] = [
  ["branch", "Branch"],
  ["uncommitted", "Uncommitted"],
  ["turns", "Turns"],
];

export default function ReviewPanel({
  chat,
  turns,
  target,
}: {
  chat: Chat;
  turns: ChangedTurn[];
  target: ReviewTarget;
}) {
  const mayAct = useMay("answer");
  const comments = useComments(`changes.${chat.id}`);
  const { turn, file, view = chat.worktree && !turn ? "branch" : "turns" } = target;
  const show = (file: FileReference | undefined) => openReview({ view, turn, file });
  const commentFooter = mayAct && comments.list.length > 0 && <CommentFooter chat={chat.id} comments={comments} />;
  const shared = {
    chat,
    picker: <Tabs label="Compare" options={VIEWS} value={view} onPick={(view) => openReview({ view })} />,
    footer: commentFooter || undefined,
    comments: mayAct ? comments : undefined,
    onBrowse: mayAct ? (path: string) => show({ path }) : undefined,
  };
  const pickTab = (tab: string) => show(tab === "files" ? { path: "" } : undefined);
  return (
    <PanelFrame
      label="Review"
      onClose={closeReview}
      tools={mayAct && <Tabs label="View" options={TABS} value={file ? "files" : "changes"} onPick={pickTab} />}
    >
      {file ? (
        <>
          <div key={file.path} className="min-h-0 flex-1 overflow-y-auto">
            <div className="space-y-3 p-3 max-md:px-2">
              <FileBrowser chat={chat} place={file} onPlace={show} comments={comments} />
            </div>
          </div>
          {commentFooter}
        </>
      ) : view === "turns" ? (
        <TurnsView {...shared} turns={turns} turn={turn} />
      ) : (
        <GitView {...shared} view={view} opensCommit={!!target.commit && mayAct} />
      )}
    </PanelFrame>
  );
}

function CommentFooter({ chat, comments }: { chat: string; comments: Comments }) {
  const { client, outbox } = useHostLink();
  const isBesideChat = useIsWide();
  const sending = useAction();
  const count = comments.list.length;
  const send = () =>
    sending.run(async () => {
      outbox.send({ chat, prompt: await diffMessage(client, chat, comments.list) });
      comments.clear();
      if (!isBesideChat) closeReview();
    });
  return (
    <PanelFooter status={<ActionError action={sending} />}>
      <Button look="quiet" onClick={comments.clear}>
        Discard
      </Button>
      <Button look="primary" disabled={sending.busy} onClick={send}>
        Send {count} {count === 1 ? "comment" : "comments"}
      </Button>
    </PanelFooter>
  );
}
