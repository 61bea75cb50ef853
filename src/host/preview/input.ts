import type { PreviewInput } from "../../protocol/preview-input.ts";
import type { Session } from "./devtools.ts";

export type Gesture = Extract<PreviewInput, { type: "touch" | "mouse" | "wheel" | "key" | "text" }>;

const CTRL_OR_META = 2 | 4;
const SHIFT = 8;

export async function perform(page: Session, gesture: Gesture): Promise<unknown> {
  switch (gesture.type) {
    case "touch":
      return page.call("Input.dispatchTouchEvent", { type: gesture.phase, touchPoints: gesture.points });
    case "mouse": {
      const { phase, ...event } = gesture;
      return page.call("Input.dispatchMouseEvent", { ...event, type: phase });
    }
    case "wheel":
      return page.call("Input.dispatchMouseEvent", { ...gesture, type: "mouseWheel" });
    case "text":
      return page.call("Input.insertText", { text: gesture.text });
    case "key": {
      const { key, code, keyCode, modifiers } = gesture;
      const event = { key, code, modifiers, windowsVirtualKeyCode: keyCode };
      const isShortcut = (modifiers & CTRL_OR_META) !== 0;
      const text = isShortcut ? undefined : key === "Enter" ? "\r" : [...key].length === 1 ? key : undefined;
      // The device and the host may not agree on which key makes a shortcut, so the command is named.
      const command = isShortcut && { a: "selectAll", z: modifiers & SHIFT ? "redo" : "undo" }[key.toLowerCase()];
      return Promise.all([
        page.call("Input.dispatchKeyEvent", {
          ...event,
          type: text ? "keyDown" : "rawKeyDown",
          text,
          commands: typeof command === "string" ? [command] : [],
        }),
        page.call("Input.dispatchKeyEvent", { ...event, type: "keyUp" }),
      ]);
    }
  }
}

/** Chrome merges these when they come faster than it draws, so nothing waits for one. */
export function isMovement(gesture: Gesture): boolean {
  return gesture.type === "wheel" || ("phase" in gesture && /Move/.test(gesture.phase));
}
