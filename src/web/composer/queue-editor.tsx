import { useEffect } from "react";
import { QUEUE_HOLD_MS, type QueuedPrompt } from "../../protocol/chat.ts";
import { useClient, useConnection } from "../connection/context.ts";
import { ConfirmDialog } from "../ui/dialog.tsx";
import { PromptEditor } from "../ui/text-field.tsx";
import { useEdit } from "../ui/use-draft.ts";
import { Attachments } from "./attachments.tsx";

type Props = { chat: string; prompt: QueuedPrompt; onClose(): void };

const RENEW_MS = QUEUE_HOLD_MS / 10;

/** The caller has put the prompt on hold. If it leaves the queue all the same, saving is refused and the text is kept. */
export default function QueueEditor({ chat, prompt, onClose }: Props) {
  const client = useClient();
  const online = useConnection().status === "online";
  const { text, setText, discard } = useEdit(`queued.${prompt.id}.${chat}`, prompt.text);
  const target = { chat, id: prompt.id };
  // Save reports a prompt that has gone, and a hold that can't be released ends by itself.
  const hold = (release?: boolean) => void client.call("queue/hold", { ...target, release }).catch(() => {});

  useEffect(() => {
    if (!online) return;
    hold();
    const timer = setInterval(hold, RENEW_MS);
    return () => clearInterval(timer);
  }, [online]);

  return (
    <ConfirmDialog
      label="Edit the queued message"
      confirm="Save"
      blocked={!text.trim() && !prompt.attachments}
      onConfirm={() => client.call("queue/edit", { ...target, prompt: text }).then(discard)}
      onCancel={discard}
      onClose={() => {
        hold(true);
        onClose();
      }}
    >
      <PromptEditor label="Queued message" value={text} onValue={setText} />
      <Attachments attachments={prompt.attachments} className="overflow-x-auto" />
      <p className="text-sm text-muted">The queue waits at this message while you edit it.</p>
    </ConfirmDialog>
  );
}
