import { z } from "zod";
import { count } from "./method.ts";
import { coordinate, point, VIEW } from "./preview-methods.ts";

/** Alt is 1, Ctrl 2, Meta 4 and Shift 8. */
const modifiers = count.max(15);
const text = z.string().max(100_000);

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

export type PreviewInput = z.infer<typeof PREVIEW_INPUT>;
