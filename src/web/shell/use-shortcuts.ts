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
  const { key, ctrlKey, metaKey } = event;
  // On a Mac, Ctrl+K belongs to the text field.
  if (isFree(event) && (MOD === "⌘" ? metaKey : ctrlKey))
    return [OPEN_PALETTE, ...COMMANDS].find(({ modKey }) => modKey === key);
  return takesSingleKeys(event) ? COMMANDS.find((command) => command.key === key) : undefined;
}

export function takesSingleKeys(event: KeyboardEvent): boolean {
  const { target, ctrlKey, metaKey } = event;
  const fields = 'input:not([tabindex="-1"]), textarea, select, [contenteditable], dialog, [role=menu]';
  const taken = target instanceof Element && target.closest(fields);
  // What is typed while the palette is on its way is meant for the palette.
  return isFree(event) && !(ctrlKey || metaKey || taken || overlay.get() || localStorage.getItem(SINGLE_KEYS_OFF));
}

function isFree(event: KeyboardEvent): boolean {
  return !!event.key && !event.defaultPrevented && !event.isComposing && event.keyCode !== 229 && !event.altKey;
}
