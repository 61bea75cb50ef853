import { useRef, useState } from "react";
import { attemptsOf } from "../../protocol/race.ts";
import { useChats } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { FullMessage, Loading } from "../shell/full-message.tsx";
import { ScreenHeader } from "../shell/screen-header.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { AttemptColumn, type AttemptView } from "./attempt-column.tsx";
import { KeepDialog } from "./keep-dialog.tsx";
import { Scoreboard } from "./scoreboard.tsx";

const VIEWS: [AttemptView, string][] = [
  ["changes", "Changes"],
  ["preview", "Preview"],
];

/** Shows the attempts of one chat's race side by side. A phone has room for one, under a table of them all. */
export default function RaceScreen({ id }: { id: string }) {
  const chats = useChats();
  const all = attemptsOf(chats ?? [], chats?.find((chat) => chat.id === id)?.race);
  const attempts = all.filter(({ archived }) => !archived);
  const mayPreview = useMay("person");
  const [view, setView] = useState<AttemptView>("changes");
  const [keeping, setKeeping] = useState<string>();
  const [inView, setInView] = useState(0);
  const columns = useRef<HTMLDivElement>(null);
  if (!chats) return <Loading />;
  return (
    <>
      <ScreenHeader actions={mayPreview && <Tabs label="Compare" options={VIEWS} value={view} onPick={setView} />}>
        <h1 className="truncate text-sm font-semibold">{all[0]?.title}</h1>
        <p className="shrink-0 text-xs text-muted">
          {attempts.length} {attempts.length === 1 ? "attempt" : "attempts"}
          {all.length > attempts.length && `, and ${all.length - attempts.length} archived`}
        </p>
      </ScreenHeader>
      {!attempts.length && (
        <FullMessage title="There are no attempts to compare">They have been archived or deleted.</FullMessage>
      )}
      <Scoreboard
        attempts={attempts}
        current={inView}
        onPick={(index) => columns.current?.children[index]?.scrollIntoView({ inline: "start", block: "nearest" })}
      />
      <div
        ref={columns}
        onScroll={({ currentTarget: row }) => setInView(Math.round(row.scrollLeft / row.clientWidth))}
        className="flex min-h-0 flex-1 snap-x snap-mandatory divide-line overflow-x-auto empty:hidden md:divide-x"
      >
        {attempts.map((chat) => (
          <AttemptColumn
            key={chat.id}
            chat={chat}
            view={mayPreview ? view : "changes"}
            onKeep={mayPreview && attempts.length > 1 ? () => setKeeping(chat.id) : undefined}
          />
        ))}
      </div>
      {keeping && <KeepDialog chat={keeping} onClose={() => setKeeping(undefined)} />}
    </>
  );
}
