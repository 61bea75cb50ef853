import type { ItemBody } from "../protocol/item.ts";
import { LIMITS } from "../protocol/limits.ts";

/** Returns the part of an item that travels in the timeline, or the item itself if nothing had to be left out. */
export function clip(item: ItemBody): ItemBody {
  if (item.kind !== "tool") return item;
  let clipped = false;
  const cut = (text: string, room: number = LIMITS.inlineChars) => {
    if (text.length <= room) return text;
    clipped = true;
    const lineEnd = text.lastIndexOf("\n", room);
    return text.slice(0, lineEnd > room / 2 ? lineEnd : room);
  };
  const { input, output, command, diffs } = item;
  const inline = {
    ...item,
    ...(input && { input: cut(input) }),
    ...(output && { output: cut(output) }),
    ...(command && { command: cut(command) }),
    ...(diffs && {
      diffs: diffs.map((diff) => ({ ...diff, patch: cut(diff.patch, LIMITS.inlineChars / diffs.length) })),
    }),
  };
  return clipped ? { ...inline, clipped } : item;
}
