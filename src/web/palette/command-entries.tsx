import { Archive, CheckCheck, ChevronRight, Square, SunMoon } from "lucide-react";
import { may } from "../../protocol/access.ts";
import { useAllChats, useClient, useHosts } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { setTheme, THEMES } from "../settings/theme.ts";
import { COMMANDS } from "../shell/commands.ts";
import { useRoute } from "../shell/route.tsx";
import { type Entry, matches, type Section } from "./entries.tsx";

const FIRST_SHOWN = 5;

export function useCommandSection(text: string): Section {
  const client = useClient();
  const chats = useAllChats();
  const hosts = useHosts();
  const mayDrive = useMay("drive");
  const route = useRoute();
  const open = chats.find((chat) => mayDrive && route.screen === "chat" && chat.id === route.id);
  const markAllRead = () =>
    hosts
      .filter(({ status, host }) => status === "online" && may(host?.device?.role ?? "watch", "answer"))
      .flatMap(({ link, chats = [] }) =>
        chats
          .filter((chat) => chat.unread)
          .map(({ id, updatedAt }) => link.client.call("chat/markRead", { chat: id, seen: updatedAt })),
      );

  // These wait until the palette has closed and given the focus back.
  const commands: Omit<Entry, "id">[] = COMMANDS.map(({ name, key, run }) => ({
    name,
    keys: key,
    icon: <ChevronRight />,
    run: () => void setTimeout(() => run(chats)),
  }));
  if (open?.status === "running" || open?.status === "waiting") {
    commands.push({
      name: "Stop this turn",
      icon: <Square />,
      run: () => client.call("chat/interrupt", { chat: open.id, pauseQueue: true }),
    });
  } else if (open) {
    commands.push({
      name: open.archived ? "Unarchive this chat" : "Archive this chat",
      icon: <Archive />,
      run: () => client.call("chat/archive", { chat: open.id, archived: !open.archived }),
    });
  }
  commands.push(
    {
      name: "Mark all as read",
      icon: <CheckCheck />,
      run: () => Promise.all(markAllRead()),
    },
    ...THEMES.map(({ value, name }) => ({ name: `Theme: ${name}`, icon: <SunMoon />, run: () => setTheme(value) })),
  );
  const offered = text ? commands.filter(({ name }) => matches(name, text)) : commands.slice(0, FIRST_SHOWN);
  return { title: "Commands", entries: offered.map((entry) => ({ ...entry, id: entry.name.replace(/\W/g, "") })) };
}
