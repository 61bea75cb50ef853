import { useEffect, useRef, useState } from "react";
import { useClient } from "../connection/context.ts";
import { useQuery } from "../connection/use-query.ts";
import { ansiSpans } from "../text/ansi.ts";
import { Scrollable } from "../text/scrollable.tsx";
import { Spans } from "../text/spans.tsx";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { useAction } from "../ui/use-action.ts";

const REFRESH_MS = 1_000;
const GLIMPSE_LINES = 3;

/** Shows the end of a running command's output. It asks for more only while it is open in a visible tab. */
export function LiveOutput({ chatId, itemId }: { chatId: string; itemId: string }) {
  const client = useClient();
  const moving = useAction();
  const target = { chat: chatId, item: itemId };
  const { value, error } = useQuery("task/output", target, REFRESH_MS);
  const text = value?.output?.text.trimEnd();
  return (
    <>
      {text ? (
        <Tail text={value?.output?.truncated ? `…${text}` : text} />
      ) : (
        <p className="text-muted">{error ?? "No output yet."}</p>
      )}
      {value?.canBackground && (
        <Button disabled={moving.busy} onClick={() => moving.run(() => client.call("task/background", target))}>
          Run in background
        </Button>
      )}
      <ActionError action={moving} />
    </>
  );
}

/** Shows the last lines under a closed row, so that a long command does not look stuck. A short one shows nothing. */
export function OutputGlimpse({ chatId, itemId }: { chatId: string; itemId: string }) {
  const { value } = useQuery("task/output", { chat: chatId, item: itemId }, REFRESH_MS);
  const text = value?.output?.text.trimEnd().split("\n").slice(-GLIMPSE_LINES).join("\n");
  if (!text) return null;
  return (
    <pre className="code mb-1 ml-1.5 truncate border-l border-line pl-4 whitespace-pre text-muted">
      <Spans spans={ansiSpans(text)} />
    </pre>
  );
}

/** Keeps the last line in sight, unless the reader has scrolled up. */
function Tail({ text }: { text: string }) {
  const well = useRef<HTMLDivElement>(null);
  const [follows, setFollows] = useState(true);
  useEffect(() => {
    const box = well.current?.firstElementChild;
    if (text && follows) box?.scrollTo(0, box.scrollHeight);
  }, [text, follows]);
  return (
    <div
      ref={well}
      role="log"
      aria-label="Output so far"
      aria-live="off"
      className="well code"
      onScrollCapture={({ target }) => {
        const { scrollTop, clientHeight, scrollHeight } = target as Element;
        setFollows(scrollTop + clientHeight >= scrollHeight - 4);
      }}
    >
      <Scrollable as="pre" className="max-h-44 overflow-y-auto px-3 py-2 whitespace-pre-wrap wrap-anywhere text-muted">
        <Spans spans={ansiSpans(text)} />
      </Scrollable>
    </div>
  );
}
