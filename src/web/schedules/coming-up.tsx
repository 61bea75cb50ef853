import { AlarmClock, CalendarClock, Clock } from "lucide-react";
import { useState } from "react";
import type { Chat } from "../../protocol/chat.ts";
import { describeMoment, describeRun } from "../../protocol/schedule.ts";
import { useHostLink } from "../connection/context.ts";
import { chooseHost } from "../connection/hosts.ts";
import { useQuery } from "../connection/use-query.ts";
import type { Look } from "../home/chat-sections.tsx";
import { chatPath, Link, SCHEDULES_PATH } from "../shell/route.tsx";
import { Button } from "../ui/button.tsx";
import { useNow } from "../ui/use-now.ts";
import { describeLater } from "./later-list.tsx";

const SHOWN = 5;

/** Lists what one host will do later. `host` names it among several. */
export function ComingUp({ chats, host, look }: { chats: Chat[]; host?: string; look: Look }) {
  const now = useNow();
  const [isWhole, setWhole] = useState(false);
  const { key } = useHostLink();
  const schedules = useQuery("schedule/list", {}).value ?? [];
  const rows = [
    ...chats.flatMap(({ id, title, later: [next, ...more] = [] }) => {
      if (!next) return [];
      const note = describeLater(next, now) + (more.length ? ` · ${more.length} more` : "");
      return {
        id,
        href: chatPath(id),
        Icon: next.wakeUp ? AlarmClock : Clock,
        title,
        note,
        at: next.at,
      };
    }),
    ...schedules.flatMap(({ id, title, prompt, next, runs: [last] }) => {
      const row = { id, href: SCHEDULES_PATH, title: title ?? prompt };
      if (!next) return [];
      const note = `Starts ${describeMoment(next, now)}${last?.outcome === "skipped" ? ` · ${describeRun(last)}` : ""}`;
      return { ...row, Icon: CalendarClock, note, at: next };
    }),
  ].sort((a, b) => a.at - b.at);
  if (!rows.length) return null;
  const name = host ? `Coming up on ${host}` : "Coming up";
  return (
    <section aria-label={name}>
      <h2 className={look.heading}>{name}</h2>
      <div className={look.box}>
        {rows.slice(0, isWhole ? undefined : SHOWN).map(({ id, href, Icon, title, note }) => (
          <Link
            key={id}
            href={href}
            onClickCapture={() => chooseHost(key)}
            className="flex min-h-11 items-center gap-2.5 px-3.5 py-2 text-sm -outline-offset-2 hover:bg-wash"
          >
            <Icon className="size-4 shrink-0 text-muted" />
            <span className="min-w-0 flex-1">
              <span className="block truncate max-md:text-base">{title}</span>
              <span className="line-clamp-2 text-xs wrap-anywhere text-muted">{note}</span>
            </span>
          </Link>
        ))}
      </div>
      {!isWhole && rows.length > SHOWN && (
        <Button look="quiet" className="mt-1" onClick={() => setWhole(true)}>
          Show {rows.length - SHOWN} more
        </Button>
      )}
    </section>
  );
}
