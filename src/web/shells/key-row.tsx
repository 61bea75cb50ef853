import { ArrowDown, ArrowLeft, ArrowRight, ArrowUp } from "lucide-react";
import type { ComponentProps } from "react";

type Props = { isCtrlHeld: boolean; onCtrl(): void; onKey(text: string): void; onArrow(letter: string): void };

const ARROWS = [
  { label: "Left", letter: "D", Icon: ArrowLeft },
  { label: "Down", letter: "B", Icon: ArrowDown },
  { label: "Up", letter: "A", Icon: ArrowUp },
  { label: "Right", letter: "C", Icon: ArrowRight },
];

/** Offers the keys that a phone's keyboard lacks. */
export function KeyRow({ isCtrlHeld, onCtrl, onKey, onArrow }: Props) {
  return (
    <fieldset
      aria-label="Keys"
      className="hidden min-w-0 shrink-0 gap-1 border-t border-line bg-panel p-1.5 pb-[max(0.375rem,var(--safe-bottom,env(safe-area-inset-bottom)))] any-pointer-coarse:flex"
    >
      <Key onClick={() => onKey("\x1b")}>Esc</Key>
      <Key onClick={() => onKey("\t")}>Tab</Key>
      <Key aria-pressed={isCtrlHeld} onClick={onCtrl}>
        Ctrl
      </Key>
      <Key aria-label="Interrupt" onClick={() => onKey("\x03")}>
        ^C
      </Key>
      {ARROWS.map(({ label, letter, Icon }) => (
        <Key key={label} aria-label={label} onClick={() => onArrow(letter)}>
          <Icon className="size-4" />
        </Key>
      ))}
    </fieldset>
  );
}

function Key(props: ComponentProps<"button">) {
  return (
    <button
      type="button"
      // The terminal keeps the focus, so the phone's keyboard stays up.
      onMouseDown={(event) => event.preventDefault()}
      className="grid h-11 flex-1 touch-manipulation place-items-center rounded-lg border border-edge bg-raised text-sm font-medium select-none active:bg-wash aria-pressed:border-accent-fill aria-pressed:bg-accent-fill aria-pressed:text-white"
      {...props}
    />
  );
}

/** Returns what a terminal sends for that key together with Ctrl. */
export function withCtrl(key: string): string {
  const arrow = key.startsWith("\x1b") && /^.[O[]([A-D])$/.exec(key)?.[1];
  if (arrow) return `\x1b[1;5${arrow}`;
  return /^[ @-_a-z]$/.test(key) ? String.fromCharCode(key.charCodeAt(0) & 0x1f) : key;
}
