import { useCallback, useLayoutEffect, useRef, useState } from "react";

const NEAR_END_PX = 24;
const SETTLE_MS = 200;
const GESTURE_MS = 1_000;
const GESTURES = ["wheel", "touchmove", "pointerdown", "keydown"];

/** Keeps a scroller at its end as it grows, for as long as the reader stays there. With `hasNewer`, its end is not the chat's. */
export function useFollowEnd(hasNewer: boolean) {
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(!hasNewer);
  const stopsShort = useRef(hasNewer);
  useLayoutEffect(() => {
    stopsShort.current = hasNewer;
  });
  const gestureAt = useRef(Number.NEGATIVE_INFINITY);
  const [away, setAway] = useState(false);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element?.firstElementChild) return;
    let lastTop = 0;
    let resizes = 0;
    let lastHeight = element.clientHeight;
    const pin = () => {
      element.scrollTop = element.scrollHeight;
      lastTop = element.scrollTop;
    };
    const onScroll = () => {
      const { scrollTop, scrollHeight, clientHeight } = element;
      // Just after a resize, the virtualiser moves the scroller too, and that is not the reader leaving.
      // The scroll that a new height causes is reported before the resize is.
      const byReader = (!resizes && clientHeight === lastHeight) || performance.now() - gestureAt.current < GESTURE_MS;
      if (scrollHeight - clientHeight - scrollTop < NEAR_END_PX) following.current = !stopsShort.current;
      else if (byReader && scrollTop < lastTop) following.current = false;
      else if (following.current) return pin();
      lastTop = scrollTop;
      setAway(!following.current);
    };
    const observer = new ResizeObserver(() => {
      resizes++;
      lastHeight = element.clientHeight;
      requestAnimationFrame(() => setTimeout(() => resizes--, SETTLE_MS));
      if (following.current) pin();
      else onScroll();
    });
    // This runs before the virtualiser first measures, which would otherwise draw the rows at the top.
    if (following.current) pin();
    observer.observe(element);
    observer.observe(element.firstElementChild);

    const listening = new AbortController();
    const options = { passive: true, signal: listening.signal };
    const onGesture = () => {
      gestureAt.current = performance.now();
    };
    element.addEventListener("scroll", onScroll, options);
    for (const type of GESTURES) element.addEventListener(type, onGesture, options);
    return () => {
      observer.disconnect();
      listening.abort();
    };
  }, []);

  const toEnd = () => {
    following.current = true;
    // The scrolling that led here is over, and must not be blamed for what the virtualiser does on arrival.
    gestureAt.current = Number.NEGATIVE_INFINITY;
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
    setAway(false);
  };
  /** Growth or a jump that the reader caused must not push what they opened out of sight. */
  const hold = useCallback(() => {
    following.current = false;
    gestureAt.current = performance.now();
  }, []);
  return { scroller, following, away, toEnd, hold };
}
