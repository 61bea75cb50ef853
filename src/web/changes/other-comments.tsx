import type { ChangedFile } from "../../protocol/changes.ts";
import { Commentable } from "../review/commentable.tsx";
import type { Comments } from "../review/use-comments.ts";
import { Exact } from "../text/exact.tsx";
import { fromFolder } from "./tree.ts";

type Props = { comments: Comments; files: ChangedFile[]; prefix?: string };

/** Shows the comments that no diff has a place for, so that none is sent unseen. */
export function OtherComments({ comments, files, prefix = "" }: Props) {
  const withDiffs = new Set(
    files
      .filter(({ content, added, removed }) => content === "text" && added + removed > 0)
      .map(({ path }) => fromFolder(prefix, path)),
  );
  const others = comments.all.filter(({ order: [path] }) => !withDiffs.has(path));
  if (!others.length) return null;
  return (
    <aside aria-label="Comments outside the diff" className="overflow-clip rounded-lg border border-line">
      <p className="border-b border-line bg-panel px-3 py-2 text-sm text-muted">Comments outside the diff</p>
      {others.map((comment) => (
        <Commentable key={comment.key} anchor={comment} comments={comments} className="code px-3 py-1 wrap-anywhere">
          <p className="font-medium">
            <Exact text={comment.place} />
          </p>
          <Exact text={comment.quote} />
        </Commentable>
      ))}
    </aside>
  );
}
