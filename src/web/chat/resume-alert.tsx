import type { Chat } from "../../protocol/chat.ts";
import { resetTime } from "../../protocol/subscription.ts";
import { useClient } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { useQuery } from "../connection/use-query.ts";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { useAction } from "../ui/use-action.ts";
import { useNow } from "../ui/use-now.ts";

/** Says when a chat goes on by itself, and offers the ways not to wait. */
export default function ResumeAlert({ chat, at }: { chat: Chat; at: number }) {
  const client = useClient();
  const action = useAction();
  const isLimit = chat.stalledBy === "rate-limit";
  const names = useQuery("account/list", { agent: chat.agent }).value?.names ?? [];
  const maySwitch = useMay("person") && isLimit && names.length > 1;
  const tryNow = useMay("drive") && (
    <Button disabled={action.busy} onClick={() => action.run(() => client.call("chat/retry", { chat: chat.id }))}>
      Try now
    </Button>
  );
  return (
    <>
      <Callout tone="warn" actions={tryNow}>
        {isLimit ? "The usage limit is reached." : "The model's API is unavailable."} This chat resumes{" "}
        {resetTime(at, useNow())}
        {maySwitch && ", or at once if you pick another account"}.
      </Callout>
      <ActionError action={action} />
    </>
  );
}
