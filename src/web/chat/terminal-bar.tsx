import { SquareTerminal } from "lucide-react";
import { type Chat, type TerminalState, UNSENT_WARNINGS } from "../../protocol/chat.ts";
import { MODE_LABELS } from "../../protocol/mode.ts";
import { useClient } from "../connection/context.ts";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { useAction } from "../ui/use-action.ts";

/** Says that a terminal drives the chat, what waits for it, and how to get the chat from it. */
export function TerminalBar({ chat, terminal, onFork }: { chat: Chat; terminal: TerminalState; onFork(): void }) {
  const client = useClient();
  const action = useAction();
  const { leaving, pendingMode, observed, unsent } = terminal;
  const takeOver = () => action.run(() => client.call("chat/takeOver", { chat: chat.id }));
  // An open request needs the room, and can be answered from here as it is.
  if (chat.requests.length && !leaving && !pendingMode) return null;
  return (
    <>
      <Callout
        tone={pendingMode ? "warn" : "info"}
        icon={SquareTerminal}
        actions={
          <>
            <Button look="quiet" onClick={onFork}>
              Fork into chat
            </Button>
            <Button disabled={action.busy || leaving === "now"} onClick={takeOver}>
              {chat.status === "idle" ? "Take over" : "Take over now"}
            </Button>
          </>
        }
      >
        <p>
          <span className="font-medium">Driven by the terminal.</span>{" "}
          <span className="text-muted">{whatNext(chat, terminal)}</span>
        </p>
        {pendingMode && (
          <p>{MODE_LABELS[pendingMode]} is pending. It applies once the terminal switches or you take over.</p>
        )}
        {(unsent || !observed) && <p className="text-muted">{UNSENT_WARNINGS[unsent ?? "unknown"]}</p>}
        {!observed && <p className="text-muted">Its requests and changes of mode show only there.</p>}
      </Callout>
      <ActionError action={action} />
    </>
  );
}

function whatNext(chat: Chat, { leaving, unsent }: TerminalState): string {
  if (leaving === "now") return "Taking over…";
  if (leaving && unsent === "paste") return "It hands over once its paste is sent or deleted.";
  if (leaving) return "It hands over when its turn ends. Taking over now stops that turn.";
  return `Its mode was last known to be ${MODE_LABELS[chat.mode]}.`;
}
