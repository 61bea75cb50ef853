import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

export type Folding = { open: boolean; onToggle(): void };

/** `glimpse` shows while the fold is closed. */
type Props = Folding & {
  icon: ReactNode;
  summary: ReactNode;
  aside?: ReactNode;
  glimpse?: ReactNode;
  children?: ReactNode;
};

/** Draws a quiet line of the timeline that opens to its details. */
export function Fold({ icon, summary, aside, glimpse, open, onToggle, children }: Props) {
  return (
    <>
      <button
        type="button"
        aria-expanded={open}
        onClick={onToggle}
        className="flex h-7 w-full items-center gap-2 rounded text-left text-sm text-muted hover:text-ink pointer-coarse:h-9 [&>svg]:size-3.5 [&>svg]:shrink-0"
      >
        {icon}
        <span className="truncate">{summary}</span>
        {aside && <span className="shrink-0 text-xs">{aside}</span>}
        <ChevronRight className={`opacity-60 transition-transform ${open ? "rotate-90" : ""}`} />
      </button>
      {!open && glimpse}
      {open && children && <div className="space-y-2 pt-0.5 pb-2 text-sm md:pl-5.5">{children}</div>}
    </>
  );
}
