import type { ReactNode } from "react";
import { Button } from "../ui/button.tsx";
import { CloseButton } from "../ui/close-button.tsx";
import { Dialog } from "../ui/dialog.tsx";

/** A panel is a dialog whose controls act at once, so it has nothing to confirm. */
export function Panel({ label, onClose, children }: { label: string; onClose(): void; children: ReactNode }) {
  return (
    <Dialog label={label} onClose={onClose} className="max-w-lg max-md:mt-16">
      <div className="space-y-3 p-5 text-sm">
        <div className="-mt-1.5 -mr-2 flex items-center justify-between">
          <h2 className="text-base font-semibold">{label}</h2>
          <CloseButton onClose={onClose} />
        </div>
        {children}
      </div>
    </Dialog>
  );
}

/** Stands in for an answer that the agent has yet to give, or could not. */
export function Unanswered({ error, refresh }: { error: string | undefined; refresh(): void }) {
  return (
    <p role="status" className={`flex items-center justify-between gap-3 ${error ? "text-danger" : "text-muted"}`}>
      {error ?? "Asking the agent…"}
      {error && <Button onClick={refresh}>Try again</Button>}
    </p>
  );
}
