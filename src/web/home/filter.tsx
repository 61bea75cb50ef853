import { ListFilter } from "lucide-react";
import type { Chat } from "../../protocol/chat.ts";
import { projectKey } from "./groups.ts";
import { overviewOf } from "./overviews.ts";

/** `only` is a project's key, or `UNREAD`. */
export type Filter = { text: string; only?: string };

const UNREAD = "unread";
const MOST_PROJECTS = 8;

/** Keeps the chats whose row has every word. `placeOf` names a chat's host, project and agent. */
export function applyFilter(chats: Chat[], { text, only }: Filter, placeOf: (chat: Chat) => string): Chat[] {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  if (!words.length && !only) return chats;
  return chats.filter((chat) => {
    if (only && !(only === UNREAD ? chat.unread && !chat.archived : projectKey(chat) === only)) return false;
    const branch = overviewOf(chat)?.branch ?? chat.worktree?.branch;
    const row = [chat.title, chat.summary, chat.failure?.message, branch, placeOf(chat)].join(" ").toLowerCase();
    return words.every((word) => row.includes(word));
  });
}

type Props = { filter: Filter; onFilter(filter: Filter): void };

export function FilterField({ filter, onFilter }: Props) {
  return (
    <label className="flex h-8 min-w-0 flex-1 items-center gap-2 rounded-lg border border-line px-2.5 focus-within:border-accent pointer-coarse:h-11">
      <ListFilter className="size-3.5 shrink-0 text-muted" />
      <input
        type="search"
        aria-label="Filter"
        placeholder="Filter"
        value={filter.text}
        onChange={({ target }) => onFilter({ ...filter, text: target.value })}
        className="min-w-0 flex-1 outline-none! md:text-sm"
      />
    </label>
  );
}

export function FilterChips({
  chats,
  nameOf,
  filter,
  onFilter,
}: Props & { chats: Chat[]; nameOf(chat: Chat): string }) {
  const projects = new Map<string, string>();
  for (const chat of chats) {
    const key = projectKey(chat);
    const isOffered = key === filter.only || (!chat.archived && projects.size < MOST_PROJECTS);
    if (isOffered && !projects.has(key)) projects.set(key, nameOf(chat));
  }
  if (projects.size < 2 && !filter.only) return null;
  const chips = [[UNREAD, "Unread"], ...[...projects].sort(([, a], [, b]) => a.localeCompare(b))];
  return (
    <div className="scroll-hint-x -mx-1 mt-2 flex gap-1.5 p-1 [scrollbar-width:none]">
      {chips.map(([only, name]) => (
        <button
          key={only}
          type="button"
          aria-pressed={filter.only === only}
          onClick={() => onFilter({ ...filter, only: filter.only === only ? undefined : only })}
          className="h-7 shrink-0 rounded-full bg-wash px-3 text-xs font-medium text-muted hover:text-ink aria-pressed:bg-ink aria-pressed:text-canvas pointer-coarse:h-9"
        >
          {name}
        </button>
      ))}
    </div>
  );
}
