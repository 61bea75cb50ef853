import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Chat } from "../../protocol/chat.ts";
import { useStore } from "../connection/context.ts";
import { unsentChats } from "../connection/unsent.ts";
import { Some } from "../ui/some.tsx";
import type { Groups } from "./groups.ts";

const FIRST_CHATS = 5;
const FIRST_FOLDERS = 12;

/** How one place draws the sections. `heading`, `box` and `row` are classes. */
export type Look = {
  heading: string;
  box: string;
  row: string;
  /** Names the folder that this chat is in. */
  folder(chat: Chat): string;
  link(chat: Chat): ReactNode;
  /** This is drawn beside the name of a project, which has these chats. */
  action?(chats: Chat[]): ReactNode;
};

/** The same sections in the same order, for the sidebar and for Home. */
export function ChatSections({ groups, look }: { groups: Groups; look: Look }) {
  const [showArchived, setShowArchived] = useState(false);
  const rows = (chats: Chat[], first: number) => (
    <div className={look.box}>
      <Some of={chats} first={first} noun="chats" className={look.row}>
        {look.link}
      </Some>
    </div>
  );
  const section = (key: string, title: string, chats: Chat[], first = chats.length, action?: ReactNode) =>
    chats.length > 0 && (
      <section key={key}>
        <div className="flex items-end justify-between">
          <h2 className={`min-w-0 ${look.heading}`} title={key}>
            <span className="truncate">{title}</span>
          </h2>
          {action}
        </div>
        {rows(chats, first)}
      </section>
    );
  const unsent = useStore(unsentChats);
  // A chat that is unread, or has an unsent message, is not left behind the button.
  const firstOf = (chats: Chat[]) =>
    Math.max(
      FIRST_CHATS,
      chats.findLastIndex(({ id, unread }, index) => (unread && index < 20) || unsent.includes(id)) + 1,
    );
  return (
    <>
      {section("Needs you", "Needs you", groups.waiting)}
      {section("Running", "Running", groups.running)}
      {section("Failed", "Failed", groups.failed, FIRST_CHATS)}
      <Some of={groups.folders} first={FIRST_FOLDERS} noun="folders" className={`mt-3 ${look.row}`}>
        {([key, chats]) => chats[0] && section(key, look.folder(chats[0]), chats, firstOf(chats), look.action?.(chats))}
      </Some>
      {groups.archived.length > 0 && (
        <section>
          <button
            type="button"
            aria-expanded={showArchived}
            onClick={() => setShowArchived(!showArchived)}
            className={`w-full hover:text-ink pointer-coarse:min-h-11 ${look.heading}`}
          >
            Archived ({groups.archived.length})
            <ChevronRight className={`size-3 transition-transform ${showArchived ? "rotate-90" : ""}`} />
          </button>
          {showArchived && rows(groups.archived, 20)}
        </section>
      )}
    </>
  );
}
