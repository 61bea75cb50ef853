import { ArrowDown, CloudOff } from "lucide-react";
import { useCallback, useEffect, useMemo, useRef, useState } from "react";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import type { ChatHandle } from "../../client/client.ts";
import type { ChatView } from "../../core/view.ts";
import { useConnection, useHostLink, useStore } from "../connection/context.ts";
import { loadMarkCloser } from "../text/open-marks.ts";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { Spinner } from "../ui/spinner.tsx";
import { useAction } from "../ui/use-action.ts";
import { Empty } from "./empty.tsx";
import { ItemRow } from "./item-row.tsx";
import { toRows, withUnfolded } from "./rows.ts";
import { useFollowEnd } from "./use-follow-end.ts";
import { useJump } from "./use-jump.ts";
import { HEADER_PX, usePaging } from "./use-paging.ts";

/** A row counts as this high until it is measured. The virtualiser's own guess would draw two screens at first. */
const USUAL_ROW_PX = 80;
const BUFFER_PX = 800;
const SETTLE_MS = 200;

function shortTime(time: number): string {
  return new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

export function Timeline({ view, handle }: { view: ChatView; handle: ChatHandle }) {
  const { chat, items, hasOlder, hasNewer, savedAt } = view;
  const { scroller, following, away, toEnd, hold } = useFollowEnd(hasNewer);
  const paging = useAction();
  const toLatest = () => (hasNewer ? paging.run(() => handle.moveTo()) : toEnd());
  const [toggled, setToggled] = useState<ReadonlyMap<string, boolean>>(new Map());
  const toggle = useCallback(
    (id: string, open: boolean) => {
      hold();
      setToggled((old) => new Map(old).set(id, open));
    },
    [hold],
  );
  const rows = useMemo(() => toRows(items, chat, toggled, hasNewer), [items, chat, toggled, hasNewer]);

  const list = useRef<VirtualizerHandle>(null);
  const jump = useJump({
    view,
    rows,
    scroller,
    hold,
    moveTo: handle.moveTo,
    unfold(ids) {
      hold();
      setToggled((old) => withUnfolded(old, ids));
    },
    scrollTo(index) {
      hold();
      list.current?.scrollToIndex(index, { align: "center" });
    },
  });

  const sending = useStore(useHostLink().outbox.entries).some(
    (entry) => entry.chat === chat.id && entry.state === "sending",
  );
  useEffect(() => {
    if (sending) void toLatest();
  }, [sending]);

  const online = useConnection().status === "online";
  const running = online && !savedAt && chat.status === "running" && !chat.resumesAt && !chat.slotTicket;
  useEffect(() => {
    if (running) loadMarkCloser();
  }, [running]);

  // The rows off screen wait until those on it have been drawn.
  const [isSettled, setSettled] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setSettled, SETTLE_MS, true);
    return () => clearTimeout(timer);
  }, []);

  const { shift, onScroll } = usePaging({ handle, view, rows, list, following });
  // A row that is scrolled away would otherwise take the focus with it.
  const [focusedId, setFocusedId] = useState<string>();
  const focused = focusedId ? rows.findIndex(({ id }) => id === focusedId) : -1;
  // The virtualiser hears of a jump to the end a frame late, and would drop the last row until then.
  const last = away || hasNewer ? -1 : rows.length - 1;

  return (
    <div className="relative min-h-16 short:min-h-0 flex-1">
      <section
        ref={scroller}
        aria-label="Timeline"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll it
        tabIndex={0}
        onFocus={({ target }) => setFocusedId(target.closest<HTMLElement>("[data-row]")?.dataset.row)}
        className="absolute inset-0 -outline-offset-2 overflow-y-auto overscroll-contain [overflow-anchor:none] md:[scrollbar-gutter:stable_both-edges]"
      >
        <div>
          <div className="flex items-center justify-center" style={{ height: HEADER_PX }}>
            {savedAt && rows.length > 0 && <p className="text-sm text-muted">Any earlier messages are on the host</p>}
            {hasOlder && (
              <Button look="quiet" onClick={() => paging.run(handle.loadOlder)}>
                Show earlier
              </Button>
            )}
          </div>
          <Virtualizer
            ref={list}
            data={rows}
            scrollRef={scroller}
            shift={shift}
            itemSize={USUAL_ROW_PX}
            startMargin={HEADER_PX}
            keepMounted={[focused, last].filter((index) => index >= 0)}
            bufferSize={isSettled ? BUFFER_PX : 0}
            onScroll={onScroll}
          >
            {(row) => (
              <ItemRow
                key={row.id}
                {...row}
                flashes={jump?.hit.item === row.id}
                chatId={chat.id}
                cwd={chat.cwd}
                onToggle={toggle}
              />
            )}
          </Virtualizer>
          <p className="column flex h-10 items-center gap-2 text-sm text-muted">
            {savedAt && rows.length > 0 && (
              <>
                <CloudOff className="size-4 shrink-0" /> Saved on this device, {shortTime(savedAt)}
              </>
            )}
            {hasNewer && (
              <Button look="quiet" className="-ml-3" onClick={() => paging.run(handle.loadNewer)}>
                Show later
              </Button>
            )}
            {!hasNewer && chat.slotTicket && "Waiting for a free slot…"}
            {!hasNewer && running && (
              <>
                <Spinner />{" "}
                {chat.autoCheck?.state === "running"
                  ? "Checking…"
                  : chat.onlySubagents
                    ? "Waiting for subagents…"
                    : "Working…"}
              </>
            )}
          </p>
        </div>
      </section>
      {!rows.length && !running && <Empty fetched={online || view.seq > 0} />}
      {jump && !jump.found && (
        <p
          role="status"
          className="absolute inset-x-4 top-3 mx-auto w-fit rounded-xl border border-line bg-raised px-3 py-2 text-sm shadow-popup"
        >
          The match, from {shortTime(jump.hit.at)}, is not among the messages shown.
        </p>
      )}
      <div className="column pointer-events-none absolute inset-x-0 bottom-3 flex flex-col items-center gap-2 *:pointer-events-auto">
        <ActionError action={paging} />
        {(away || hasNewer) && (
          <button
            type="button"
            onClick={toLatest}
            className="flex h-8 items-center gap-1.5 rounded-full border border-edge bg-raised px-3 text-sm font-medium shadow-popup hover:border-muted pointer-coarse:h-10"
          >
            <ArrowDown className="size-3.5" /> Jump to latest
          </button>
        )}
      </div>
    </div>
  );
}
