import { accountUsage, DEFAULT_ACCOUNT } from "../../protocol/account.ts";
import type { Chat, UsageWindow } from "../../protocol/chat.ts";
import { percentUsed, resetTime } from "../../protocol/subscription.ts";
import { useClient } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { useQuery } from "../connection/use-query.ts";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { useAction } from "../ui/use-action.ts";
import { useNow } from "../ui/use-now.ts";

function isHeldUp({ resumesAt, failure, archived }: Chat): boolean {
  return !archived && (!!resumesAt || failure?.cause === "rate-limit" || failure?.cause === "outage");
}

/** Shows each account's usage windows, and Retry all. `chats` are those of the host in context, which `host` may name. */
export function AccountUsage({ chats, host }: { chats: Chat[]; host?: string }) {
  const client = useClient();
  const action = useAction();
  const now = useNow();
  const mayDrive = useMay("drive");
  const usages = accountUsage(chats, now);
  const agents = useQuery("agent/list", usages.length ? {} : undefined).value;
  const heldUp = chats.filter(isHeldUp);
  if (!usages.length && !heldUp.length) return null;
  const retryAll = () => Promise.all(heldUp.map(({ id }) => client.call("chat/retry", { chat: id })));
  const title = host ? `Usage on ${host}` : "Usage";
  return (
    <section aria-label={title}>
      <h2 className="px-1 pt-6 pb-2 text-sm font-semibold">{title}</h2>
      <div className="divide-y divide-line rounded-xl border border-line text-sm">
        {heldUp.length > 0 && (
          <div className="flex min-h-12 flex-wrap items-center justify-between gap-x-3 gap-y-2 px-3.5 py-2.5">
            {heldUp.length > 1 ? `${heldUp.length} chats are` : "1 chat is"} held up by a limit or an outage.
            {mayDrive && (
              <Button className="shrink-0" disabled={action.busy} onClick={() => action.run(retryAll)}>
                Retry all
              </Button>
            )}
          </div>
        )}
        {usages.map(({ agent, account, windows }) => (
          <div
            key={`${agent} ${account}`}
            className="grid grid-cols-[repeat(auto-fit,minmax(9rem,1fr))] gap-x-5 gap-y-3 px-3.5 py-3"
          >
            <p className="col-span-full truncate font-medium">
              {agents?.find(({ id }) => id === agent)?.name ?? agent}
              {account !== DEFAULT_ACCOUNT && ` · ${account}`}
            </p>
            {windows.map((window) => (
              <WindowBar key={window.name} window={window} now={now} />
            ))}
          </div>
        ))}
      </div>
      <ActionError action={action} />
    </section>
  );
}

function WindowBar({ window, now }: { window: UsageWindow; now: number }) {
  const percent = percentUsed(window);
  return (
    <div className="space-y-1 text-xs text-muted">
      <p className="flex justify-between">
        {window.name} <span>{percent}% used</span>
      </p>
      <div className="h-1.5 overflow-hidden rounded-full bg-line">
        <div className={`h-full ${percent < 100 ? "bg-accent-fill" : "bg-warn"}`} style={{ width: `${percent}%` }} />
      </div>
      {window.resetsAt && <p>Resets {resetTime(window.resetsAt, now)}</p>}
    </div>
  );
}
