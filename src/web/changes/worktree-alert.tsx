import type { ReactNode } from "react";
import type { Chat } from "../../protocol/chat.ts";
import { useClient } from "../connection/context.ts";
import { useQuery } from "../connection/use-query.ts";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { useAction } from "../ui/use-action.ts";

/** Says so before a message fails for it. */
export default function WorktreeAlert({ chat, moveButton }: { chat: Chat; moveButton: ReactNode }) {
  const client = useClient();
  const action = useAction();
  const { state, lostRepository } = useQuery("worktree/inspect", { chat: chat.id }).value ?? {};
  if (lostRepository) {
    return (
      <Callout tone="warn" actions={moveButton}>
        This worktree's repository is no longer at {chat.worktree?.source}, so git does not work in it.
      </Callout>
    );
  }
  if (state !== "missing") return null;
  const archive = () => action.run(() => client.call("chat/archive", { chat: chat.id, archived: true }));
  return (
    <>
      <Callout tone="warn" actions={<Button onClick={archive}>Archive</Button>}>
        This chat's worktree was removed outside Reins, so the agent has nowhere to work.
      </Callout>
      <ActionError action={action} />
    </>
  );
}
