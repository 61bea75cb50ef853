import {
  ExternalLink,
  Keyboard as KeyboardIcon,
  Monitor,
  MousePointerClick,
  Smartphone,
  TriangleAlert,
} from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { NOT_A_WEB_ADDRESS, webAddress } from "../../protocol/preview.ts";
import { useIsOnHost } from "../connection/own-machine.ts";
import type { TabProps } from "../side-panel/open-panel.ts";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Hint } from "../ui/hint.tsx";
import { Spinner } from "../ui/spinner.tsx";
import { hasTouchKeyboard } from "../ui/text-field.tsx";
import { useChoices } from "../ui/use-draft.ts";
import { AddressBar } from "./address-bar.tsx";
import { CommentBox } from "./comment-box.tsx";
import { Keyboard } from "./keyboard.tsx";
import { PageDialog } from "./page-dialog.tsx";
import { PortChoice } from "./port-choice.tsx";
import { Screen } from "./screen.tsx";
import { useFeedback } from "./use-feedback.ts";
import { usePreview } from "./use-preview.ts";
import { type Size, useView } from "./use-view.ts";

/** The panel keeps its target, and a return to the tab must not load that address again. */
const followed = new WeakSet<object>();
/** A browser that has ended opens again where it was. This is not stored, as tomorrow's server may have another port. */
const lastAddresses = new Map<string, string>();

export default function PreviewTab({ chat, target, onStartServer }: TabProps<"preview"> & { onStartServer?(): void }) {
  const stage = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const field = useRef<HTMLTextAreaElement>(null);
  const { chosen, choose } = useChoices<{ size: Size }>("preview");
  const size = chosen.size ?? (innerWidth < 768 ? "phone" : "desk");
  const fitted = useView(stage, size);
  /** The browser has yet to be sent to this address. */
  const [wanted, setWanted] = useState<string>();
  const [mistake, setMistake] = useState<string>();
  const url = wanted ?? lastAddresses.get(chat.id) ?? "";
  const { state, isLive, isOnline, error, send, retry } = usePreview(chat.id, url ? fitted?.view : undefined, canvas);
  const feedback = useFeedback(chat.id, send);
  const isOnHost = useIsOnHost();

  function go(text: string): boolean {
    const address = webAddress(text);
    setMistake(address ? undefined : NOT_A_WEB_ADDRESS);
    if (address) setWanted(address);
    if (address && error) retry();
    return !!address;
  }
  useEffect(() => {
    if (!target || followed.has(target)) return;
    followed.add(target);
    go(target.url);
  }, [target]);
  useEffect(() => {
    if (!isLive || !(wanted || !state?.url)) return;
    send({ type: "go", url });
    lastAddresses.set(chat.id, url);
    setWanted(undefined);
  }, [isLive, wanted]);
  useEffect(() => {
    if (state?.url.startsWith("http")) lastAddresses.set(chat.id, state.url);
  }, [state?.url]);
  useEffect(() => {
    if (hasTouchKeyboard()) field.current?.[state?.isTyping && !feedback.isPointing ? "focus" : "blur"]();
  }, [state?.isTyping]);

  const shown = wanted ?? (state?.url || url);
  const notice = mistake ?? state?.notice;
  const problems = state?.problems ?? 0;
  const other = size === "phone" ? "desk" : "phone";
  const status = !isOnline ? "Waiting for the host" : !state && !error ? "Starting the browser" : undefined;
  return (
    <div className="flex min-h-0 flex-1 flex-col">
      <div className="flex items-center gap-1 border-b border-line px-2 py-1.5">
        <AddressBar url={shown} state={isLive ? state : undefined} send={send} onGo={go} />
        <Button
          look="quiet"
          square
          aria-label={`Show at ${other} size`}
          title={`Show at ${other} size`}
          onClick={() => choose({ size: other })}
        >
          {other === "phone" ? <Smartphone className="size-4" /> : <Monitor className="size-4" />}
        </Button>
        {isOnHost && webAddress(shown) && (
          <Button
            look="quiet"
            square
            aria-label="Open in a new tab"
            title="Open in a new tab"
            onClick={() => open(webAddress(shown), "_blank", "noopener,noreferrer")}
          >
            <ExternalLink className="size-4" />
          </Button>
        )}
      </div>
      <div
        ref={stage}
        className="relative flex min-h-0 flex-1 flex-col items-center justify-center overflow-hidden bg-panel"
      >
        {!url && <PortChoice chat={chat.id} onOpen={go} onStartServer={onStartServer} />}
        <div
          hidden={!url}
          style={fitted?.box}
          className={`absolute outline outline-line ${isLive ? "" : "pointer-events-none opacity-40"}`}
        >
          <Screen
            canvas={canvas}
            view={fitted?.view}
            send={send}
            onPick={feedback.isPointing ? feedback.pick : undefined}
            onMouseDown={() => field.current?.focus()}
          />
          <Keyboard field={field} send={send} />
        </div>
        {url && status && (
          <p
            role="status"
            className="relative flex items-center gap-2 rounded-full bg-raised px-3 py-1.5 text-sm shadow-card"
          >
            <Spinner /> {status}
          </p>
        )}
        {isLive && state?.dialog && (
          <PageDialog
            key={state.dialog.message}
            {...state.dialog}
            onAnswer={(text) => send({ type: "answer", text })}
          />
        )}
        <div className="absolute inset-x-2 bottom-2 mx-auto max-w-xl space-y-2 *:bg-raised!">
          {error && isOnline && (
            <Callout tone="danger" actions={<Button onClick={retry}>Try again</Button>}>
              <p>
                <Hint text={error} />
              </p>
            </Callout>
          )}
          {notice && (
            <Callout
              tone="info"
              actions={
                <Button
                  look="quiet"
                  onClick={() => (mistake ? setMistake(undefined) : send({ type: "dismissNotice" }))}
                >
                  Dismiss
                </Button>
              }
            >
              <p>{notice}</p>
            </Callout>
          )}
          <ActionError action={feedback.action} />
          {feedback.isPointing && feedback.picked && <CommentBox feedback={feedback} picked={feedback.picked} />}
        </div>
      </div>
      <footer hidden={!url} className="border-t border-line pb-[var(--safe-bottom,env(safe-area-inset-bottom))]">
        <div className="flex items-center gap-2 px-2 py-1.5">
          <Button
            look={feedback.isPointing ? "primary" : "plain"}
            aria-pressed={feedback.isPointing}
            disabled={!isLive}
            onClick={feedback.isPointing ? feedback.cancel : feedback.start}
          >
            <MousePointerClick className="size-4" /> Point
          </Button>
          <p role="status" className="min-w-0 flex-1 truncate text-sm text-muted">
            {feedback.isPointing ? !feedback.picked && "Choose an element" : feedback.wasSent && "Sent"}
          </p>
          {problems > 0 && !feedback.isPointing && (
            <Button disabled={!isLive || feedback.action.busy} onClick={feedback.sendProblems}>
              <TriangleAlert className="size-4 text-danger" /> Send {problems} {problems === 1 ? "error" : "errors"}
            </Button>
          )}
          {hasTouchKeyboard() && (
            <Button
              look={state?.isTyping ? "plain" : "quiet"}
              square
              aria-label="Keyboard"
              disabled={!isLive}
              onClick={() => {
                // A field that has the focus already brings up no keyboard.
                field.current?.blur();
                field.current?.focus();
              }}
            >
              <KeyboardIcon className="size-4" />
            </Button>
          )}
        </div>
      </footer>
    </div>
  );
}
