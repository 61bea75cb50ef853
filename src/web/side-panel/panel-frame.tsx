import { type KeyboardEvent, type PointerEvent, type ReactNode, useEffect, useRef } from "react";
import { Sheet } from "../review/sheet.tsx";
import { CloseButton } from "../ui/close-button.tsx";
import { useChoices } from "../ui/use-draft.ts";
import { useMedia } from "../ui/use-media.ts";

const WIDE = "(min-width: 72rem)";
/** The panel takes this share of the room beside the list of chats, in percent. */
const SHARE = { least: 30, usual: 55, most: 75, step: 5 };

type Props = { label: string; heading?: ReactNode; onClose(): void; children: ReactNode };

/** Stands beside the chat in a wide window, and covers it in a narrow one. */
export function PanelFrame(props: Props) {
  return useIsWide() ? <BesidePanel {...props} /> : <CoveringPanel {...props} />;
}

export function useIsWide(): boolean {
  return useMedia(WIDE);
}

function BesidePanel({ label, heading, onClose, children }: Props) {
  const panel = useRef<HTMLElement>(null);
  const { chosen, choose } = useChoices<{ share: number }>("panel");
  const share = chosen.share ?? SHARE.usual;
  const resize = (to: number) => choose({ share: Math.min(SHARE.most, Math.max(SHARE.least, to)) });
  useEffect(() => {
    const [opener, element] = [document.activeElement, panel.current];
    element?.focus();
    return () => {
      if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
    };
  }, []);

  function drag({ currentTarget, pointerId, clientX }: PointerEvent) {
    const room = panel.current?.parentElement?.getBoundingClientRect();
    if (room && currentTarget.hasPointerCapture(pointerId)) resize((100 * (room.right - clientX)) / room.width);
  }
  function step({ key }: KeyboardEvent) {
    if (key === "ArrowLeft" || key === "ArrowRight") resize(share + (key === "ArrowLeft" ? SHARE.step : -SHARE.step));
  }
  return (
    <aside
      ref={panel}
      tabIndex={-1}
      aria-label={label}
      style={{ width: `${share}%` }}
      className="relative flex max-w-[calc(100%-24rem)] shrink-0 flex-col border-l border-line outline-none"
    >
      <hr
        tabIndex={0}
        aria-label="Width of the panel"
        aria-orientation="vertical"
        aria-valuemin={SHARE.least}
        aria-valuemax={SHARE.most}
        aria-valuenow={Math.round(share)}
        onPointerDown={(event) => {
          event.preventDefault();
          event.currentTarget.setPointerCapture(event.pointerId);
        }}
        onPointerMove={drag}
        onKeyDown={step}
        className="absolute inset-y-0 -left-1 z-10 h-auto w-2 cursor-col-resize touch-none border-0 hover:bg-accent/25"
      />
      <header className="flex h-12 shrink-0 items-center gap-2 border-b border-line pr-2 pl-3">
        <div className="flex min-w-0 flex-1">
          {heading || <h2 className="truncate text-sm font-semibold">{label}</h2>}
        </div>
        <CloseButton onClose={onClose} />
      </header>
      {children}
    </aside>
  );
}

function CoveringPanel(props: Props) {
  useBackCloses(props.onClose);
  return (
    <div className="contents [&_.column]:max-w-none">
      <Sheet {...props} />
    </div>
  );
}

/** Adds an entry to the browser's history for as long as the caller is mounted. */
function useBackCloses(onClose: () => void): void {
  useEffect(() => {
    // A reload leaves the entry of the sheet that was open then.
    if (!history.state?.isSheet) history.pushState({ isSheet: true }, "");
    const onPop = () => history.state?.isSheet || onClose();
    addEventListener("popstate", onPop);
    return () => {
      removeEventListener("popstate", onPop);
      if (history.state?.isSheet) history.back();
    };
  }, [onClose]);
}

export function PanelFooter({ status, children }: { status?: ReactNode; children: ReactNode }) {
  return (
    <footer className="border-t border-line bg-panel pb-[var(--safe-bottom,env(safe-area-inset-bottom))]">
      <div className="flex flex-wrap items-center justify-end gap-2 p-3 max-md:[&>button]:flex-1">
        <div role="status" className="min-w-0 flex-1 basis-40 text-sm text-muted max-md:basis-full max-md:empty:hidden">
          {status}
        </div>
        {children}
      </div>
    </footer>
  );
}
