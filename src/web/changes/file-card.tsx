import { ChevronRight, FileText, TriangleAlert } from "lucide-react";
import { useMemo, useState } from "react";
import { type ChangedFile, DOUBTS } from "../../protocol/changes.ts";
import type { CommitFile } from "../../protocol/commit.ts";
import { pictureType } from "../../protocol/picture.ts";
import { useMay } from "../connection/role.ts";
import { useQuery } from "../connection/use-query.ts";
import type { Comments } from "../review/use-comments.ts";
import { Exact } from "../text/exact.tsx";
import { Button } from "../ui/button.tsx";
import { ChangedPicture } from "./changed-picture.tsx";
import { CodeLines } from "./code-lines.tsx";
import { numberedLines } from "./lines.ts";

const STATUSES = { added: "New", deleted: "Deleted", renamed: "Renamed", modified: "" };
const COMMIT_STATES = { ready: "", blocked: "", committed: "Committed", unchanged: "Nothing to commit" };
const CONTENTS = {
  binary: "A binary file.",
  large: "Over 20 MB or unreadable, so Reins keeps no copy to show or to undo.",
};

type Props = {
  chat: string;
  turn?: string;
  file: ChangedFile;
  commitState?: CommitFile["state"];
  startsOpen: boolean;
  isSplit: boolean;
  comments?: Comments;
  onBrowse?(path: string): void;
};

export function FileCard({ chat, turn, file, commitState = "ready", startsOpen, isSplit, comments, onBrowse }: Props) {
  const { path, from, status, content, modeNote, doubt, undone } = file;
  const [open, setOpen] = useState(startsOpen);
  const { value, error } = useQuery(
    "changes/patch",
    open && content === "text" ? { chat, turn, path, from } : undefined,
  );
  const lines = useMemo(() => numberedLines(value?.patch ?? ""), [value]);
  const showsPicture = useMay("answer") && content !== "large" && !!pictureType(path);
  const unchanged = status === "added" || status === "deleted" ? "An empty file." : "Its content is the same.";
  const remark =
    error ??
    (content !== "text"
      ? !showsPicture && CONTENTS[content]
      : value?.clipped
        ? "The rest is too long to show."
        : value && !lines.length && unchanged);
  return (
    <section aria-label={path} className="overflow-clip rounded-lg border border-line">
      <div className="sticky top-0 z-1 flex items-center bg-panel">
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className="flex min-h-9 min-w-0 flex-1 items-center gap-2 px-2 py-1 text-left -outline-offset-2 pointer-coarse:min-h-11"
        >
          <ChevronRight className={`size-3.5 shrink-0 text-muted transition ${open ? "rotate-90" : ""}`} />
          <span className="code min-w-0 flex-1 font-medium wrap-anywhere">
            <FileName path={path} from={from} />
          </span>
          <span className="text-xs text-muted">
            {[STATUSES[status], modeNote, undone ? "Undone" : COMMIT_STATES[commitState]].filter(Boolean).join(" · ")}
          </span>
          <Counts {...file} />
        </button>
        {onBrowse && status !== "deleted" && !undone && (
          <Button
            look="quiet"
            square
            aria-label={`Read ${path}`}
            title="Read the whole file"
            onClick={() => onBrowse(path)}
          >
            <FileText className="size-3.5" />
          </Button>
        )}
      </div>
      {doubt && (
        <p className="flex items-center gap-2 border-t border-line bg-warn/6 px-2 py-1.5 text-xs text-warn">
          <TriangleAlert className="size-3.5 shrink-0" />
          {DOUBTS[doubt]}
        </p>
      )}
      {open && showsPicture && <ChangedPicture chat={chat} turn={turn} file={file} />}
      {open && lines.length > 0 && (
        <div className="border-t border-line">
          <CodeLines
            path={path}
            lines={lines}
            isSplit={isSplit && status !== "added" && status !== "deleted"}
            comments={comments}
          />
        </div>
      )}
      {open && remark && <p className="border-t border-line px-3 py-2 text-sm text-muted">{remark}</p>}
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
