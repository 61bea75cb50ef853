import { Radio } from "lucide-react";
import { useEffect } from "react";
import type { Chat } from "../../protocol/chat.ts";
import type { RunningServers } from "../../protocol/dev-servers.ts";
import { projectFolder } from "../../protocol/project.ts";
import { useClient, useConnection, useHostLink } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { useQuery } from "../connection/use-query.ts";
import { chatPath, Link } from "../shell/route.tsx";
import { folderName } from "../text/paths.ts";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { useAction } from "../ui/use-action.ts";
import type { Look } from "./chat-sections.tsx";

type Props = { chats: Chat[]; host?: string; look: Look; onKnown(host: string, running: RunningServers[]): void };

/** Lists the dev servers that run on the host in context. */
export function DevServers({ chats, host, look, onKnown }: Props) {
  const { key } = useHostLink();
  const client = useClient();
  const action = useAction();
  const mayStop = useMay("person");
  const isOnline = useConnection().status === "online";
  const { value: running } = useQuery("dev/running", {});
  useEffect(() => onKnown(key, running ?? []), [key, running, onKnown]);
  if (!running?.length) return null;
  const title = [host, "Dev servers"].filter(Boolean).join(" · ");
  return (
    <section aria-label={title}>
      <h2 className={look.heading}>{title}</h2>
      <ul className={look.box}>
        {running.map(({ root, names, chats: users }) => {
          const chat = chats.find(({ id }) => users.includes(id));
          return (
            chat && (
              <li key={root} className="flex items-center pr-1.5 text-sm">
                <Link
                  href={chatPath(chat.id)}
                  className="group flex min-w-0 flex-1 gap-2.5 py-2 pl-3.5 -outline-offset-2"
                >
                  <Radio className="mt-0.5 size-4 shrink-0 text-accent" />
                  <span className="min-w-0">
                    <span className="block truncate group-hover:underline">{names.join(", ")}</span>
                    <span className="block truncate text-xs text-muted">
                      {folderName(projectFolder(chat))} · {chat.title}
                    </span>
                  </span>
                </Link>
                {mayStop && isOnline && (
                  <Button look="quiet" onClick={() => action.run(() => client.call("dev/stop", { chat: chat.id }))}>
                    Stop
                  </Button>
                )}
              </li>
            )
          );
        })}
      </ul>
      <ActionError action={action} />
    </section>
  );
}
