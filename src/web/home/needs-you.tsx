import { ChevronRight } from "lucide-react";
import type { Chat } from "../../protocol/chat.ts";
import { MODE_LABELS } from "../../protocol/mode.ts";
import { projectFolder } from "../../protocol/project.ts";
import { HostContext, useHostLabel, useHosts } from "../connection/context.ts";
import { ownerOf } from "../connection/hosts.ts";
import { useQuery } from "../connection/use-query.ts";
import { RequestDock } from "../requests/request-dock.tsx";
import { chatPath, Link } from "../shell/route.tsx";
import { folderName } from "../text/paths.ts";
import { useSteady } from "../ui/use-steady.ts";

/** Shows the open requests of all chats, which can be answered in place. */
export function NeedsYou({ chats }: { chats: Chat[] }) {
  const hosts = useHosts();
  const hostOf = useHostLabel();
  // When a card goes, the next slides under the finger. A tap meant for the one must not answer the other.
  const layout = [
    ...hosts.map(({ status }) => status),
    ...chats.flatMap((chat) => chat.requests.map(({ id }) => id)),
  ].join();
  const isSteady = useSteady(layout);

  return (
    <div className={`mb-3 space-y-3 last:mb-0 empty:hidden ${isSteady ? "" : "pointer-events-none"}`}>
      {chats.map((chat) => (
        <article key={chat.id} aria-label={chat.title}>
          <Link
            href={chatPath(chat.id)}
            data-row={chat.id}
            className="group flex h-9 items-center gap-2 rounded-lg px-1 text-sm pointer-coarse:h-11"
          >
            <span className="truncate font-medium group-hover:underline">{chat.title}</span>
            <span className="max-w-2/5 shrink-0 truncate text-xs text-muted">
              {[hostOf(chat.id), folderName(projectFolder(chat))].filter(Boolean).join(" · ")}
            </span>
            {chat.mode === "full" && <span className="shrink-0 text-xs text-danger">{MODE_LABELS.full}</span>}
            <ChevronRight className="ml-auto size-3.5 shrink-0 text-muted" />
          </Link>
          <div className="flex max-h-[min(32rem,70dvh)] flex-col gap-2">
            <HostContext value={ownerOf(chat.id)?.link}>
              <Requests chat={chat} />
            </HostContext>
            {!chat.requests.length && (
              <p className="well px-4 py-3 text-sm text-muted">Its request will show once you are connected.</p>
            )}
          </div>
        </article>
      ))}
    </div>
  );
}

function Requests({ chat }: { chat: Chat }) {
  const agents = useQuery("agent/list", {}).value;
  return <RequestDock chat={chat} offers={agents?.find(({ id }) => id === chat.agent)?.modes ?? []} />;
}
