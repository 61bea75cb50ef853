import { useState } from "react";
import type { Chat } from "../../protocol/chat.ts";
import { isOpen } from "../../protocol/pull-request.ts";
import { useQuery } from "../connection/use-query.ts";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Dialog, LOW } from "../ui/dialog.tsx";
import { Hint } from "../ui/hint.tsx";
import { Spinner } from "../ui/spinner.tsx";
import { NewRequest } from "./new-request.tsx";
import { RequestDetails } from "./request-details.tsx";
import { POLL_MS } from "./use-pull-request.ts";

/** Opens a pull request for the chat's branch, or shows the one that it has. */
export default function PullRequestDialog({ chat, onClose }: { chat: Pick<Chat, "id" | "cwd">; onClose(): void }) {
  const [polls, setPolls] = useState(false);
  const { value: view, error, refresh } = useQuery("pr/get", { chat: chat.id }, polls ? POLL_MS : undefined);
  if (view && polls !== (!!view.pr && isOpen(view.pr))) setPolls(!polls);

  return (
    <Dialog
      label="Pull request"
      onClose={onClose}
      className={`max-h-[calc(100dvh-2rem)] max-w-xl md:max-h-[78dvh] ${view?.pr ? LOW : ""}`}
    >
      <div className="space-y-4 p-5">
        {view?.pr && <RequestDetails chat={chat.id} {...view} onClose={onClose} />}
        {view?.pr === null && <NewRequest chat={chat} proposal={view.proposal} onClose={onClose} />}
        {!view && (
          <>
            <h2 className="font-semibold">Pull request</h2>
            {error ? (
              <Callout tone="danger" actions={<Button onClick={refresh}>Try again</Button>}>
                <Hint text={error} />
              </Callout>
            ) : (
              <p className="flex items-center gap-2 text-sm text-muted">
                <Spinner /> Looking it up…
              </p>
            )}
            <div className="flex justify-end max-md:*:flex-1">
              <Button onClick={onClose}>Close</Button>
            </div>
          </>
        )}
      </div>
    </Dialog>
  );
}
