import { type RefObject, useEffect, useLayoutEffect, useRef, useState } from "react";
import { createStore } from "../../client/store.ts";
import { useStore } from "../connection/context.ts";
import { isOpeningFor } from "../connection/opening.ts";

/** Long enough that a tap meant for what was there before does not answer. */
const SETTLE_MS = 500;

/** Counts the comings and goings of cards, each of which may move the others. */
const changes = createStore(0);
const countChange = () => changes.set(changes.get() + 1);

/** Whether the buttons have been in sight, and in one place, for long enough to be pressed on purpose. */
export function useSettled(buttons: RefObject<HTMLElement | null>, request?: string): boolean {
  const [settled, setSettled] = useState(false);
  const place = useRef<number>(undefined);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  function unsettle() {
    // In the first frame of a page that was opened for it, what was there before is the notification.
    const waitMs = SETTLE_MS - (isOpeningFor(request) ? performance.now() : 0);
    setSettled(waitMs <= 0);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => setSettled(true), waitMs);
  }

  useStore(changes);
  useLayoutEffect(() => {
    countChange();
    return countChange;
  }, []);
  useLayoutEffect(() => {
    const now = topOf(buttons.current);
    if (now !== place.current) unsettle();
    place.current = now;
  });
  useEffect(() => {
    document.addEventListener("visibilitychange", unsettle);
    return () => document.removeEventListener("visibilitychange", unsettle);
  }, []);
  return settled;
}

/** Scrolling does not change it, since that is the person's own doing. */
function topOf(element: Element | null): number {
  return element instanceof HTMLElement ? element.offsetTop + topOf(element.offsetParent) : 0;
}
