import { type RefObject, useEffect, useRef, useState } from "react";
import type { ChatView } from "../../core/view.ts";
import type { SearchHit } from "../../protocol/chat.ts";
import { useStore } from "../connection/context.ts";
import { pendingJump } from "../shell/jump.ts";
import { clearMatch, holdMatch } from "./mark-match.ts";
import type { Row } from "./rows.ts";

const SHOWN_MS = 4_000;
/** After any of these, the reader decides what is in view. */
const TAKE_OVERS = ["wheel", "pointerdown", "keydown", "popstate"];

type Timeline = {
  view: ChatView;
  rows: Row[];
  scroller: RefObject<HTMLElement | null>;
  /** Stops the timeline from following its end. */
  hold(): void;
  moveTo(position: number): Promise<void>;
  unfold(ids: string[]): void;
  scrollTo(index: number): void;
};

/**
 * Brings a chosen search hit on screen: loads what is around it, unfolds it, and keeps the match in view. The hit stays
 * pending until the reader takes over, so a timeline that starts afresh lands on it too. Gives the outcome for a moment.
 */
export function useJump({ view, rows, scroller, hold, moveTo, unfold, scrollTo }: Timeline) {
  const { chat, items, hasOlder, hasNewer } = view;
  const pending = useStore(pendingJump);
  const [reached, setReached] = useState<SearchHit>();
  const hit = pending?.chat === chat.id && pending !== reached ? pending : undefined;
  const [outcome, setOutcome] = useState<{ hit: SearchHit; found: boolean }>();
  const unfolded = useRef<SearchHit>(undefined);
  const isElsewhere =
    !!hit &&
    ((hasOlder && hit.position < (items[0]?.position ?? 0)) ||
      (hasNewer && hit.position > (items.at(-1)?.position ?? 0)));

  function finish(hit: SearchHit, found: boolean) {
    unfolded.current = undefined;
    if (found) setReached(hit);
    else pendingJump.set(undefined);
    setOutcome({ hit, found });
  }

  useEffect(() => {
    if (isElsewhere) moveTo(hit.position).catch(() => finish(hit, false));
  }, [hit, isElsewhere]);

  useEffect(() => {
    if (!hit || isElsewhere) return;
    const path: string[] = [];
    for (let id: string | undefined = hit.item; id; id = items.find((item) => item.id === id)?.parent) path.push(id);
    if (unfolded.current !== hit) {
      unfolded.current = hit;
      return unfold(path);
    }
    const index = rows.findIndex((row) => row.id === hit.item);
    if (index >= 0) scrollTo(index);
    finish(hit, index >= 0);
  }, [hit, isElsewhere, rows]);

  useEffect(() => {
    if (!reached || reached !== pending || !scroller.current) return;
    clearMatch();
    const release = holdMatch({
      list: scroller.current,
      rowId: reached.item,
      match: reached.snippet[1],
      beforeScroll: hold,
    });
    const listening = new AbortController();
    const takeOver = () => {
      release();
      setReached(undefined);
      pendingJump.set(undefined);
    };
    for (const type of TAKE_OVERS)
      addEventListener(type, takeOver, { capture: true, passive: true, signal: listening.signal });
    return () => {
      release();
      listening.abort();
    };
  }, [reached, pending]);

  useEffect(() => clearMatch, []);

  useEffect(() => {
    const timer = setTimeout(() => setOutcome(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [outcome]);

  return outcome;
}
