import { useChats, useClient } from "../connection/context.ts";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { useAction } from "../ui/use-action.ts";

/** Says that a chat waits for a free slot, and where it stands in line. */
export default function SlotAlert({ id, ticket }: { id: string; ticket: number }) {
  const client = useClient();
  const action = useAction();
  const ahead = useChats()?.filter(({ slotTicket }) => slotTicket && slotTicket < ticket).length ?? 0;
  const startNow = (
    <Button disabled={action.busy} onClick={() => action.run(() => client.call("chat/retry", { chat: id }))}>
      Start now
    </Button>
  );
  return (
    <>
      <Callout tone="info" actions={startNow}>
        As many agents are working as this host allows.{" "}
        {ahead ? `This chat is number ${ahead + 1} in line.` : "This chat is next in line."}
      </Callout>
      <ActionError action={action} />
    </>
  );
}
