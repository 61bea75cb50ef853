import { MessageSquarePlus } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { type ShellExit, ShellLink } from "../../client/shell-link.ts";
import { messageOf } from "../../protocol/refusal.ts";
import { useClient } from "../connection/context.ts";
import { Button } from "../ui/button.tsx";
import { KeyRow, withCtrl } from "./key-row.tsx";
import { PlainText } from "./plain-text.tsx";
import { TerminalDisplay } from "./terminal-display.ts";

type Props = { shell: string; isSelecting: boolean; onQuote(text: string): void; onExit(exit: ShellExit): void };

/** Shows one shell. The caller is keyed by `shell`. */
export function ShellView({ shell, isSelecting, onQuote, onExit }: Props) {
  const client = useClient();
  const element = useRef<HTMLDivElement>(null);
  const [display, setDisplay] = useState<TerminalDisplay>();
  const [link, setLink] = useState<ShellLink>();
  const [fits, setFits] = useState(true);
  const [isLive, setLive] = useState(false);
  const [selected, setSelected] = useState("");
  const [isCtrlHeld, setCtrlHeld] = useState(false);
  const reportExit = useEffectEvent(onExit);
  const withModifier = useEffectEvent((key: string) => {
    setCtrlHeld(false);
    return isCtrlHeld ? withCtrl(key) : key;
  });

  useEffect(() => {
    if (!element.current) return;
    const opened = new TerminalDisplay(element.current);
    const { terminal } = opened;
    const link = new ShellLink(client, shell, opened);
    link.isLive.subscribe(() => setLive(link.isLive.get()));
    link.ended.then(
      (exit) => exit && reportExit(exit),
      (error) => reportExit({ exitCode: null, problem: messageOf(error) }),
    );
    terminal.onData((key) => link.type(withModifier(key)));
    terminal.onBinary((report) => link.type(report));
    terminal.onSelectionChange(() => setSelected(terminal.getSelection()));
    terminal.onWriteParsed(() => setFits(opened.fitsRoom()));
    const observer = new ResizeObserver(() => link.resize());
    observer.observe(element.current, { box: "border-box" });
    // The panel takes the focus as it opens, which is after this.
    const focusing = setTimeout(() => terminal.focus());
    setDisplay(opened);
    setLink(link);
    return () => {
      clearTimeout(focusing);
      observer.disconnect();
      link.close();
      opened.dispose();
    };
  }, [client, shell]);

  function quote() {
    onQuote(selected);
    display?.terminal.clearSelection();
  }
  return (
    <>
      <div className="relative min-h-0 flex-1">
        <div
          ref={element}
          inert={isSelecting}
          className={`absolute inset-2 right-0 isolate flex touch-pan-x touch-pinch-zoom flex-col overflow-x-auto overflow-y-hidden bg-canvas font-mono text-[13px] text-ink [font-variant-ligatures:none] max-md:text-xs [&_.slider]:rounded-full [&_.slider]:border-4 [&_.slider]:border-transparent [&_.slider]:bg-clip-padding! [&_.xterm-viewport]:bg-transparent! ${isLive ? "" : "opacity-50"}`}
        />
        {isSelecting && display && <PlainText text={display.text()} onSelect={setSelected} />}
        {!isLive && (
          <p role="status" className="appear-late popup absolute top-2 right-3 z-30 px-3 py-1.5 text-muted">
            Connecting…
          </p>
        )}
        {isLive && !fits && !isSelecting && (
          <Button className="appear-late absolute top-2 right-4 z-10 shadow-card" onClick={() => link?.takeSize()}>
            Fit to this screen
          </Button>
        )}
        {selected.trim() && (
          <Button
            look="primary"
            className="absolute right-4 bottom-3 z-30 shadow-popup"
            onMouseDown={(event) => event.preventDefault()}
            onClick={quote}
          >
            <MessageSquarePlus className="size-4" />
            Add to message
          </Button>
        )}
      </div>
      {display && !isSelecting && (
        <KeyRow
          isCtrlHeld={isCtrlHeld}
          onCtrl={() => {
            setCtrlHeld(!isCtrlHeld);
            display.terminal.focus();
          }}
          onKey={(key) => display.terminal.input(key)}
          onArrow={(letter) => display.terminal.input(display.arrow(letter))}
        />
      )}
    </>
  );
}
