import { Clock, type LucideIcon, Paperclip, Pause, Pencil, X, Zap } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { OutboxEntry } from "../../client/outbox.ts";
import { promptSummary } from "../../protocol/attachment.ts";
import type { Chat, QueuedPrompt } from "../../protocol/chat.ts";
import { useHostLink, useStore } from "../connection/context.ts";
import { maySend, useMay, useRole } from "../connection/role.ts";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import { useAction } from "../ui/use-action.ts";
import { addToDraft, chatDraft } from "../ui/use-draft.ts";
import { restoreAttachments } from "./draft-attachments.ts";

const QueueEditor = onDemand(() => import("./queue-editor.tsx"));

/** A message that the host takes sooner than this never flashes up as unsent. */
const SLOW_MS = 500;

/** Shows what was sent and has not reached the agent: queued on the host, still in this browser, or refused. */
export function Queue({ chat, steers }: { chat: Chat; steers: boolean }) {
  const { client, outbox } = useHostLink();
  const action = useAction();
  const mayDrive = useMay("drive");
  const role = useRole();
  const [editing, setEditing] = useState<QueuedPrompt>();
  const entries = useStore(outbox.entries).filter((entry) => entry.chat === chat.id);
  const unsent = entries.filter((entry) => entry.state === "sending");
  const refused = entries.find((entry) => entry.state === "refused");

  const sending = unsent.length > 0;
  const [slow, setSlow] = useState(false);
  useEffect(() => {
    if (!sending) return setSlow(false);
    const timer = setTimeout(() => setSlow(true), SLOW_MS);
    return () => clearTimeout(timer);
  }, [sending]);

  async function resend({ key, prompt, attachments }: OutboxEntry) {
    outbox.send({ chat: chat.id, prompt, attachments });
    outbox.dismiss(key);
  }

  function takeBack({ key, prompt, attachments }: OutboxEntry) {
    addToDraft(chatDraft(chat.id), prompt);
    restoreAttachments(chatDraft(chat.id), attachments);
    outbox.dismiss(key);
  }

  async function cancel(entry: OutboxEntry) {
    takeBack(entry);
    if (!entry.isUntried)
      throw new Error(
        "The host may have got it before the connection failed. Check the chat before you send it again.",
      );
  }

  const button = (name: string, Icon: LucideIcon, act: () => Promise<unknown>) => (
    <Button look="quiet" square aria-label={name} title={name} onClick={() => action.run(act)}>
      <Icon className="size-3.5" />
    </Button>
  );

  function buttons(prompt: QueuedPrompt) {
    const target = { chat: chat.id, id: prompt.id };
    return (
      <div className="-mr-2.5 flex">
        {chat.status !== "failed" &&
          steers &&
          !chat.terminal &&
          !prompt.heldUntil &&
          button(chat.status === "idle" ? "Send this now" : "Steer with this", Zap, () =>
            client.call("queue/steer", target),
          )}
        {button("Edit queued message", Pencil, async () => {
          const [, whole] = await Promise.all([client.call("queue/hold", target), client.call("queue/read", target)]);
          setEditing({ ...prompt, ...whole });
        })}
        {button("Remove from queue", X, () => client.call("queue/remove", target))}
      </div>
    );
  }

  return (
    <>
      {chat.queue.some(({ paused }) => paused) && (
        <div className="flex items-center justify-between gap-2 pl-4 text-sm text-muted">
          <p role="status">Stop paused the queue.</p>
          {mayDrive && (
            <Button onClick={() => action.run(() => client.call("queue/resume", { chat: chat.id }))}>
              Resume queue
            </Button>
          )}
        </div>
      )}
      {(chat.queue.length > 0 || (slow && sending)) && (
        <ul
          aria-label="Queue"
          className="max-h-28 min-h-10 overflow-y-auto rounded-xl border border-line bg-panel px-4 py-0.5 text-sm"
        >
          {chat.queue.map((prompt) => (
            <Row key={prompt.id} prompt={prompt} state={stateOf(prompt)} showsState={!!prompt.heldUntil}>
              {mayDrive && !prompt.steering && buttons(prompt)}
            </Row>
          ))}
          {slow &&
            unsent.map((entry) => (
              <Row
                key={entry.key}
                prompt={{ id: entry.key, text: entry.prompt.slice(0, 500), attachments: entry.attachments }}
                state="Not sent yet"
                showsState
              >
                <div className="-mr-2.5 flex">{button("Cancel sending", X, () => cancel(entry))}</div>
              </Row>
            ))}
        </ul>
      )}
      {refused && (
        <Callout
          tone="danger"
          actions={
            <>
              <Button look="quiet" onClick={() => outbox.dismiss(refused.key)}>
                Discard
              </Button>
              {mayDrive && <Button onClick={() => takeBack(refused)}>Edit</Button>}
              {maySend(role, refused.prompt) && (
                <Button onClick={() => action.run(() => resend(refused))}>Send again</Button>
              )}
            </>
          }
        >
          <p>Not sent. {refused.error}</p>
          <p className="max-h-20 overflow-y-auto whitespace-pre-wrap text-muted">
            {promptSummary({ ...refused, text: refused.prompt })}
          </p>
        </Callout>
      )}
      <ActionError action={action} />
      {editing && <QueueEditor chat={chat.id} prompt={editing} onClose={() => setEditing(undefined)} />}
    </>
  );
}

function stateOf({ steering, heldUntil, paused }: QueuedPrompt): string {
  if (steering) return "Joins at the next step";
  if (heldUntil) return "Being edited";
  return paused ? "Paused" : "Queued";
}

type RowProps = { prompt: QueuedPrompt; state: string; showsState?: boolean; children?: ReactNode };

function Row({ prompt, state, showsState, children }: RowProps) {
  const Icon = prompt.steering ? Zap : prompt.paused ? Pause : Clock;
  return (
    <li className="flex h-8.5 items-center gap-2 pointer-coarse:h-10">
      <Icon className={`size-3.5 shrink-0 ${prompt.steering ? "text-accent" : "text-muted"}`} />
      <span className="flex-1 truncate">{promptSummary(prompt)}</span>
      {prompt.attachments && <Paperclip aria-label="With attachments" className="size-3 shrink-0 text-muted" />}
      <span className={`shrink-0 text-xs text-muted ${children && !showsState ? "max-sm:sr-only" : ""}`}>{state}</span>
      {children}
    </li>
  );
}
