import { type RefObject, useEffect, useLayoutEffect, useRef, useState } from "react";
import type { VirtualizerHandle } from "virtua";
import type { ChatHandle } from "../../client/client.ts";
import type { ChatView } from "../../core/view.ts";
import { useConnection } from "../connection/context.ts";
import type { Row } from "./rows.ts";

/** This is the height of what lies above the rows. */
export const HEADER_PX = 40;
const LOAD_WITHIN_PX = 800;
/** Pages that fold away to nothing never fill the screen. After this many, the reader has to ask. */
const MOST_FRUITLESS_PAGES = 3;
/** This many are kept on each side of the screen. A side is cut back once it has twice as many. */
const SPARE_ITEMS = 500;

type Timeline = {
  handle: ChatHandle;
  view: ChatView;
  rows: Row[];
  list: RefObject<VirtualizerHandle | null>;
  following: RefObject<boolean>;
};

/** Loads the pages that the reader nears, lets go of those far away, and holds the reader's place through both. */
export function usePaging({ handle, view: { items, hasOlder, hasNewer }, rows, list, following }: Timeline) {
  const online = useConnection().status === "online";
  const first = items[0]?.position ?? 0;
  const last = items.at(-1)?.position ?? 0;
  const [edge, setEdge] = useState("");
  const fruitless = useRef({ rows: 0, pages: 0 });

  function nearEdge() {
    const { scrollOffset = 0, scrollSize = 0, viewportSize = 0 } = list.current ?? {};
    if (hasOlder && scrollOffset < LOAD_WITHIN_PX) return "older";
    return hasNewer && scrollSize - scrollOffset - viewportSize < LOAD_WITHIN_PX ? "newer" : "";
  }

  function letGo() {
    if (!list.current || following.current) return;
    const { scrollOffset, viewportSize, findItemIndex } = list.current;
    const [top = -1, bottom = -1] = [scrollOffset, scrollOffset + viewportSize].map((offset) => {
      const row = rows[findItemIndex(offset)];
      return row ? items.indexOf(row.item) : -1;
    });
    if (top < 0 || bottom < 0) return;
    if (top > 2 * SPARE_ITEMS) handle.narrow(top - SPARE_ITEMS, Number.POSITIVE_INFINITY);
    else if (items.length - bottom > 2 * SPARE_ITEMS) handle.narrow(0, bottom + SPARE_ITEMS);
  }

  // A page that leaves the reader near an edge asks for the next.
  useEffect(() => {
    const frame = requestAnimationFrame(() => {
      const wanted = online && nearEdge();
      if (fruitless.current.rows !== rows.length) fruitless.current = { rows: rows.length, pages: 0 };
      if (!wanted || fruitless.current.pages++ >= MOST_FRUITLESS_PAGES) return letGo();
      // The next connection asks again.
      (wanted === "older" ? handle.loadOlder() : handle.loadNewer()).catch(() => {});
    });
    return () => cancelAnimationFrame(frame);
  }, [online, edge, first, last]);

  // The virtualiser holds the place if rows came or went at the start alone. A page can also regroup those below.
  const drawn = useRef({ first, rows });
  const shift = first !== drawn.current.first;
  const place = shift && !following.current && list.current ? placeIn(list.current, drawn.current.rows) : undefined;
  useLayoutEffect(() => {
    const added = rows.length - drawn.current.rows.length;
    drawn.current = { first, rows };
    if (!place) return;
    const index = rows.findIndex(({ id }) => id === place.id);
    if (index >= 0 && index !== place.index + added) list.current?.scrollToIndex(index, { offset: place.offset });
  });

  return { shift, onScroll: () => setEdge(nearEdge()) };
}

function placeIn(list: VirtualizerHandle, rows: Row[]) {
  const index = list.findItemIndex(list.scrollOffset + list.viewportSize / 2);
  return { index, id: rows[index]?.id, offset: list.scrollOffset - HEADER_PX - list.getItemOffset(index) };
}
