import { type RefObject, useEffect, useMemo, useState } from "react";
import type { PreviewView } from "../../protocol/preview-methods.ts";
import { hasTouchKeyboard } from "../ui/text-field.tsx";

export type Size = "phone" | "desk";
type Box = { width: number; height: number };

const PHONE = { width: 390, height: 844 };
const DESK_WIDTH = 1024;
/** Room that is no wider than this is a phone's own screen, and the page fills it. */
const NARROW = 480;

const clamp = (value: number, least: number, most: number) => Math.min(most, Math.max(least, value));

/** Returns the size that the page is laid out in, and the box that shows it, for the room that `stage` has. */
export function useView(stage: RefObject<HTMLElement | null>, size: Size): { view: PreviewView; box: Box } | undefined {
  const [room, setRoom] = useState<Box>();
  useEffect(() => {
    let timer: number | undefined;
    // A drag of the panel's edge would have the host lay the page out anew for every pixel.
    const observer = new ResizeObserver(([entry]) => {
      clearTimeout(timer);
      if (entry?.contentRect.width) timer = window.setTimeout(() => setRoom(entry.contentRect), 60);
    });
    if (stage.current) observer.observe(stage.current);
    return () => {
      clearTimeout(timer);
      observer.disconnect();
    };
  }, [stage]);
  return useMemo(() => room && fit(room, size), [room, size]);
}

function fit(room: Box, size: Size) {
  const isNarrow = room.width <= NARROW;
  const across = Math.floor(room.width);
  const width = clamp(size === "desk" ? Math.max(DESK_WIDTH, across) : isNarrow ? across : PHONE.width, 50, 4096);
  const scale = Math.min(1, across / width);
  // A page in the other kind of room keeps its own shape.
  const tallest = { desk: isNarrow ? width : 4096, phone: isNarrow ? 4096 : PHONE.height }[size];
  const height = Math.floor(clamp(room.height / scale, 50, tallest));
  const density = clamp(devicePixelRatio, 1, 3);
  const view: PreviewView = {
    width,
    height,
    density,
    shownWidth: Math.ceil(width * scale * density),
    isPhone: size === "phone",
    hasTouch: size === "phone" || hasTouchKeyboard(),
    isDark: matchMedia("(prefers-color-scheme: dark)").matches,
  };
  return { view, box: { width: width * scale, height: height * scale } };
}
