import { useEffect, useState } from "react";
import type { Chat } from "../../protocol/chat.ts";
import { useConnection } from "../connection/context.ts";
import { typedIn } from "../connection/kept-text.ts";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { addToDraft, chatDraft, readDraft, writeDraft } from "../ui/use-draft.ts";

/** Captures a draft's name, and the id of the request or queued message that it was written for. */
const DRAFT_SLOT = /^reins\.draft\.((?:\w+\.)?(?:request|queued)\.(.+)\.[^.]+)$/;
/** A request closes a moment before its own answer is confirmed and the draft is cleared. */
const SETTLE_MS = 1_500;

/** Offers back what was written for a request that has closed, or for a queued message that has left the queue. */
export function LeftoverDrafts({ chat }: { chat: Chat }) {
  const online = useConnection().status === "online";
  const open = [...chat.requests, ...chat.queue].map(({ id }) => id);
  const [found, setFound] = useState<{ slot: string; name: string; subject: string }[]>([]);
  useEffect(() => {
    if (!online) return;
    const timer = setTimeout(() => {
      const drafts = Object.keys(localStorage).flatMap((slot) => {
        const [, name, subject] = DRAFT_SLOT.exec(slot) ?? [];
        return name && subject && name.endsWith(`.${chat.id}`) && !open.includes(subject)
          ? { slot, name, subject }
          : [];
      });
      setFound(drafts);
    }, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [online, chat.id, open.join()]);

  const leftovers = found.filter(({ subject }) => !open.includes(subject));
  const text = leftovers.flatMap(({ slot, name }) => typedIn(slot, readDraft(name)).trim() || []).join("\n\n");
  if (!text) return null;

  function discard() {
    for (const { name } of leftovers) writeDraft(name, "");
    setFound([]);
  }
  function takeBack() {
    addToDraft(chatDraft(chat.id), text);
    discard();
  }
  return (
    <Callout
      tone="warn"
      actions={
        <>
          <Button look="quiet" onClick={discard}>
            Discard
          </Button>
          <Button onClick={takeBack}>Use in a message</Button>
        </>
      }
    >
      <p>Not sent. You wrote this for a request or a queued message that no longer waits.</p>
      <p className="max-h-20 overflow-y-auto whitespace-pre-wrap text-muted">{text}</p>
    </Callout>
  );
}
