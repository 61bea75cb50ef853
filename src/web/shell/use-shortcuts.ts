import { useEffect } from "react";
import { allChats } from "../connection/hosts.ts";
import { COMMANDS, MOD, OPEN_PALETTE, overlay } from "./commands.ts";

/** Set by those whose speech input or screen reader would trip single keys. */
export const SINGLE_KEYS_OFF = "reins.singleKeysOff";

export function useShortcuts(): void {
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      const command = commandFor(event);
      if (!command) return;
      event.preventDefault();
      command.run(allChats.get());
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
}

function commandFor(event: KeyboardEvent) {
  const { key, target, ctrlKey, metaKey } = event;
  if (!key || event.defaultPrevented || event.isComposing || event.keyCode === 229 || event.altKey) return undefined;
  // On a Mac, Ctrl+K belongs to the text field.
  if (MOD === "⌘" ? metaKey : ctrlKey) return [OPEN_PALETTE, ...COMMANDS].find(({ modKey }) => modKey === key);
  const taken =
    target instanceof Element && target.closest("input, textarea, select, [contenteditable], dialog, [role=menu]");
  // What is typed while the palette is on its way is meant for the palette.
  if (ctrlKey || metaKey || taken || overlay.get() || localStorage.getItem(SINGLE_KEYS_OFF)) return undefined;
  return COMMANDS.find((command) => command.key === key);
}
