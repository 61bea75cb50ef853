import { type KeyboardEvent, type RefObject, useRef } from "react";
import type { PreviewInput } from "../../protocol/preview-input.ts";

type Props = { field: RefObject<HTMLTextAreaElement | null>; send(input: PreviewInput): void };
type Modified = Pick<KeyboardEvent, "altKey" | "ctrlKey" | "metaKey" | "shiftKey">;

/** A phone's keyboard reports no Backspace in an empty field, so this one always holds some spaces. */
const FILLER = " ".repeat(64);
const MOST_CHARS = 100_000;

const press = (key: string, keyCode: number): PreviewInput => ({ type: "key", key, code: key, keyCode, modifiers: 0 });

export function modifiersOf({ altKey, ctrlKey, metaKey, shiftKey }: Modified): number {
  return +altKey + 2 * +ctrlKey + 4 * +metaKey + 8 * +shiftKey;
}

/** Returns the input that turns one text into the other at its end. This covers composing, correcting and pasting. */
export function editsBetween(before: string, after: string): PreviewInput[] {
  const [old, now] = [[...before], [...after]];
  let same = 0;
  while (same < old.length && old[same] === now[same]) same++;
  const edits = old.slice(same).map(() => press("Backspace", 8));
  const text = now.slice(same).join("");
  if (text === "\n") return [...edits, press("Enter", 13)];
  for (let at = 0; at < text.length; at += MOST_CHARS)
    edits.push({ type: "text", text: text.slice(at, at + MOST_CHARS) });
  return edits;
}

/** This unseen field has the focus while a person types into the page. */
export function Keyboard({ field, send }: Props) {
  const sent = useRef(FILLER);
  const lastKey = useRef("");

  function reset(element: HTMLTextAreaElement) {
    element.value = sent.current = FILLER;
    element.setSelectionRange(FILLER.length, FILLER.length);
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>) {
    const { key, code, keyCode, currentTarget } = event;
    const isShortcut = event.ctrlKey || event.metaKey;
    // These keys make text, which comes as a change of the field. So does a paste.
    if (event.nativeEvent.isComposing || keyCode === 229 || key === "Dead" || key === "Unidentified") return;
    event.stopPropagation();
    if (key.length === 1 && (event.altKey || (isShortcut && !/^[az]$/i.test(key)))) return;
    event.preventDefault();
    // Tab goes to the page, so Escape twice is the way out for a keyboard.
    if (key === "Escape" && lastKey.current === key) currentTarget.blur();
    else send({ type: "key", key, code, keyCode, modifiers: modifiersOf(event) });
    lastKey.current = key;
    reset(currentTarget);
  }

  return (
    <textarea
      ref={field}
      aria-label="Type into the page. Press Escape twice to leave."
      autoCapitalize="none"
      autoComplete="off"
      autoCorrect="off"
      spellCheck={false}
      className="pointer-events-none absolute top-0 left-0 size-px text-[16px] opacity-0"
      onFocus={({ currentTarget }) => {
        lastKey.current = "";
        reset(currentTarget);
      }}
      onKeyDown={onKeyDown}
      onInput={({ currentTarget, nativeEvent }) => {
        for (const edit of editsBetween(sent.current, currentTarget.value)) send(edit);
        sent.current = currentTarget.value;
        if (!nativeEvent.isComposing && sent.current.length < FILLER.length / 2) reset(currentTarget);
      }}
    />
  );
}
