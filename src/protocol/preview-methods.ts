import { z } from "zod";
import { chat, count, method, stream } from "./method.ts";
import type { PickedElement } from "./preview.ts";

const side = z.number().int().min(50).max(4096);
const coordinate = z.number().min(-100_000).max(100_000);
const point = { x: coordinate, y: coordinate };
/** Alt is 1, Ctrl 2, Meta 4 and Shift 8. */
const modifiers = count.max(15);
const text = z.string().max(100_000);

const VIEW = z.strictObject({
  /** The page has this size, in CSS pixels. */
  width: side,
  height: side,
  /** The device has this many pixels for each CSS pixel. */
  density: z.number().min(1).max(3),
  /** The device shows a frame this many of its own pixels wide. */
  shownWidth: count.min(1).max(12_288),
  isPhone: z.boolean(),
  hasTouch: z.boolean(),
  isDark: z.boolean(),
});

const input = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.strictObject({ type: z.literal(type), ...shape });

/** A client writes each of these to the stream as one chunk of JSON. Points are in the CSS pixels of the view. */
export const PREVIEW_INPUT = z.discriminatedUnion("type", [
  /** A frame is on the screen, so the next may come. */
  input("shown", {}),
  input("view", { view: VIEW }),
  input("go", { url: text }),
  input("back", {}),
  input("reload", {}),
  /** Without `text`, the page's dialog is cancelled. */
  input("answer", { text: text.optional() }),
  input("unpick", {}),
  input("clearProblems", {}),
  input("dismissNotice", {}),
  input("touch", {
    phase: z.enum(["touchStart", "touchMove", "touchEnd", "touchCancel"]),
    points: z.array(z.strictObject({ ...point, id: count })).max(10),
  }),
  input("mouse", {
    phase: z.enum(["mousePressed", "mouseMoved", "mouseReleased"]),
    ...point,
    button: z.enum(["none", "left", "middle", "right"]),
    clickCount: count.max(3),
    modifiers,
  }),
  input("wheel", { ...point, deltaX: coordinate, deltaY: coordinate }),
  input("key", { key: z.string().max(32), code: z.string().max(32), keyCode: count.max(255), modifiers }),
  input("text", { text }),
]);

export type PreviewView = z.infer<typeof VIEW>;
export type PreviewInput = z.infer<typeof PREVIEW_INPUT>;

/** A device has one preview for each chat: a browser on the host. */
export const PREVIEW_METHODS = {
  /** This starts the browser, or returns to it. An earlier stream of the same preview is closed. */
  "preview/open": method<null>("person")({ chat, stream, view: VIEW }),
  /** This highlights the element at that point, until `unpick`. The picture is kept like an upload. */
  "preview/pick": method<PickedElement>("person")({ chat, ...point }),
  /** This returns a prompt that quotes the console errors and failed requests. */
  "preview/problems": method<{ prompt: string }>("person")({ chat }),
};
