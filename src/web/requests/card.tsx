import { type ReactNode, useRef } from "react";
import type { Answer, Request } from "../../protocol/request.ts";
import { roleNote, useMay } from "../connection/role.ts";
import { Exact } from "../text/exact.tsx";
import { Scrollable } from "../text/scrollable.tsx";
import { Button } from "../ui/button.tsx";
import { TextArea } from "../ui/text-field.tsx";
import { useDraft } from "../ui/use-draft.ts";
import { keyHint, pressShortcut, useCardFocus } from "./keys.ts";
import { useSettled } from "./use-settled.ts";

/** `draft` names where a reply is kept while it is typed. `onAnswer` tells whether the host took the answer. */
export type CardProps<Kind> = {
  request: Kind;
  draft: string;
  busy: boolean;
  onAnswer(answer: Answer): Promise<boolean>;
};

type Props = {
  request: Request;
  title?: string;
  icon: ReactNode;
  /** Beside the title, where it does not scroll away. */
  tool?: ReactNode;
  busy: boolean;
  children: ReactNode;
  actions: ReactNode;
};

export function Card({ request, title = request.title, icon, tool, busy, children, actions }: Props) {
  const card = useRef<HTMLElement>(null);
  const buttons = useRef<HTMLFieldSetElement>(null);
  const ready = useSettled(buttons, request.id) && !busy;
  const pressedEarly = useRef(false);
  const mayAnswer = useMay("answer");
  useCardFocus(card);
  return (
    <section
      ref={card}
      data-request
      tabIndex={-1}
      aria-label={`Request: ${request.title}`}
      onKeyDown={pressShortcut}
      className="group/card flex min-h-0 flex-col rounded-2xl border border-accent/40 bg-raised shadow-card outline-none focus:ring-2 focus:ring-accent/60"
    >
      <div className="flex shrink-0 items-center">
        <h2 className="flex min-w-0 flex-1 gap-2 px-4 pt-3 pb-2 font-medium short:pt-2 short:pb-1 [&>svg]:mt-1 [&>svg]:size-4 [&>svg]:shrink-0 [&>svg]:text-accent">
          {icon}
          <span className="line-clamp-3 short:line-clamp-2 min-w-0 wrap-anywhere">
            <Exact text={title} />
          </span>
          <span
            aria-hidden
            className="ml-auto shrink-0 text-xs leading-6 font-normal text-muted pointer-coarse:hidden"
            hidden={!mayAnswer}
          >
            <span className="group-focus-within/card:hidden">Alt R</span>
            <span className="hidden group-focus-within/card:inline">{keyHint(request)}</span>
          </span>
        </h2>
        {tool}
      </div>
      <Scrollable className="min-h-0 space-y-2 scroll-hint px-4 text-sm">
        {request.subagent && (
          <p className="text-muted">
            Asked by the subagent <Exact text={request.subagent} />
          </p>
        )}
        {request.note && <p className="rounded-lg bg-warn/10 px-3 py-2 text-warn">{request.note}</p>}
        {children}
      </Scrollable>
      {/* Not `disabled`, which would take the focus from someone who is typing here. */}
      <fieldset
        ref={buttons}
        aria-disabled={!ready}
        onPointerDownCapture={() => {
          pressedEarly.current = !ready;
        }}
        onClickCapture={(event) => {
          if (!ready || (event.detail > 0 && pressedEarly.current)) event.stopPropagation();
        }}
        className="flex min-w-0 flex-wrap items-center justify-end gap-2 px-4 py-3 short:py-2 aria-disabled:[&_button]:pointer-events-none aria-disabled:[&_button]:opacity-45"
      >
        {mayAnswer ? actions : <p className="flex-1 text-sm text-muted">{roleNote("watch", "answer")}</p>}
      </fieldset>
    </section>
  );
}

type DenyProps = Pick<CardProps<Request>, "draft" | "onAnswer"> & { label: string; submit: string; onBack(): void };

/** Says no, with words for the agent to go on with. */
export function DenyWithMessage({ draft, label, submit, onAnswer, onBack }: DenyProps) {
  const [message, setMessage] = useDraft(draft);
  const deny = async () => {
    if (message.trim() && (await onAnswer({ type: "deny", message }))) setMessage("");
  };
  return (
    <>
      <TextArea
        autoFocus
        label={label}
        placeholder={label}
        className="field"
        value={message}
        onValue={setMessage}
        onEnter={deny}
      />
      <Button look="quiet" onClick={onBack}>
        Back
      </Button>
      <Button look="primary" disabled={!message.trim()} onClick={deny}>
        {submit}
      </Button>
    </>
  );
}
