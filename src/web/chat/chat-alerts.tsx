import { useState } from "react";
import type { Chat } from "../../protocol/chat.ts";
import { MODE_LABELS } from "../../protocol/mode.ts";
import { RateLimitNote } from "../composer/rate-limit-note.tsx";
import { useClient } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { useQuery } from "../connection/use-query.ts";
import { within } from "../text/paths.ts";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Hint } from "../ui/hint.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import { useAction } from "../ui/use-action.ts";

const WorktreeAlert = onDemand(() => import("../changes/worktree-alert.tsx"));
const SetupAlert = onDemand(() => import("../commands/setup-alert.tsx"));
const ResumeAlert = onDemand(() => import("./resume-alert.tsx"));
const ChatBudget = onDemand(() => import("../unattended/chat-budget.tsx"));
const SlotAlert = onDemand(() => import("./slot-alert.tsx"));
const MoveDialog = onDemand(() => import("./move-dialog.tsx"));

/** Shows each thing that stands in a chat's way, with its remedy. */
export function ChatAlerts({ chat, onFork }: { chat: Chat; onFork(): void }) {
  const client = useClient();
  const action = useAction();
  const { id, cwd, failure, skippedConfig, rateLimit, offeredMode, archived } = chat;

  // If a failed set-up has held the check back, its own alert has the remedy.
  const setup = useQuery("setup/state", failure?.cause === "check" ? { chat: id } : undefined).value;
  const isAboutSetup = failure?.cause === "setup" || (failure?.cause === "check" && !!setup?.problem);

  const isOwner = useMay("person");
  const [isMoving, setMoving] = useState(false);
  const [isBudgeting, setBudgeting] = useState(false);
  const moveButton = isOwner && <Button onClick={() => setMoving(true)}>Move…</Button>;

  const retry = () => client.call("chat/retry", { chat: id });
  const trust = () => client.call("folder/trust", { path: cwd });
  const button = (label: string, act: () => Promise<unknown>, look?: "quiet" | "primary") => (
    <Button look={look} disabled={action.busy} onClick={() => action.run(act)}>
      {label}
    </Button>
  );

  return (
    <>
      {archived && (
        <Callout
          tone="info"
          actions={button("Unarchive", () => client.call("chat/archive", { chat: id, archived: false }))}
        >
          This chat is archived. A new message brings it back.
        </Callout>
      )}
      {chat.worktree && !archived && (
        <WorktreeAlert key={`${failure?.message} ${chat.worktree.source}`} chat={chat} moveButton={moveButton} />
      )}
      {chat.worktree && !archived && <SetupAlert chat={chat} source={chat.worktree.source} />}
      {isMoving && <MoveDialog chat={chat} onClose={() => setMoving(false)} />}
      {isBudgeting && <ChatBudget chat={chat} onClose={() => setBudgeting(false)} />}
      {offeredMode && (
        <Callout
          tone="info"
          actions={
            <>
              {button("No thanks", () => client.call("chat/declineMode", { chat: id }), "quiet")}
              {isOwner &&
                button(`Use ${MODE_LABELS[offeredMode]}`, () =>
                  client.call("chat/setMode", { chat: id, mode: offeredMode }),
                )}
            </>
          }
        >
          This session ran in {MODE_LABELS[offeredMode]}. Here it is in {MODE_LABELS[chat.mode]}.
          {!isOwner && " Widening it needs the Full role."}
        </Callout>
      )}
      {skippedConfig.length > 0 && (
        <Callout tone="info" actions={isOwner && button("Trust", trust)}>
          This folder is not trusted, so the chat runs without{" "}
          {skippedConfig.map((file) => within(cwd, file)).join(", ")}.{!isOwner && " Trusting it needs the Full role."}
        </Callout>
      )}
      {chat.slotTicket && <SlotAlert id={id} ticket={chat.slotTicket} />}
      {chat.resumesAt ? (
        <ResumeAlert chat={chat} at={chat.resumesAt} />
      ) : (
        rateLimit && <RateLimitNote limit={rateLimit} />
      )}
      {failure && !isAboutSetup && (
        <Callout
          tone="danger"
          actions={
            <>
              {failure.cause === "elsewhere" && <Button onClick={onFork}>Fork</Button>}
              {failure.cause === "folder" && moveButton}
              {failure.cause === "budget"
                ? isOwner && <Button onClick={() => setBudgeting(true)}>Raise…</Button>
                : button(failure.cause === "check" ? "Keep trying" : "Retry", retry)}
            </>
          }
        >
          <p>
            <Hint text={failure.message} />
          </p>
          {failure.detail && (
            <details>
              <summary className="text-muted">Details</summary>
              <pre className="code max-h-40 overflow-y-auto whitespace-pre-wrap">{failure.detail}</pre>
            </details>
          )}
        </Callout>
      )}
      <ActionError action={action} />
    </>
  );
}
