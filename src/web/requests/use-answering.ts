import { useEffect, useState } from "react";
import { Unanswered } from "../../client/client.ts";
import { newCommandKey } from "../../client/outbox.ts";
import type { Chat } from "../../protocol/chat.ts";
import type { Answer } from "../../protocol/request.ts";
import { useClient, useConnection } from "../connection/context.ts";
import { useAction } from "../ui/use-action.ts";

type KeyedAnswer = { key: string; chat: string; request: string | undefined; answer: Answer };

/** Answers a chat's requests. Where a reply is lost, it finds out later whether the answer counted. */
export function useAnswering(chat: Chat) {
  const client = useClient();
  const action = useAction();
  const [inDoubt, setInDoubt] = useState<KeyedAnswer>();

  function send(params: KeyedAnswer) {
    setInDoubt(undefined);
    return action.run(() =>
      client.call("chat/answer", params).catch((error) => {
        if (error instanceof Unanswered) setInDoubt(params);
        throw error;
      }),
    );
  }

  // An open request is never answered late. For a closed one, the same key gets the receipt, or who answered first.
  const isOnline = useConnection().status === "online";
  const canTell = inDoubt && isOnline && !chat.requests.some(({ id }) => id === inDoubt.request);
  useEffect(() => {
    if (canTell) void send(inDoubt);
  }, [canTell]);

  const answer = async (request: string | undefined, answer: Answer) =>
    !action.busy && send({ key: newCommandKey(), chat: chat.id, request, answer });
  return { action, answer };
}
