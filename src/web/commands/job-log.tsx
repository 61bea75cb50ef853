import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { followJob } from "../../client/job-output.ts";
import type { JobOutput } from "../../protocol/job.ts";
import { messageOf } from "../../protocol/refusal.ts";
import { useClient } from "../connection/context.ts";
import { ansiSpans } from "../text/ansi.ts";
import { Spans } from "../text/spans.tsx";

/** The page keeps this much of the end of a log. */
const SHOWN_CHARS = 60_000;

type Log = { text: string; isCut: boolean; hasEnded: boolean; error?: string };

const EMPTY: Log = { text: "", isCut: false, hasEnded: false };

/** Shows a job's output, live while it runs. `kept` stands in until that has come, and if the host no longer has it. */
export function JobLog({ job, kept }: { job: string; kept?: string }) {
  const log = useJobLog(job);
  const text = lastOfEachLine(log.hasEnded ? log.text : (kept ?? log.text)).trimEnd();
  const box = useRef<HTMLPreElement>(null);
  const followsEnd = useRef(true);
  useLayoutEffect(() => {
    if (box.current && followsEnd.current) box.current.scrollTop = box.current.scrollHeight;
  }, [text]);
  return (
    <pre
      ref={box}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: Safari lets a keyboard scroll only a box that takes focus.
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        followsEnd.current = scrollHeight - scrollTop - clientHeight < 8;
      }}
      className="code max-h-60 overflow-y-auto px-3 py-2 whitespace-pre-wrap wrap-anywhere text-muted -outline-offset-2"
    >
      {log.isCut && "…\n"}
      {text ? <Spans spans={ansiSpans(text)} /> : (log.error ?? (log.hasEnded ? "No output" : "No output yet"))}
    </pre>
  );
}

function useJobLog(job: string): Log {
  const client = useClient();
  const [shown, setShown] = useState({ job, log: EMPTY });
  useEffect(() => {
    const leaving = new AbortController();
    let log = EMPTY;
    const take = ({ text, skipped, exit }: JobOutput) => {
      const all = skipped ? text : log.text + text;
      log = {
        text: all.slice(-SHOWN_CHARS),
        isCut: log.isCut || skipped || all.length > SHOWN_CHARS,
        hasEnded: !!exit,
      };
      setShown({ job, log });
    };
    followJob(client, job, take, leaving.signal).catch((error) => {
      if (!leaving.signal.aborted) setShown({ job, log: { ...log, error: messageOf(error) } });
    });
    return () => leaving.abort();
  }, [client, job]);
  return shown.job === job ? shown.log : EMPTY;
}

/** A progress bar redraws its line after a carriage return, and only its last state is worth showing. */
function lastOfEachLine(text: string): string {
  return text
    .split("\n")
    .map((line) => line.split("\r").findLast(Boolean) ?? "")
    .join("\n");
}
