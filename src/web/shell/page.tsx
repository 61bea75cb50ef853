import type { ReactNode } from "react";
import { ScreenHeader } from "./screen-header.tsx";

/** `spacing` is the class that sets the children apart. */
type Props = { title: string; actions?: ReactNode; spacing: string; children: ReactNode };

/** A page is a screen with a title, and one column that scrolls under it. */
export function Page({ title, actions, spacing, children }: Props) {
  return (
    <>
      <ScreenHeader actions={actions}>
        <h1 className="text-sm font-semibold">{title}</h1>
      </ScreenHeader>
      <div className="min-h-0 flex-1 overflow-y-auto">
        <div className={`column py-5 md:py-8 ${spacing}`}>{children}</div>
      </div>
    </>
  );
}
