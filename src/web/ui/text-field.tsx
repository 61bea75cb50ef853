import { type ComponentProps, type KeyboardEvent, useImperativeHandle, useLayoutEffect, useRef } from "react";

type Shared = { label: string; value: string; onValue(value: string): void; onEnter?(): void };
type Props<Tag extends "input" | "textarea"> = Shared & Omit<ComponentProps<Tag>, keyof Shared>;

/** Safari ends a composition before its Enter arrives, and marks that key only with the code 229. */
export function isPlainEnter(event: KeyboardEvent): boolean {
  return event.key === "Enter" && !event.shiftKey && !event.nativeEvent.isComposing && event.keyCode !== 229;
}

/** Grows with its text. On a touch screen Enter starts a new line, since there is no Shift to hold. */
export function TextArea({ label, onValue, onEnter, className = "", ref, ...props }: Props<"textarea">) {
  const field = useRef<HTMLTextAreaElement>(null);
  useImperativeHandle(ref, () => field.current as HTMLTextAreaElement, []);
  useLayoutEffect(() => {
    if (CSS.supports("field-sizing", "content")) return;
    const fit = () => field.current && fitToText(field.current);
    fit();
    addEventListener("resize", fit);
    return () => removeEventListener("resize", fit);
  });
  return (
    <textarea
      ref={field}
      aria-label={label}
      rows={1}
      className={`block max-h-[30dvh] resize-none field-sizing-content ${className}`}
      onChange={(event) => onValue(event.target.value)}
      onKeyDown={(event) => {
        if (!onEnter || !isPlainEnter(event)) return;
        if (hasTouchKeyboard() && !event.metaKey && !event.ctrlKey) return;
        event.preventDefault();
        onEnter();
      }}
      {...props}
    />
  );
}

/** Does the work of `field-sizing` in a browser that lacks it. */
function fitToText(field: HTMLTextAreaElement): void {
  const { style, offsetHeight, clientHeight, scrollTop } = field;
  // The margin holds the field's place while it is measured, or the timeline above would lose its scroll position.
  style.marginBottom = `${offsetHeight}px`;
  style.height = "auto";
  style.height = `${field.scrollHeight + offsetHeight - clientHeight}px`;
  style.marginBottom = "";
  field.scrollTop = scrollTop;
}

/** For changing a prompt that is written already, so the caret starts at its end. */
export function PromptEditor(props: Shared) {
  const end = props.value.length;
  return (
    <TextArea {...props} onFocus={({ target }) => target.setSelectionRange(end, end)} className="field min-h-20" />
  );
}

export function TextInput({ label, onValue, onEnter, className = "", ...props }: Props<"input">) {
  return (
    <input
      aria-label={label}
      autoComplete="off"
      className={`field ${className}`}
      onChange={(event) => onValue(event.target.value)}
      onKeyDown={(event) => {
        if (isPlainEnter(event)) onEnter?.();
      }}
      {...props}
    />
  );
}

export function hasTouchKeyboard(): boolean {
  return matchMedia("(pointer: coarse)").matches;
}
