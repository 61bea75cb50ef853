import { ListTree } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { type ChangedFile, countFiles } from "../../protocol/changes.ts";
import type { Chat } from "../../protocol/chat.ts";
import type { CommitFile } from "../../protocol/commit.ts";
import type { Comments } from "../review/use-comments.ts";
import { Button } from "../ui/button.tsx";
import { Spinner } from "../ui/spinner.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { useChoices, useDraft } from "../ui/use-draft.ts";
import { CheckEdits } from "../unattended/check-edits.tsx";
import { Counts, FileCard, type PartActions } from "./file-card.tsx";
import { FileTree } from "./file-tree.tsx";
import { OtherComments } from "./other-comments.tsx";
import { fromFolder } from "./tree.ts";
import type { DiffSource } from "./use-patch.ts";

/** Past these, a file's diff is fetched when it is asked for. */
const OPEN_FILES = 15;
const OPEN_LINES = 600;
const LAYOUTS: [string, string][] = [
  ["unified", "Unified"],
  ["split", "Split"],
];

/** The panel gives these to each view. A `footer` takes the place of the view's own. */
export type ViewProps = {
  chat: Chat;
  picker: ReactNode;
  footer?: ReactNode;
  comments?: Comments;
  onBrowse?(path: string): void;
  onEdit?(path: string, line?: number): void;
};

type Props = Omit<ViewProps, "footer"> &
  PartActions & {
    source: DiffSource;
    changes?: { files: ChangedFile[]; more: number };
    /** This leads from where the files' paths start to the chat's folder. */
    prefix?: string;
    isLoading: boolean;
    commitStates?: Map<string, CommitFile["state"]>;
    /** These stand above the files. */
    children: ReactNode;
  };

/** Shows changed files as a tree and as diffs, and remembers which have been viewed. */
export function FileList({ chat, picker, changes, isLoading, commitStates, children, ...shared }: Props) {
  const { files = [], more = 0 } = changes ?? {};
  const { source } = shared;
  const scope = "view" in source ? source.view : (source.turn ?? "chat");
  const [layout, setLayout] = useDraft("diff-layout", "unified");
  const isSplit = !!picker && layout === "split" && matchMedia("(min-width: 48rem)").matches;
  const [showsTree, setShowsTree] = useState(false);
  // A choice to open or close a file lasts until its mark comes or goes.
  const [toggled, setToggled] = useState(new Map<string, { isOpen: boolean; isViewed: boolean }>());
  const list = useRef<HTMLDivElement>(null);

  // A mark holds the version that was viewed, so it ends when the file changes.
  const marks = useChoices<Record<string, string>>(`viewed.${chat.id}`);
  const keyOf = ({ path }: ChangedFile) => `${scope} ${path}`;
  const isViewed = (file: ChangedFile) => marks.chosen[keyOf(file)] === file.version;
  const viewed = files.filter(isViewed).length;
  const setOpen = (file: ChangedFile, isOpen: boolean, whileViewed = isViewed(file)) =>
    setToggled(new Map(toggled).set(keyOf(file), { isOpen, isViewed: whileViewed }));
  const commented = new Set(shared.comments?.all.flatMap(({ from, order: [path] }) => (from ? path : [])));
  function isOpen(file: ChangedFile, index: number): boolean {
    const choice = toggled.get(keyOf(file));
    if (choice?.isViewed === isViewed(file)) return choice.isOpen;
    if (commented.has(fromFolder(shared.prefix ?? "", file.path))) return true;
    return !isViewed(file) && index < OPEN_FILES && file.added + file.removed <= OPEN_LINES;
  }
  function reveal(file: ChangedFile) {
    setOpen(file, true);
    const card = list.current?.querySelectorAll(":scope > section")[files.indexOf(file)];
    requestAnimationFrame(() => card?.scrollIntoView());
  }
  const sum = (field: "added" | "removed") => files.reduce((total, file) => total + file[field], 0);
  const tree = <FileTree files={files} isViewed={isViewed} onPick={reveal} />;

  return (
    <div className="@container flex min-h-0 flex-1 flex-col">
      {picker && (
        <div className="flex items-center gap-2 border-b border-line px-3 py-2 max-md:px-2 max-md:*:first:flex-1">
          {picker}
          <div className="ml-auto max-md:hidden">
            <Tabs label="Layout" options={LAYOUTS} value={layout} onPick={setLayout} />
          </div>
        </div>
      )}
      <CheckEdits chat={chat.id} />
      <div className="flex min-h-0 flex-1">
        {files.length > 1 && (
          <div className="hidden w-56 shrink-0 overflow-y-auto border-r border-line @3xl:block">{tree}</div>
        )}
        <div key={scope} className="min-w-0 flex-1 overflow-y-auto">
          <div ref={list} className="space-y-3 p-3 max-md:px-2">
            {children}
            {changes && shared.comments && (
              <OtherComments comments={shared.comments} files={files} prefix={shared.prefix} />
            )}
            {files.length > 0 && (
              <div className="flex items-center gap-2 text-sm text-muted">
                {countFiles(files.length + more)}
                {!more && <Counts added={sum("added")} removed={sum("removed")} />}
                <span className="flex-1">{viewed > 0 && `${viewed} viewed`}</span>
                {files.length > 1 && (
                  <Button
                    look="quiet"
                    className="@3xl:hidden"
                    aria-expanded={showsTree}
                    onClick={() => setShowsTree(!showsTree)}
                  >
                    <ListTree className="size-4" />
                    Tree
                  </Button>
                )}
              </div>
            )}
            {showsTree && files.length > 1 && <div className="rounded-lg border border-line @3xl:hidden">{tree}</div>}
            {isLoading && (
              <div className="appear-late flex justify-center py-16">
                <Spinner />
              </div>
            )}
            {changes && !files.length && <p className="py-16 text-center text-muted">No files have changed.</p>}
            {files.map((file, index) => (
              <FileCard
                key={file.path}
                {...shared}
                file={file}
                isSplit={isSplit}
                commitState={commitStates?.get(file.path)}
                isOpen={isOpen(file, index)}
                onOpen={(open) => setOpen(file, open)}
                isViewed={isViewed(file)}
                onViewed={(version) => {
                  marks.choose({ [keyOf(file)]: version });
                  setOpen(file, !version, !!version);
                }}
              />
            ))}
            {more > 0 && <p className="text-center text-sm text-muted">And {countFiles(more)} more.</p>}
          </div>
        </div>
      </div>
    </div>
  );
}
