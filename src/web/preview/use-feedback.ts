import { useEffect, useState } from "react";
import type { PickedElement } from "../../protocol/preview.ts";
import type { PreviewInput } from "../../protocol/preview-input.ts";
import { useHostLink } from "../connection/context.ts";
import { useAction } from "../ui/use-action.ts";
import { useDraft } from "../ui/use-draft.ts";

/** Holds what a person is telling the agent about the page. It goes through the outbox, like any message. */
export function useFeedback(chat: string, send: (input: PreviewInput) => void) {
  const { client, outbox } = useHostLink();
  const action = useAction();
  const [isPointing, setPointing] = useState(false);
  const [picked, setPicked] = useState<PickedElement>();
  const [comment, setComment] = useDraft(`preview.${chat}`);
  const [wasSent, setSent] = useState(false);
  useEffect(() => {
    if (!wasSent) return;
    const timer = setTimeout(() => setSent(false), 5_000);
    return () => clearTimeout(timer);
  }, [wasSent]);

  function dropPicture() {
    // The host removes a picture that nobody sent in any case, some days later.
    if (picked) client.call("attachment/discard", { id: picked.picture.id }).catch(() => {});
  }
  function finish() {
    setPointing(false);
    setPicked(undefined);
    send({ type: "unpick" });
  }
  return {
    action,
    isPointing,
    picked,
    comment,
    setComment,
    wasSent,
    start: () => setPointing(true),
    cancel() {
      dropPicture();
      finish();
    },
    pick: (point: { x: number; y: number }) =>
      action.busy ||
      action.run(async () => {
        setPicked(await client.call("preview/pick", { chat, ...point }));
        dropPicture();
      }),
    sendComment: () =>
      action.run(async () => {
        if (!picked || !comment.trim()) return;
        outbox.send({ chat, prompt: `${comment.trim()}\n\n${picked.details}`, attachments: [picked.picture] });
        setComment("");
        setSent(true);
        finish();
      }),
    sendProblems: () =>
      action.run(async () => {
        outbox.send({ chat, ...(await client.call("preview/problems", { chat })) });
        send({ type: "clearProblems" });
        setSent(true);
      }),
  };
}

export type Feedback = ReturnType<typeof useFeedback>;
