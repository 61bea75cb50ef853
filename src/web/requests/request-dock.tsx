import { ChevronLeft, ChevronRight } from "lucide-react";
import { useEffect, useLayoutEffect, useState } from "react";
import type { Chat } from "../../protocol/chat.ts";
import type { ModeOffer } from "../../protocol/host.ts";
import type { Answer } from "../../protocol/request.ts";
import { useClient } from "../connection/context.ts";
import { endOpening } from "../connection/opening.ts";
import { useMay } from "../connection/role.ts";
import { useAskedRequest } from "../shell/route.tsx";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { PermissionCard } from "./permission-card.tsx";
import { PlanCard } from "./plan-card.tsx";
import { QuestionCard } from "./question-card.tsx";
import { useAnswering } from "./use-answering.ts";

/** A chat's open requests, one at a time. A refusal, such as who answered first, outlasts its card. */
export function RequestDock({ chat, offers }: { chat: Chat; offers: ModeOffer[] }) {
  const answering = useAnswering(chat);
  const asked = useAskedRequest();
  const [shownId, setShownId] = useState<string | null | undefined>(asked);
  useEffect(() => setShownId(asked), [asked]);
  // This runs after the first card's own effects. A card that comes or moves later waits its full time.
  useLayoutEffect(endOpening, []);
  const { requests } = chat;
  const index = Math.max(
    0,
    requests.findIndex(({ id }) => id === shownId),
  );
  const request = requests[index];
  const step = (by: number) => setShownId(requests.at((index + by) % requests.length)?.id);

  const client = useClient();
  const maySandbox =
    useMay("person") &&
    chat.driver === "host" &&
    (chat.mode === "ask" || chat.mode === "edits") &&
    offers.some(({ mode, unavailable }) => mode === "sandbox" && !unavailable);
  const runInSandbox = async () => {
    const switched = await answering.action.run(() => client.call("chat/setMode", { chat: chat.id, mode: "sandbox" }));
    if (switched) await answering.answer(request?.id, { type: "allow" });
  };

  const shared = {
    // An agent may use the same id in another chat, or on another host.
    draft: `request.${request?.id}.${chat.id}`,
    busy: answering.action.busy,
    onAnswer: (answer: Answer) => answering.answer(request?.id, answer),
  };
  return (
    <>
      <ActionError action={answering.action} />
      {requests.length > 1 && (
        <nav aria-label="Open requests" className="flex items-center pl-1 text-sm text-muted">
          <span aria-live="polite" className="flex-1">
            Request {index + 1} of {requests.length}
          </span>
          <Button look="quiet" square aria-label="Previous request" onClick={() => step(-1)}>
            <ChevronLeft className="size-4" />
          </Button>
          <Button look="quiet" square aria-label="Next request" onClick={() => step(1)}>
            <ChevronRight className="size-4" />
          </Button>
        </nav>
      )}
      {request?.kind === "permission" && (
        <PermissionCard
          key={request.id}
          {...shared}
          request={request}
          cwd={chat.cwd}
          onSandbox={maySandbox ? runInSandbox : undefined}
        />
      )}
      {request?.kind === "plan" && (
        <PlanCard key={request.id} {...shared} request={request} chat={chat} offers={offers} />
      )}
      {request?.kind === "question" && <QuestionCard key={request.id} {...shared} request={request} />}
    </>
  );
}
