import { Archive, MessageSquare, TextSearch } from "lucide-react";
import type { ReactNode } from "react";
import { useAllChats, useHostLabel } from "../connection/context.ts";
import { jumpTo } from "../shell/jump.ts";
import { chatPath, navigate } from "../shell/route.tsx";
import { age } from "../text/age.ts";
import { folderName } from "../text/paths.ts";
import { useHits } from "./use-hits.ts";

export type Entry = {
  id: string;
  icon: ReactNode;
  name: string;
  aside?: string;
  keys?: string;
  line?: ReactNode;
  run(): unknown;
};

/** This is what one source offers for the typed text. */
export type Section = { title: string; entries: Entry[]; pending?: boolean; error?: string };

const MOST_CHATS = 6;
const MOST_RECENT = 4;

export function matches(name: string, text: string): boolean {
  return text
    .toLowerCase()
    .split(/\s+/)
    .every((word) => name.toLowerCase().includes(word));
}

/** Fences and bold marks are noise in a line of context. */
function withoutMarks(text: string): string {
  return text.replace(/```\w*|`|\*\*(?!\/)/g, "");
}

export function useChatSection(text: string): Section {
  const hostOf = useHostLabel();
  const entries = useAllChats()
    .filter((chat) => (text ? matches(chat.title, text) : !chat.archived))
    .slice(0, text ? MOST_CHATS : MOST_RECENT)
    .map((chat) => ({
      id: chat.id,
      icon: chat.archived ? <Archive aria-label="Archived" /> : <MessageSquare />,
      name: chat.title,
      aside: [hostOf(chat.id), folderName(chat.cwd)].filter(Boolean).join(" · "),
      run: () => navigate(chatPath(chat.id)),
    }));
  return { title: text ? "Chats" : "Recent chats", entries };
}

export function useHitSection(text: string): Section {
  const hostOf = useHostLabel();
  const { hits, error, pending } = useHits(text);
  const entries = hits.map((hit) => {
    const [before, match, after] = hit.snippet;
    return {
      id: `${hit.chat}/${hit.item}`,
      icon: <TextSearch />,
      name: hit.title,
      aside: [hostOf(hit.chat), age(Date.now() - hit.at)].filter(Boolean).join(" · "),
      line: (
        <>
          {withoutMarks(before)}
          <mark className="rounded-sm bg-match font-medium text-ink">{match}</mark>
          {withoutMarks(after)}
        </>
      ),
      run: () => jumpTo(hit),
    };
  });
  return { title: "In messages", entries, error, pending };
}
