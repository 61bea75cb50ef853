import { type ReactNode, useLayoutEffect, useRef } from "react";
import { CloseButton } from "../ui/close-button.tsx";

/** A `heading` is shown in place of the label. */
type Props = {
  label: string;
  heading?: ReactNode;
  tools?: ReactNode;
  footer?: ReactNode;
  onClose(): void;
  children: ReactNode;
};

/** Covers the whole screen, or what a phone's keyboard leaves of it. Only its middle scrolls. */
export function Sheet({ label, heading, tools, footer, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    const viewport = window.visualViewport;
    const fit = () => element?.style.setProperty("height", viewport?.scale === 1 ? `${viewport.height}px` : null);
    element?.showModal();
    element?.focus();
    viewport?.addEventListener("resize", fit);
    return () => {
      viewport?.removeEventListener("resize", fit);
      element?.close();
    };
  }, []);
  return (
    <dialog
      ref={dialog}
      tabIndex={-1}
      aria-label={label}
      onClose={(event) => event.target === event.currentTarget && onClose()}
      className="h-dvh max-h-none w-full max-w-none flex-col bg-canvas text-base text-ink outline-none open:flex"
    >
      <header className="border-b border-line pt-[env(safe-area-inset-top)]">
        <div className="column flex h-14 items-center gap-2 max-md:pr-2">
          {heading ? (
            <div className="grid min-w-0 flex-1">{heading}</div>
          ) : (
            <h2 className="min-w-0 flex-1 truncate font-semibold">{label}</h2>
          )}
          {tools}
          <CloseButton onClose={onClose} />
        </div>
      </header>
      {children}
      {footer && (
        <footer className="border-t border-line bg-panel pb-[var(--safe-bottom,env(safe-area-inset-bottom))]">
          <div className="column space-y-2 py-3">{footer}</div>
        </footer>
      )}
    </dialog>
  );
}
