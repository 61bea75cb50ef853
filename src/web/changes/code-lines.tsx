import { type ReactNode, useMemo } from "react";
import { Commentable } from "../review/commentable.tsx";
import type { Anchor } from "../review/comments.ts";
import type { Comments } from "../review/use-comments.ts";
import { Deferred } from "../text/deferred.tsx";
import { DiffLine } from "../text/diff-view.tsx";
import { useColours } from "../text/use-colours.ts";
import { anchorOf, findLine, type Gap, type Line, sideBySide, withNeighbours } from "./lines.ts";
import { wordMarks } from "./word-marks.ts";

const PART_ROWS = 80;

type Row = (Line | undefined)[];
/** `marked` holds the first and last line of a whole file that are to be tinted and scrolled to. */
type Props = {
  path: string;
  lines: Line[];
  isSplit?: boolean;
  comments?: Comments;
  marked?: [number, number];
  drawGap?(gap: Gap): ReactNode;
};

/** Draws a diff or a whole file as it nears the screen. With `comments`, every line takes one. */
export function CodeLines({ path, lines: given, isSplit, comments, marked, drawGap }: Props) {
  const lines = useMemo(() => withNeighbours(given), [given]);
  const { parts, digits } = useMemo(() => {
    const rows: Row[] = isSplit ? sideBySide(lines) : lines.map((line) => [line]);
    const parts = Array.from({ length: Math.ceil(rows.length / PART_ROWS) }, (_, index) => {
      const part = rows.slice(index * PART_ROWS, (index + 1) * PART_ROWS);
      return { rows: part, text: part.map((row) => row.findLast(Boolean)?.text).join("\n") };
    });
    return {
      parts,
      digits: String(lines.reduce((most, line) => Math.max(most, line.number ?? 0, line.oldNumber ?? 0), 0)).length,
    };
  }, [lines, isSplit]);
  const { placed, unplaced } = useMemo(() => {
    const placed = new Map<Line, Anchor>();
    const unplaced: Anchor[] = [];
    for (const comment of comments?.all.filter(({ order }) => order[0] === path) ?? []) {
      const line = findLine(comment, lines);
      if (line && !placed.has(line)) placed.set(line, { ...anchorOf(path, line), key: comment.key });
      else unplaced.push(comment);
    }
    return { placed, unplaced };
  }, [comments?.all, lines, path]);
  // The parts around the marked line are drawn at once, so that it does not move after the scroll.
  const markedPart = marked ? Math.floor((marked[0] - 1) / PART_ROWS) : Number.POSITIVE_INFINITY;
  return (
    <>
      {parts.map(({ rows, text }, index) => (
        <Deferred key={index} eager={index === 0 || Math.abs(index - markedPart) <= 1} text={text} className="code">
          <Rows {...{ path, rows, digits, comments, placed, marked, drawGap }} />
        </Deferred>
      ))}
      {comments && unplaced.length > 0 && (
        <div className="border-t border-line">
          <p className="px-3 py-2 text-sm text-muted">Comments on lines that have changed or are not shown here</p>
          {unplaced.map((anchor) => (
            <Commentable key={anchor.key} anchor={anchor} comments={comments} className="code">
              <DiffLine kind="same" number={anchor.order[1] || undefined} text={anchor.quote} digits={digits} />
            </Commentable>
          ))}
        </div>
      )}
    </>
  );
}

type RowsProps = Omit<Props, "lines"> & { rows: Row[]; digits: number; placed: Map<Line, Anchor> };

function Rows({ path, rows, digits, comments, placed, marked, drawGap }: RowsProps) {
  const language = path.split(".").at(-1);
  const code = (side: number) =>
    rows.map((row) => (row[side]?.kind === "gap" ? "" : (row[side]?.text ?? ""))).join("\n");
  const isSplit = rows[0]?.length === 2;
  const colours = [useColours(code(0), language), useColours(code(1), isSplit ? language : undefined)];
  const isMarked = ([line]: Row) => marked && line?.number && line.number >= marked[0] && line.number <= marked[1];
  const marks = useMemo(
    () => rows.map((row) => row.map((line) => line && wordMarks(line.text, line.counterpart))),
    [rows],
  );
  return rows.map((row, index) =>
    row[0]?.gap ? (
      <div key={index}>{drawGap?.(row[0].gap)}</div>
    ) : (
      <div
        key={index}
        {...(marked && row[0]?.number === marked[0] && { ref: scrollTo, "aria-current": "location" })}
        className={isSplit ? "grid grid-cols-2 divide-x divide-line" : isMarked(row) ? "bg-match/40" : ""}
      >
        {row.map((line, side) => {
          if (!line) return <div key={side} className="bg-panel" />;
          const isOld = isSplit && side === 0;
          const drawn = (
            <DiffLine
              key={side}
              {...line}
              number={isOld ? line.oldNumber : line.number}
              digits={digits}
              spans={colours[side]?.[index]}
              marks={marks[index]?.[side]}
            />
          );
          if (!comments || line.kind === "gap" || (isOld && line.kind === "same")) return drawn;
          return (
            <Commentable key={side} anchor={placed.get(line) ?? anchorOf(path, line)} comments={comments}>
              {drawn}
            </Commentable>
          );
        })}
      </div>
    ),
  );
}

/** The sheet around the line is shown only after the line is mounted, so this waits for the line to have a size. */
function scrollTo(line: HTMLDivElement): () => void {
  const observer = new ResizeObserver(() => {
    line.scrollIntoView({ block: "center" });
    observer.disconnect();
  });
  observer.observe(line);
  return () => observer.disconnect();
}
