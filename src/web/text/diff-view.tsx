import { Fragment, memo, useMemo } from "react";
import type { Diff } from "../../protocol/request.ts";
import { Deferred } from "./deferred.tsx";
import { Exact, ExactBlock } from "./exact.tsx";
import { type PatchLine, patchLines } from "./patch.ts";
import { within } from "./paths.ts";
import { type Span, textOf } from "./spans.tsx";
import { useColours } from "./use-colours.ts";

const PART_LINES = 80;

const LOOKS = {
  added: { sign: "+", tint: "bg-added [&_mark[data-word]]:bg-ok/20" },
  removed: { sign: "−", tint: "bg-removed [&_mark[data-word]]:bg-danger/20" },
  same: { sign: "", tint: "" },
  gap: { sign: "", tint: "text-muted" },
};

export function DiffView({ diff, cwd }: { diff: Diff; cwd: string }) {
  return <FileDiff patch={diff.patch} created={diff.created} path={within(cwd, diff.path)} />;
}

const FileDiff = memo(({ path, patch, created }: Diff) => {
  const lines = useMemo(() => patchLines(patch), [patch]);
  const count = (kind: string) => lines.filter((line) => line.kind === kind).length;
  const parts = Array.from({ length: Math.ceil(lines.length / PART_LINES) }, (_, index) =>
    lines.slice(index * PART_LINES, (index + 1) * PART_LINES),
  );
  const digits = String(lines.findLast((line) => line.number)?.number ?? 0).length;
  return (
    <figure className="well code">
      <figcaption className="flex gap-2 border-b border-line px-3 py-1.5">
        <span className="min-w-0 flex-1 wrap-anywhere">
          <Exact text={path} />
        </span>
        {created && <span className="font-sans text-muted">New file</span>}
        <span className="text-ok">+{count("added").toLocaleString()}</span>
        <span className="text-danger">−{count("removed").toLocaleString()}</span>
      </figcaption>
      {parts.map((part, index) => (
        <Deferred key={index} eager={index === 0} text={part.map(({ text }) => text).join("\n")}>
          <Lines lines={part} language={path.split(".").at(-1)} digits={digits} />
        </Deferred>
      ))}
    </figure>
  );
});

function Lines({ lines, language, digits }: { lines: PatchLine[]; language?: string; digits: number }) {
  const colours = useColours(lines.map(({ kind, text }) => (kind === "gap" ? "" : text)).join("\n"), language);
  return lines.map((line, index) => <DiffLine key={index} {...line} digits={digits} spans={colours[index]} />);
}

/** A mark is a stretch of a line, from its first character to just past its last. */
export type Mark = [start: number, end: number];

type CodeProps = { text: string; spans?: Span[]; marks?: Mark[] };

export function DiffLine({ kind, number, digits, text, spans, marks }: PatchLine & CodeProps & { digits: number }) {
  return (
    <div className={`flex pr-3 ${LOOKS[kind].tint}`}>
      <span className="shrink-0 text-right text-muted select-none" style={{ width: `${digits + 2}ch` }}>
        {number}
      </span>
      <span className="w-6 shrink-0 text-center text-muted select-none">{LOOKS[kind].sign}</span>
      <div className="min-w-0 flex-1 whitespace-pre-wrap wrap-anywhere">
        <Code text={text} spans={spans} marks={marks} />
      </div>
    </div>
  );
}

/** What is approved is `text`, so colours are used only where they spell exactly that. */
function Code({ text, spans, marks = [] }: CodeProps) {
  const coloured = spans && textOf(spans) === text ? spans : undefined;
  if (!coloured && !marks.length) return <ExactBlock text={text} />;
  const edges = [0, ...marks.flat(), text.length];
  return edges.slice(1).map((end, index) => {
    const pieces = slice(coloured ?? [{ text }], edges[index] ?? 0, end).map((span, at) => (
      <span key={at} style={span.style}>
        <Exact text={span.text} />
      </span>
    ));
    return index % 2 ? (
      <mark key={index} data-word className="rounded-xs text-inherit">
        {pieces}
      </mark>
    ) : (
      <Fragment key={index}>{pieces}</Fragment>
    );
  });
}

function slice(spans: Span[], start: number, end: number): Span[] {
  let at = 0;
  return spans.flatMap((span) => {
    const text = span.text.slice(Math.max(0, start - at), Math.max(0, end - at));
    at += span.text.length;
    return text ? { ...span, text } : [];
  });
}
