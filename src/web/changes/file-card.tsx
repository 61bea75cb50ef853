import {
  ChevronRight,
  FileText,
  GitCommitHorizontal,
  type LucideIcon,
  Pencil,
  TriangleAlert,
  Undo2,
} from "lucide-react";
import { type ChangedFile, DOUBTS } from "../../protocol/changes.ts";
import type { CommitFile } from "../../protocol/commit.ts";
import { pictureType } from "../../protocol/picture.ts";
import { WITHHELD } from "../../protocol/review.ts";
import { useMay } from "../connection/role.ts";
import type { Comments } from "../review/use-comments.ts";
import { Exact } from "../text/exact.tsx";
import { Button } from "../ui/button.tsx";
import { ChangedPicture } from "./changed-picture.tsx";
import { FileDiff } from "./file-diff.tsx";
import { fromFolder } from "./tree.ts";
import { type DiffSource, usePatch } from "./use-patch.ts";

const STATUSES = { added: "New", deleted: "Deleted", renamed: "Renamed", modified: "" };
const COMMIT_STATES = { ready: "", blocked: "", committed: "Committed", unchanged: "Nothing to commit" };
const CONTENTS = {
  binary: "A binary file.",
  large: "Over 20 MB or unreadable, so Reins keeps no copy to show or to undo.",
};

/** This is a file as it was shown, or one hunk of it. The counts are those of the part. */
export type FilePart = { file: ChangedFile; hunk?: { index: number; patch: string } };

export type PartActions = { onCommit?(part: FilePart): void; onRevert?(part: FilePart): void };

type Props = PartActions & {
  source: DiffSource;
  file: ChangedFile;
  prefix?: string;
  commitState?: CommitFile["state"];
  isSplit: boolean;
  isOpen: boolean;
  onOpen(isOpen: boolean): void;
  isViewed: boolean;
  /** This gets the version that was viewed, or nothing if the mark is taken off. */
  onViewed(version: string | undefined): void;
  comments?: Comments;
  onBrowse?(path: string): void;
  onEdit?(path: string, line?: number): void;
};

export function FileCard(props: Props) {
  const {
    source,
    file,
    prefix = "",
    commitState = "ready",
    isOpen,
    isViewed,
    onBrowse,
    onEdit,
    onCommit,
    onRevert,
  } = props;
  const { path, from, status, content, modeNote, doubt, undone, withheld } = file;
  const { shown, error } = usePatch(source, file, isOpen && content === "text" && !withheld);
  const onScreen = { file: shown?.file ?? file };
  const nearPath = fromFolder(prefix, path);
  const showsPicture = useMay("answer") && content !== "large" && !!pictureType(path);
  const isReadable = status !== "deleted" && !undone && !nearPath.startsWith("../");
  const firstLine = Number(/^@@ \S+ \+(\d+)/m.exec(shown?.patch ?? "")?.[1] ?? 1);

  function remarkOf(): string | undefined {
    if (withheld) return WITHHELD;
    if (content !== "text") return showsPicture ? undefined : CONTENTS[content];
    if (error || !shown) return error;
    if (shown.clipped) return "The rest is too long to show.";
    if (shown.patch) return undefined;
    return status === "added" || status === "deleted" ? "An empty file." : "Its content is the same.";
  }
  const remark = remarkOf();
  const action = (verb: string, Icon: LucideIcon, onClick: () => void, title = `${verb} the whole file`) =>
    isOpen && (
      <Button look="quiet" square aria-label={`${verb} ${path}`} title={title} onClick={onClick}>
        <Icon className="size-3.5" />
      </Button>
    );
  return (
    <section aria-label={path} className="overflow-clip rounded-lg border border-line">
      <div className="sticky top-0 z-1 flex flex-wrap items-center justify-end bg-panel">
        <button
          type="button"
          aria-expanded={isOpen}
          onClick={() => props.onOpen(!isOpen)}
          className="flex min-h-9 min-w-0 flex-1 basis-56 items-center gap-2 px-2 py-1 text-left -outline-offset-2 pointer-coarse:min-h-11"
        >
          <ChevronRight className={`size-3.5 shrink-0 text-muted transition ${isOpen ? "rotate-90" : ""}`} />
          <span className="code min-w-0 flex-1 font-medium wrap-anywhere">
            <FileName path={path} from={from} />
          </span>
          <span className="text-xs text-muted">
            {[STATUSES[status], modeNote, undone ? "Undone" : COMMIT_STATES[commitState]].filter(Boolean).join(" · ")}
          </span>
          <Counts {...file} />
        </button>
        <div className="flex items-center">
          {onRevert && action("Revert", Undo2, () => onRevert(onScreen))}
          {onCommit && action("Commit", GitCommitHorizontal, () => onCommit(onScreen))}
          {onEdit &&
            isReadable &&
            content === "text" &&
            action("Edit the file", Pencil, () => onEdit(nearPath, firstLine), "Edit")}
          {onBrowse && isReadable && action("Read", FileText, () => onBrowse(nearPath))}
          {!withheld && (
            <label className="flex h-9 cursor-pointer items-center gap-1.5 px-2 text-xs text-muted pointer-coarse:h-11">
              <input
                type="checkbox"
                className="size-4 accent-accent-fill"
                checked={isViewed}
                onChange={() => props.onViewed(isViewed ? undefined : onScreen.file.version)}
              />
              Viewed
            </label>
          )}
        </div>
      </div>
      {doubt && (
        <p className="flex items-center gap-2 border-t border-line bg-warn/6 px-2 py-1.5 text-xs text-warn">
          <TriangleAlert className="size-3.5 shrink-0" />
          {DOUBTS[doubt]}
        </p>
      )}
      {isOpen && showsPicture && <ChangedPicture source={source} file={file} />}
      {shown?.patch && (
        <FileDiff
          {...{ source, shown, onCommit, onRevert }}
          path={nearPath}
          isSplit={props.isSplit}
          comments={props.comments}
        />
      )}
      {isOpen && remark && <p className="border-t border-line px-3 py-2 text-sm text-muted">{remark}</p>}
    </section>
  );
}

export function FileName({ path, from }: { path: string; from?: string }) {
  return <Exact text={(from ? `${from} → ${path}` : path).replaceAll("\n", "␊")} />;
}

export function Counts({ added, removed }: { added: number; removed: number }) {
  return (
    <span className="code flex shrink-0 gap-1.5">
      {added > 0 && <span className="text-ok">+{added.toLocaleString()}</span>}
      {removed > 0 && <span className="text-danger">−{removed.toLocaleString()}</span>}
    </span>
  );
}
