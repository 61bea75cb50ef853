import type { Anchor } from "../review/comments.ts";
import { type PatchLine, patchLines } from "../text/patch.ts";

/** A gap stands before the hunk of that `index`, or after the last one. It leaves out `hidden` lines. */
export type Gap = { index: number; hidden: number };

/** A changed line's `counterpart` is the text that it replaced, or that replaced it. */
export type Line = PatchLine & { oldNumber?: number; neighbours?: string[]; gap?: Gap; counterpart?: string };

const QUOTE_CHARS = 2_000;

export function hunkPatches(patch: string): string[] {
  return patch ? patch.split(/(?<=\n)(?=@@ )/) : [];
}

/** Gives each line its number in the old file too, for the left of a split diff. */
export function numberedLines(patch: string): Line[] {
  return hunkPatches(patch).flatMap((hunk, index): Line[] => {
    let old = Number(/^@@ -(\d+)/.exec(hunk)?.[1]);
    const lines = patchLines(hunk).map((line) =>
      line.kind === "same" || line.kind === "removed" ? { ...line, oldNumber: old++ } : line,
    );
    return index ? [{ kind: "gap", text: "⋯" }, ...lines] : lines;
  });
}

/** Returns rows of old and new. A run of removed lines stands beside the added ones that follow it. */
export function sideBySide(lines: Line[]): [Line | undefined, Line | undefined][] {
  const rows: [Line | undefined, Line | undefined][] = [];
  let unpaired = 0;
  for (const line of lines) {
    const waiting = rows[unpaired];
    if (line.kind === "removed") rows.push([line, undefined]);
    else if (line.kind === "added" && waiting) {
      waiting[1] = line;
      unpaired++;
    } else unpaired = rows.push([line.kind === "added" ? undefined : line, line]);
  }
  return rows;
}

export function anchorOf(path: string, { kind, number = 0, text, neighbours }: Line): Anchor {
  const place = `${path}, ${kind === "removed" ? "removed line" : "line"} ${number}`;
  const key = `${place} ${text.slice(0, 200)} ${neighbours}`;
  return { key, place, quote: text.slice(0, QUOTE_CHARS), order: [path, number], neighbours };
}

/** Gives each line its counterpart, and its neighbours in its version, which tell it from other lines with its text. */
export function withNeighbours(lines: Line[]): Line[] {
  const result = lines.map((line) => ({ ...line }));
  for (const [old, fresh] of sideBySide(result.filter(({ kind }) => kind !== "gap"))) {
    if (old && fresh && old !== fresh) [old.counterpart, fresh.counterpart] = [fresh.text, old.text];
  }
  // An unchanged line is in both versions, and ends up with its neighbours in the new one.
  for (const absent of ["added", "removed"]) {
    const version = result.filter(({ kind }) => kind !== absent);
    const textAt = (index: number) => version[index]?.text.trim().slice(0, 80) ?? "";
    for (const [index, line] of version.entries()) line.neighbours = [textAt(index - 1), textAt(index + 1)];
  }
  return result;
}

/** Finds the line that a comment was written on, wherever it has moved. A line that has changed is not found. */
export function findLine({ place, quote, order: [, number], neighbours }: Anchor, lines: Line[]): Line | undefined {
  const isRemoved = /, removed line \d+$/.test(place);
  const alike = lines.filter(
    ({ kind, text }) =>
      kind !== "gap" && (kind === "removed") === isRemoved && text.slice(0, QUOTE_CHARS).trimEnd() === quote.trimEnd(),
  );
  const shared = (line: Line) => line.neighbours?.filter((text, side) => text === neighbours?.[side]).length ?? 0;
  const distance = (line: Line) => Math.abs((line.number ?? 0) - number);
  const [best] = alike.sort((a, b) => shared(b) - shared(a) || distance(a) - distance(b));
  // A lone brace somewhere else is another line, whereas the only line with these words is the same one.
  const isUnique = alike.length === 1 && /[\p{L}\d]/u.test(quote);
  return best && (shared(best) || !distance(best) || isUnique) ? best : undefined;
}

/** Names a comment's line as it is in the file's `text` now, which is `undefined` if the file could not be read. */
export function placeInFile(comment: Anchor, text: string | undefined): Pick<Anchor, "place" | "order"> {
  const [path, number] = comment.order;
  if (!number || /, removed line \d+$/.test(comment.place)) return comment;
  if (text === undefined) return { order: comment.order, place: `${comment.place} when I read it` };
  const line = findLine(comment, withNeighbours(fileLines(text)));
  return line ? anchorOf(path, line) : { order: comment.order, place: `${path}, a line that has since changed` };
}

export function fileLines(text: string): Line[] {
  const lines = text ? text.replace(/\r?\n$/, "").split(/\r?\n/) : [];
  return lines.map((line, index) => ({ kind: "same", text: line, number: index + 1 }));
}
