import type { ReactNode } from "react";
import { CopyButton } from "../ui/copy-button.tsx";

const TIME = { hour: "numeric", minute: "2-digit" } as const;

type Props = { text: string; at: number; className?: string; children?: ReactNode };

/** Shows when a message was written and copies it as it was written. `children` are further buttons. */
export function MessageFooter({ text, at, className = "", children }: Props) {
  const date = new Date(at);
  return (
    <div className={`flex min-h-7 flex-wrap items-center text-xs text-muted ${className}`}>
      <time dateTime={date.toISOString()} title={date.toLocaleString()} className="pr-1.5 tabular-nums">
        {shortTime(date, new Date())}
      </time>
      {text && <CopyButton text={text} label="Copy message" className="size-7! pointer-coarse:size-9!" />}
      {children}
    </div>
  );
}

/** Leaves out the day if it is today, and the year if it is this year. */
function shortTime(date: Date, now: Date): string {
  if (date.toDateString() === now.toDateString()) return date.toLocaleTimeString([], TIME);
  const year = date.getFullYear() === now.getFullYear() ? undefined : "numeric";
  return date.toLocaleString([], { year, month: "short", day: "numeric", ...TIME });
}
