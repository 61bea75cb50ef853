import { UnfoldVertical } from "lucide-react";
import { useMemo, useState } from "react";
import { useMay } from "../connection/role.ts";
import type { Comments } from "../review/use-comments.ts";
import { CodeLines } from "./code-lines.tsx";
import { withContext } from "./context-lines.ts";
import type { FilePart, PartActions } from "./file-card.tsx";
import { fileLines, type Gap, hunkPatches } from "./lines.ts";
import { type DiffSource, type ShownPatch, useWholeText } from "./use-patch.ts";

const MORE_LINES = 20;
const ACTION = "flex h-7 items-center gap-1.5 px-2.5 -outline-offset-2 hover:text-accent pointer-coarse:h-11";

/** `path` starts at the chat's folder, as a comment names it to the agent. */
type Props = PartActions & {
  source: DiffSource;
  shown: ShownPatch;
  path: string;
  isSplit: boolean;
  comments?: Comments;
};

/** Draws a file's hunks. The bar above each one shows more lines, and commits or reverts that hunk. */
export function FileDiff({
  source,
  shown: { file, patch, clipped },
  path,
  isSplit,
  comments,
  onCommit,
  onRevert,
}: Props) {
  const hasTwoSides = file.status !== "added" && file.status !== "deleted";
  const mayExpand = useMay("answer") && hasTwoSides && !clipped;
  const [revealed, setRevealed] = useState(new Map<number, number>());
  const { value: whole, error } = useWholeText(source, file, revealed.size > 0);
  const hunks = useMemo(() => hunkPatches(patch), [patch]);
  // With one hunk, the file's own buttons do the same.
  const isDivisible = file.status === "modified" && !clipped && hunks.length > 1;
  const hasActions = isDivisible && !!(onCommit || onRevert);
  const lines = useMemo(
    () =>
      withContext(patch, revealed, whole && fileLines(whole.text)).filter(
        ({ gap }) => !gap || (gap.index < hunks.length ? gap.hidden || hasActions : mayExpand),
      ),
    [patch, revealed, whole, hasActions, mayExpand],
  );

  function partAt(index: number): FilePart {
    const patch = hunks[index] ?? "";
    const count = (sign: string) => patch.split("\n").filter((line) => line[0] === sign).length;
    return { file: { ...file, added: count("+"), removed: count("-") }, hunk: { index, patch } };
  }
  const drawGap = ({ index, hidden }: Gap) => (
    <div className="flex min-h-5 items-center bg-panel font-sans text-muted">
      {hidden > 0 && !mayExpand && <span className="px-3">⋯</span>}
      {hidden > 0 && mayExpand && (
        <button
          type="button"
          className={ACTION}
          onClick={() => setRevealed(new Map(revealed).set(index, (revealed.get(index) ?? 0) + MORE_LINES))}
        >
          <UnfoldVertical className="size-3.5" />
          Show more lines
        </button>
      )}
      <span className="flex-1" />
      {isDivisible && hunks[index] && onRevert && (
        <button type="button" className={ACTION} onClick={() => onRevert(partAt(index))}>
          Revert hunk…
        </button>
      )}
      {isDivisible && hunks[index] && onCommit && (
        <button type="button" className={ACTION} onClick={() => onCommit(partAt(index))}>
          Commit hunk…
        </button>
      )}
    </div>
  );
  const problem = error ?? (whole?.clipped && "Only the first 500 kB of this file can be shown around its changes.");
  return (
    <div className="border-t border-line">
      <CodeLines path={path} lines={lines} isSplit={isSplit && hasTwoSides} comments={comments} drawGap={drawGap} />
      {problem && <p className="border-t border-line px-3 py-2 text-sm text-muted">{problem}</p>}
    </div>
  );
}
