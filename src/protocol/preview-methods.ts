import { z } from "zod";
import { chat, count, method, stream } from "./method.ts";
import type { PickedElement } from "./preview.ts";

const side = z.number().int().min(50).max(4096);
export const coordinate = z.number().min(-100_000).max(100_000);
export const point = { x: coordinate, y: coordinate };

export const VIEW = z.strictObject({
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

export type PreviewView = z.infer<typeof VIEW>;

/** A device has one preview for each chat: a browser on the host. */
export const PREVIEW_METHODS = {
  /** This starts the browser, or returns to it. An earlier stream of the same preview is closed. */
  "preview/open": method<null>("person")({ chat, stream, view: VIEW }),
  /** This highlights the element at that point, until `unpick`. The picture is kept like an upload. */
  "preview/pick": method<PickedElement>("person")({ chat, ...point }),
  /** This returns a prompt that quotes the console errors and failed requests. */
  "preview/problems": method<{ prompt: string }>("person")({ chat }),
};
