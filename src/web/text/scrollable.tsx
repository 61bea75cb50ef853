import type { ReactNode } from "react";

type Props = { as?: "div" | "pre" | "figure"; className?: string; children: ReactNode };

/** Draws a box that may scroll. Safari lets a keyboard do that only if the box takes focus. */
export function Scrollable({ as: Tag = "div", className = "", children }: Props) {
  return (
    <Tag tabIndex={0} className={`-outline-offset-2 ${className}`}>
      {children}
    </Tag>
  );
}
