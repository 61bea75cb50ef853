import { type MouseEvent, type PointerEvent, type RefObject, useEffect, useEffectEvent, useRef } from "react";
import type { PreviewInput } from "../../protocol/preview-input.ts";
import type { PreviewView } from "../../protocol/preview-methods.ts";
import { modifiersOf } from "./keyboard.tsx";

type Point = { x: number; y: number };
type Props = {
  canvas: RefObject<HTMLCanvasElement | null>;
  view: PreviewView | undefined;
  send(input: PreviewInput): void;
  /** While this is set, a tap or a click goes here and not to the page. Scrolling still works. */
  onPick: ((point: Point) => void) | undefined;
  onMouseDown(): void;
};

const BUTTONS = ["left", "middle", "right"] as const;
/** A finger that moves further than this is scrolling. It is more than Chrome allows a tap. */
const TAP_PIXELS = 20;

/** Shows the page, and sends it what a finger or a mouse does. */
export function Screen({ canvas, view, send, onPick, onMouseDown }: Props) {
  const fingers = useRef(new Map<number, Point & { id: number }>());
  /** While picking, the page hears of a touch only once it is clear that it is no tap. */
  const heldBack = useRef<Point>(undefined);

  function pointOf({ clientX, clientY }: { clientX: number; clientY: number }): Point {
    const box = canvas.current?.getBoundingClientRect();
    const scale = box && view ? view.width / box.width : 1;
    return { x: (clientX - (box?.left ?? 0)) * scale, y: (clientY - (box?.top ?? 0)) * scale };
  }

  function touch(event: PointerEvent, phase: Extract<PreviewInput, { type: "touch" }>["phase"]) {
    const { pointerId } = event;
    const all = fingers.current;
    if (event.pointerType === "mouse" || (phase !== "touchStart" && !all.has(pointerId))) return;
    // This keeps the browser from following the touch with mouse events.
    event.preventDefault();
    const free = [0, 1, 2, 3, 4].find((id) => ![...all.values()].some((finger) => finger.id === id));
    const id = all.get(pointerId)?.id ?? free;
    if (id === undefined) return;
    const point = { ...pointOf(event), id };
    const isOver = phase === "touchEnd" || phase === "touchCancel";
    if (isOver) all.delete(pointerId);
    else all.set(pointerId, point);

    if (onPick && phase === "touchStart") heldBack.current = point;
    const start = heldBack.current;
    if (start) {
      if (!isOver && Math.hypot(point.x - start.x, point.y - start.y) < TAP_PIXELS) return;
      heldBack.current = undefined;
      if (isOver) return phase === "touchEnd" && onPick?.({ x: start.x, y: start.y });
      send({ type: "touch", phase: "touchStart", points: [{ ...start, id }] });
    }
    send({ type: "touch", phase, points: phase === "touchCancel" ? [] : isOver ? [point] : [...all.values()] });
  }

  function mouse(event: MouseEvent, phase: Extract<PreviewInput, { type: "mouse" }>["phase"]) {
    // The keyboard's field keeps the focus.
    event.preventDefault();
    if (onPick) return phase === "mouseReleased" && onPick(pointOf(event));
    if (phase === "mousePressed") onMouseDown();
    const button = phase === "mouseMoved" ? (event.buttons & 1 ? "left" : "none") : (BUTTONS[event.button] ?? "none");
    const clickCount = Math.min(3, event.detail);
    send({ type: "mouse", phase, ...pointOf(event), button, clickCount, modifiers: modifiersOf(event) });
  }

  const scroll = useEffectEvent((event: WheelEvent) => {
    event.preventDefault();
    const unit = event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : 20;
    send({ type: "wheel", ...pointOf(event), deltaX: event.deltaX * unit, deltaY: event.deltaY * unit });
  });
  useEffect(() => {
    const stop = new AbortController();
    // React's own listener is passive, and could not keep the app from scrolling too.
    canvas.current?.addEventListener("wheel", (event) => scroll(event), { passive: false, signal: stop.signal });
    return () => stop.abort();
  }, [canvas]);

  return (
    <canvas
      ref={canvas}
      role="img"
      aria-label="The running app"
      className={`size-full touch-none bg-white object-cover object-top select-none ${onPick ? "cursor-crosshair" : ""}`}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        touch(event, "touchStart");
      }}
      onPointerMove={(event) => touch(event, "touchMove")}
      onPointerUp={(event) => touch(event, "touchEnd")}
      onPointerCancel={(event) => touch(event, "touchCancel")}
      // The click that would follow a tap would take the focus from the keyboard's field.
      onTouchEnd={(event) => event.cancelable && event.preventDefault()}
      onMouseDown={(event) => mouse(event, "mousePressed")}
      onMouseMove={(event) => mouse(event, "mouseMoved")}
      onMouseUp={(event) => mouse(event, "mouseReleased")}
      onContextMenu={(event) => event.preventDefault()}
    />
  );
}
