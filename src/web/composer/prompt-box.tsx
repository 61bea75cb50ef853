import { ArrowUp, Clock, Paperclip, Zap } from "lucide-react";
import { type ClipboardEvent, type KeyboardEvent, type ReactNode, useId, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { SlashCommand } from "../../protocol/host.ts";
import { useClient } from "../connection/context.ts";
import { roleNote, useRole } from "../connection/role.ts";
import { isStepping } from "../shell/route.tsx";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import { hasTouchKeyboard, isPlainEnter, TextArea } from "../ui/text-field.tsx";
import { useAction } from "../ui/use-action.ts";
import { Attachments } from "./attachments.tsx";
import { attach, detach } from "./draft-attachments.ts";
import { ModePicker, type ModePickerProps, nextMode } from "./mode-picker.tsx";
import { completion, triggerAt } from "./trigger.ts";
import { useAboveKeyboard } from "./use-above-keyboard.ts";
import { useEarlierPrompts } from "./use-earlier-prompts.ts";
import { useFileDrop } from "./use-file-drop.ts";
import type { Message } from "./use-message.ts";

const Suggestions = onDemand(() => import("./suggestions.tsx"));

type Props = {
  message: Message;
  agent: string;
  cwd: string | undefined;
  /** A new chat has neither of these. */
  chat?: string;
  appCommands?: SlashCommand[];
  /** Absent while the mode is not known. */
  modes: ModePickerProps | undefined;
  placeholder: string;
  onSend(): void;
  /** Present while there is a turn to join. */
  onSteer?(): void;
  /** Present where a message can wait for a time. */
  onLater?(): void;
  /** The text is the person's own command, and no message. */
  runs?: boolean;
  blocked?: boolean;
  tall?: boolean;
  pickers: ReactNode;
  usage?: ReactNode;
  stop?: ReactNode;
};

/** A tap on a button must not close a phone's keyboard, which would move the button away from under it. */
const keepFocus = (event: { preventDefault(): void }) => event.preventDefault();

export function PromptBox(props: Props) {
  const { message, modes, onSend, onSteer, tall, stop, runs } = props;
  const { text, draft } = message;
  const client = useClient();
  const role = useRole();
  const field = useRef<HTMLTextAreaElement>(null);
  const chooser = useRef<HTMLInputElement>(null);
  const lastKey = useRef("");
  const hintId = useId();
  const [caret, setCaret] = useState<number>();
  const [dismissedAt, setDismissedAt] = useState<number>();
  const attaching = useAction();
  const addFiles = (files: File[]) => attaching.run(async () => attach(client, draft, files));
  const dropping = useFileDrop(addFiles);
  useAboveKeyboard();
  const earlier = useEarlierPrompts(props.chat, message);

  const ready = message.ready && !props.blocked && (!runs || role === "full");
  const steerable = onSteer && ready;
  const trigger = caret === undefined || runs || earlier.isShowing ? undefined : triggerAt(text, caret);
  if (!trigger && dismissedAt !== undefined) setDismissedAt(undefined);

  function complete(name: string) {
    if (!trigger) return;
    const head = text.slice(0, trigger.start) + completion(trigger.sign, name);
    flushSync(() => message.setText(head + text.slice(trigger.end).replace(/^ /, head.endsWith(" ") ? "" : " ")));
    field.current?.setSelectionRange(head.length, head.length);
    setCaret(head.length);
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>) {
    earlier.onKeyDown(event);
    const afterEscape = lastKey.current === "Escape";
    if (event.key !== "Shift") lastKey.current = event.key;
    const withCommand = event.metaKey || event.ctrlKey;
    if (event.key === "Tab" && event.shiftKey && !withCommand && !event.altKey && !afterEscape) {
      event.preventDefault();
      const next = modes && nextMode(modes.mode, modes.offers);
      if (next && !event.repeat) modes.onPick(next);
    } else if (isPlainEnter(event) && (withCommand || !hasTouchKeyboard())) {
      event.preventDefault();
      if (ready) (withCommand && onSteer ? onSteer : onSend)();
    }
  }

  function onPaste({ clipboardData, nativeEvent }: ClipboardEvent) {
    // Cells or paragraphs from an office program come with a picture of themselves.
    const isRichText = clipboardData.types.includes("text/html") && clipboardData.getData("text/plain").trim();
    if (!clipboardData.files.length || (isRichText && !/^\w+:\S+$/.test(isRichText))) return;
    nativeEvent.preventDefault();
    void addFiles([...clipboardData.files]);
  }

  const border = modes?.mode === "full" ? "border-danger ring-1 ring-danger" : "border-line focus-within:border-edge";
  return (
    <>
      <ActionError action={attaching} />
      <div
        className={`@container relative shrink-0 rounded-2xl border bg-raised shadow-card transition-colors ${border}`}
      >
        {trigger && trigger.start !== dismissedAt && (
          <Suggestions
            key={trigger.sign}
            {...{
              trigger,
              field,
              agent: props.agent,
              cwd: props.cwd,
              chat: props.chat,
              appCommands: props.appCommands,
            }}
            below={tall && !hasTouchKeyboard()}
            onPick={complete}
            onClose={() => setDismissedAt(trigger.start)}
          />
        )}
        <Attachments
          attachments={message.attachments}
          className="overflow-x-auto px-3 pt-3"
          onRemove={(id) => detach(client, draft, id)}
        />
        <TextArea
          ref={field}
          label="Message"
          aria-describedby={hintId}
          autoFocus={!hasTouchKeyboard() && !isStepping()}
          placeholder={props.placeholder}
          value={text}
          onValue={(next) => {
            message.setText(next);
            setCaret(field.current?.selectionEnd);
          }}
          onSelect={({ currentTarget }) => setCaret(currentTarget.selectionEnd)}
          onBlur={() => setCaret(undefined)}
          onKeyDown={onKeyDown}
          onPaste={onPaste}
          className={`w-full px-4 pt-3 pb-1 outline-none ${tall ? "min-h-24" : ""} ${runs ? "font-mono" : ""}`}
          {...(runs && { autoCapitalize: "off", autoCorrect: "off", spellCheck: false })}
        />
        {runs && (
          <p role="status" className="px-4 text-xs text-muted">
            {role === "full"
              ? "Runs as your own command, whatever the mode. The agent sees it with your next message."
              : `${roleNote(role, "run a command")} To send this as a message, put a space first.`}
          </p>
        )}
        <p id={hintId} hidden>
          Shift+Tab changes the mode. To move back from here, press Escape first.
        </p>
        <div className="flex flex-wrap items-center gap-x-1 px-2 pt-2 @xl:flex-nowrap @xl:pb-2">
          <input
            ref={chooser}
            type="file"
            multiple
            hidden
            onChange={({ target }) => {
              void addFiles([...(target.files ?? [])]);
              target.value = "";
            }}
          />
          <Button look="quiet" square aria-label="Attach" title="Attach files" onClick={() => chooser.current?.click()}>
            <Paperclip className="size-4" />
          </Button>
          <div className="flex min-w-0 @max-xl:flex-1 @xl:shrink-0">{modes && <ModePicker {...modes} />}</div>
          <div className="flex min-w-0 items-center @max-xl:order-last @max-xl:mt-2 @max-xl:basis-full @max-xl:border-t @max-xl:border-line @xl:flex-1">
            {props.pickers}
            <div className={`ml-auto shrink-0 px-2 ${steerable ? "@max-2xl:hidden" : ""}`}>{props.usage}</div>
            {steerable && (
              <Button
                look="quiet"
                title="Join the running turn (Ctrl+Enter or ⌘Enter)"
                className="text-accent! @max-2xl:ml-auto"
                onMouseDown={keepFocus}
                onClick={onSteer}
              >
                <Zap className="size-3.5" />
                Steer now
              </Button>
            )}
          </div>
          {props.onLater && ready && !runs && (
            <Button look="quiet" square aria-label="Send later" title="Send later" onClick={props.onLater}>
              <Clock className="size-4" />
            </Button>
          )}
          {stop}
          <Button
            look="primary"
            square
            aria-label={runs ? "Run" : "Send"}
            title={runs ? "Run" : onSteer ? "Queue for when this turn ends" : "Send"}
            disabled={!ready}
            onMouseDown={keepFocus}
            onClick={onSend}
          >
            <ArrowUp className="size-4" />
          </Button>
        </div>
        {dropping && (
          <p className="pointer-events-none absolute -inset-px grid place-items-center rounded-2xl border-2 border-dashed border-accent bg-raised font-medium text-accent">
            Drop to attach
          </p>
        )}
      </div>
    </>
  );
}
