import { GitCommitHorizontal, Redo2, Undo2 } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { type ChangedTurn, type Changes, countFiles, INCOMPLETE, undoneLabel } from "../../protocol/changes.ts";
import type { Chat } from "../../protocol/chat.ts";
import { type CommitPreview, isUncommitted } from "../../protocol/commit.ts";
import { useHostLink } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { useQuery } from "../connection/use-query.ts";
import { diffMessage } from "../review/diff-message.ts";
import { Sheet } from "../review/sheet.tsx";
import { type Comments, useComments } from "../review/use-comments.ts";
import type { FileReference } from "../text/file-reference.ts";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Spinner } from "../ui/spinner.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { useAction } from "../ui/use-action.ts";
import { useDraft } from "../ui/use-draft.ts";
import { CommitDialog } from "./commit-dialog.tsx";
import { FileBrowser } from "./file-browser.tsx";
import { Counts, FileCard } from "./file-card.tsx";
import { UndoDialog } from "./undo-dialog.tsx";

/** Past these, a file's diff is fetched when it is asked for. */
const OPEN_FILES = 15;
const OPEN_LINES = 600;
const TABS: [string, string][] = [
  ["changes", "Changes"],
  ["files", "Files"],
];
const LAYOUTS: [string, string][] = [
  ["unified", "Unified"],
  ["split", "Split"],
];

type Props = { chat: Chat; turns: ChangedTurn[]; first: string | undefined; file?: FileReference; onClose(): void };

export default function ChangesSheet({ chat, turns, first, file, onClose }: Props) {
  const mayAct = useMay("answer");
  const { client, outbox } = useHostLink();
  const [turn, setTurn] = useState(first);
  const [tab, setTab] = useState(file ? "files" : "changes");
  const [place, setPlace] = useState(file ?? { path: "" });
  const [layout, setLayout] = useDraft("diff-layout", "unified");
  const [asking, setAsking] = useState<"undo" | "redo" | "commit">();
  const [done, setDone] = useState<string>();
  const sending = useAction();
  const comments = useComments(`changes.${chat.id}`);
  const { value: changes, error, refresh: refreshList } = useQuery("changes/list", { chat: chat.id, turn });
  const commit = useQuery("changes/previewCommit", mayAct && turns.length ? { chat: chat.id, turn } : undefined);
  const refresh = () => {
    refreshList();
    commit.refresh();
  };
  const asked = useRef(turns);
  useEffect(() => {
    if (asked.current !== turns) refresh();
    asked.current = turns;
  });
  const target = turn ? turns.find((each) => each.turn === turn) : turns.at(-1);
  const isSplit = layout === "split" && matchMedia("(min-width: 48rem)").matches;
  const count = comments.list.length;

  const send = () =>
    sending.run(async () => {
      outbox.send({
        chat: chat.id,
        prompt: await diffMessage(client, chat.id, comments.list),
      });
      comments.clear();
      onClose();
    });
  const footer = count ? (
    <>
      <ActionError action={sending} />
      <div className="flex justify-end gap-2">
        <Button look="quiet" onClick={comments.clear}>
          Discard
        </Button>
        <Button look="primary" className="max-md:flex-1" disabled={sending.busy} onClick={send}>
          Send {count} {count === 1 ? "comment" : "comments"}
        </Button>
      </div>
    </>
  ) : (
    tab === "changes" &&
    target && (
      <div className="flex flex-wrap items-center justify-end gap-2">
        <p role="status" className="min-w-0 flex-1 text-sm text-muted max-md:basis-full">
          {done ??
            (target.cutShort ? "An undo or redo was cut short. Run either again." : "Choose a line to comment on it.")}
        </p>
        {target.undone > 0 && (
          <Button className="max-md:flex-1" onClick={() => setAsking("redo")}>
            <Redo2 className="size-4" />
            Redo…
          </Button>
        )}
        {target.undone - target.cutShort < target.files && (
          <Button className="max-md:flex-1" onClick={() => setAsking("undo")}>
            <Undo2 className="size-4" />
            {turn ? "Undo turn…" : "Undo last turn…"}
          </Button>
        )}
        <Button
          look="primary"
          className="max-md:flex-1"
          disabled={!commit.value?.files.some(isUncommitted)}
          onClick={() => setAsking("commit")}
        >
          <GitCommitHorizontal className="size-4" />
          Commit…
        </Button>
      </div>
    )
  );
  const dialog = { chat, onDone: setDone, onClose: () => setAsking(undefined) };
  const browse = (path: string) => {
    setPlace({ path });
    setTab("files");
  };

  return (
    <div className={`contents ${isSplit ? "[&_.column]:max-w-[90rem]" : "[&_.column]:max-w-5xl"}`}>
      <Sheet
        label="Review"
        onClose={onClose}
        footer={mayAct && footer}
        tools={mayAct && <Tabs label="View" options={TABS} value={tab} onPick={setTab} />}
      >
        <div key={`${tab} ${place.path}`} className="min-h-0 flex-1 overflow-y-auto">
          <div className="column space-y-3 py-3 max-md:px-2">
            {tab === "files" ? (
              <FileBrowser chat={chat} place={place} onPlace={setPlace} comments={comments} />
            ) : (
              <>
                {turns.length > 0 && (
                  <div className="flex items-center gap-3">
                    <select
                      aria-label="Turn"
                      value={turn ?? ""}
                      onChange={(event) => {
                        setTurn(event.target.value || undefined);
                        setDone(undefined);
                      }}
                      className="field h-8 min-w-0 max-w-sm flex-1 truncate py-0 text-sm pointer-coarse:h-11"
                    >
                      <option value="">The whole chat</option>
                      {turns.map((each, index) => (
                        <option key={each.turn} value={each.turn}>
                          {index + 1}. {each.title}
                          {undoneLabel(each) && ` (${undoneLabel(each)})`}
                        </option>
                      ))}
                    </select>
                    {changes && <Totals {...changes} />}
                    <div className="ml-auto max-md:hidden">
                      <Tabs label="Layout" options={LAYOUTS} value={layout} onPick={setLayout} />
                    </div>
                  </div>
                )}
                {error && <Callout tone="danger">{error}</Callout>}
                {commit.error && !error && <Callout tone="info">Nothing can be committed now. {commit.error}</Callout>}
                {changes ? (
                  <FileList
                    {...{ changes, turn, isSplit }}
                    chat={chat.id}
                    preview={commit.value}
                    comments={mayAct ? comments : undefined}
                    onBrowse={mayAct ? browse : undefined}
                  />
                ) : (
                  !error && (
                    <div className="appear-late flex justify-center py-16">
                      <Spinner />
                    </div>
                  )
                )}
              </>
            )}
          </div>
        </div>
        {asking === "commit" && commit.value && (
          <CommitDialog {...dialog} turn={turn} preview={commit.value} onAttempt={refresh} />
        )}
        {(asking === "undo" || asking === "redo") && target && (
          <UndoDialog {...dialog} turn={target.turn} redo={asking === "redo"} />
        )}
      </Sheet>
    </div>
  );
}

type ListProps = {
  chat: string;
  turn?: string;
  changes: Changes;
  preview?: CommitPreview;
  isSplit: boolean;
  comments?: Comments;
  onBrowse?(path: string): void;
};

function FileList({ changes: { files, more, incomplete, unavailable }, preview, ...shared }: ListProps) {
  const states = new Map(preview?.files.map(({ path, state }) => [path, state]));
  if (unavailable)
    return <Callout tone="info">Changes are not recorded here, and undo is unavailable. {unavailable}</Callout>;
  return (
    <>
      {incomplete && <Callout tone="warn">{INCOMPLETE}</Callout>}
      {!files.length && <p className="py-16 text-center text-muted">No files have changed.</p>}
      {files.map((file, index) => (
        <FileCard
          key={`${shared.turn} ${file.path} ${file.version}`}
          {...shared}
          file={file}
          commitState={states.get(file.path)}
          startsOpen={index < OPEN_FILES && file.added + file.removed <= OPEN_LINES}
        />
      ))}
      {more > 0 && <p className="text-center text-sm text-muted">And {countFiles(more)} more.</p>}
    </>
  );
}

function Totals({ files, more }: Changes) {
  const sum = (field: "added" | "removed") => files.reduce((total, file) => total + file[field], 0);
  return (
    <p className="flex shrink-0 items-baseline gap-2 text-sm text-muted">
      {countFiles(files.length + more)}
      {!more && <Counts added={sum("added")} removed={sum("removed")} />}
    </p>
  );
}
