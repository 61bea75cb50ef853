import { ChevronRight } from "lucide-react";
import { Fragment, type ReactNode, useState } from "react";
import type { Chat } from "../../protocol/chat.ts";
import { useStore } from "../connection/context.ts";
import { unsentChats } from "../connection/unsent.ts";
import { Some } from "../ui/some.tsx";
import { countRows, family, type Groups, INBOX, rivalsOf } from "./groups.ts";
import { RaceRow } from "./race-row.tsx";

const FIRST = { inbox: 12, project: 5, projects: 8, folded: 20 };

/** How one place draws the sections. `heading`, `box`, `more` and `race` are classes. */
export type Look = {
  heading: string;
  box: string;
  more: string;
  race: string;
  /** Names the project that this chat is in. */
  project(chat: Chat): string;
  row(chat: Chat, depth: number, isUnderProject: boolean): ReactNode;
  /** These are drawn beside a section's name. */
  actions?: Partial<Record<string, ReactNode>>;
  /** This is drawn between what needs a person and the rest. */
  afterNeeds?: ReactNode;
  /** This draws the open requests in place of their rows. */
  requests?: ReactNode;
};

/** The same sections in the same order, for the sidebar and for Home. A filtered list has nothing folded. */
export function ChatSections({ groups, look, isFiltered }: { groups: Groups; look: Look; isFiltered?: boolean }) {
  const [unfolded, setUnfolded] = useState<Record<string, boolean>>({});
  const unsent = useStore(unsentChats);
  // A chat that has an unsent message is not left behind the button.
  const rows = (chats: Chat[], first: number, isUnderProject = false) =>
    chats.length > 0 && (
      <div className={look.box}>
        <Some
          of={chats}
          first={Math.max(isFiltered ? FIRST.folded : first, chats.findLastIndex(({ id }) => unsent.includes(id)) + 1)}
          noun="chats"
          className={look.more}
        >
          {(top) =>
            family(groups, top).map(([chat, depth]) => (
              <Fragment key={chat.id}>
                {rivalsOf(groups.races, chat)?.[0] === chat && <RaceRow first={chat} className={look.race} />}
                {look.row(chat, depth, isUnderProject)}
              </Fragment>
            ))
          }
        </Some>
      </div>
    );
  const section = (key: string, heading: ReactNode, body: ReactNode) => (
    <section key={key}>
      <div className="flex items-end justify-between">
        {heading}
        {look.actions?.[key]}
      </div>
      {body}
    </section>
  );
  const heading = (title: string, count: number, hint?: string) => (
    <h2 className={`min-w-0 ${look.heading}`} title={hint}>
      <span className="truncate">{title}</span>
      <span className="font-normal text-muted tabular-nums">{count}</span>
    </h2>
  );
  const count = (chats: Chat[]) => countRows(groups, chats);
  const inbox = (key: keyof typeof INBOX) =>
    groups[key].length > 0 && section(key, heading(INBOX[key], count(groups[key])), rows(groups[key], FIRST.inbox));
  const folded = (key: "merged" | "archived", title: string) => {
    const isOpen = unfolded[key] ?? !!isFiltered;
    const toggle = (
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setUnfolded({ ...unfolded, [key]: !isOpen })}
        className={`flex-1 text-muted! hover:text-ink! pointer-coarse:min-h-11 ${look.heading}`}
      >
        {title} ({groups[key].length})
        <ChevronRight className={`size-3 transition-transform ${isOpen ? "rotate-90" : ""}`} />
      </button>
    );
    return groups[key].length > 0 && section(key, toggle, isOpen && rows(groups[key], FIRST.folded));
  };
  const { requests, needs } = groups;
  return (
    <>
      {requests.length + needs.length > 0 &&
        section(
          "needs",
          heading(INBOX.needs, requests.length + needs.length),
          <>
            {look.requests ?? rows(requests, requests.length)}
            {rows(needs, FIRST.inbox)}
          </>,
        )}
      {look.afterNeeds}
      {inbox("pinned")}
      {inbox("review")}
      {inbox("working")}
      {inbox("held")}
      <Some of={groups.projects} first={FIRST.projects} noun="projects" className={`mt-3 ${look.more}`}>
        {([key, chats]) =>
          chats[0] && section(key, heading(look.project(chats[0]), count(chats), key), rows(chats, FIRST.project, true))
        }
      </Some>
      {folded("merged", "Merged")}
      {folded("archived", "Archived")}
    </>
  );
}
