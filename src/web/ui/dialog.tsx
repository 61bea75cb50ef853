import { type ReactNode, useLayoutEffect, useRef } from "react";
import { ActionError } from "./action-error.tsx";
import { Button } from "./button.tsx";
import { useAction } from "./use-action.ts";

type Props = { label: string; onClose(): void; className?: string; children: ReactNode };

/** On a phone, a dialog with nothing to type sits within reach of the thumb. */
export const LOW = "max-md:mt-auto max-md:mb-[max(0.75rem,env(safe-area-inset-bottom))]";

/** Modal while it is mounted. It sits high on the screen, clear of a phone's keyboard. */
export function Dialog({ label, onClose, className = "", children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const hasInput = useRef(false);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing it, unlike removing it, gives the focus back.
    return () => element?.close();
  }, []);
  return (
    <dialog
      ref={dialog}
      aria-label={label}
      onClose={onClose}
      onInput={({ target }) => {
        hasInput.current ||= target instanceof Element && !!target.closest("form");
      }}
      // A stray click outside must not cost a form what was entered in it.
      onMouseDown={(event) => event.target === event.currentTarget && !hasInput.current && onClose()}
      className={`mx-auto mt-[max(0.75rem,env(safe-area-inset-top))] w-[calc(100%-1.5rem)] rounded-2xl border border-line bg-raised text-ink shadow-popup outline-none backdrop:bg-black/35 md:mt-[16vh] ${className}`}
    >
      {children}
    </dialog>
  );
}

type ConfirmProps = Omit<Props, "className"> & {
  confirm: string;
  danger?: boolean;
  blocked?: boolean;
  low?: boolean;
  onConfirm(): Promise<unknown>;
  /** Called when Cancel is pressed, but not when the dialog is closed in another way. */
  onCancel?(): void;
};

/** Stays open, with the reason, if what it confirms is refused. */
export function ConfirmDialog({
  label,
  confirm,
  danger,
  blocked,
  low,
  onConfirm,
  onCancel,
  onClose,
  children,
}: ConfirmProps) {
  const action = useAction();
  return (
    <Dialog label={label} onClose={onClose} className={`max-w-lg ${low ? LOW : "max-md:mt-16"}`}>
      <form
        className="space-y-3 p-5"
        onSubmit={async (event) => {
          event.preventDefault();
          if (!blocked && !action.busy && (await action.run(onConfirm))) onClose();
        }}
      >
        <h2 className="font-semibold">{label}</h2>
        {children}
        <ActionError action={action} />
        <div className="flex justify-end gap-2 pt-1 max-md:*:flex-1">
          <Button
            onClick={() => {
              onCancel?.();
              onClose();
            }}
          >
            Cancel
          </Button>
          <Button type="submit" look={danger ? "danger" : "primary"} disabled={blocked || action.busy}>
            {confirm}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
