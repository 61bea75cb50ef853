import { GitMerge } from "lucide-react";
import { useState } from "react";
import type { Chat } from "../../protocol/chat.ts";
import { projectFolder } from "../../protocol/project.ts";
import { useMay } from "../connection/role.ts";
import { useQuery } from "../connection/use-query.ts";
import { Button } from "../ui/button.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import type { Look } from "./chat-sections.tsx";

const MergeDialog = onDemand(() => import("../branch/merge-dialog.tsx"));
const QueueRow = onDemand(() => import("../branch/queue-row.tsx"));

type QueueProps = { chats: Chat[]; host?: string; look: Look; countUnmerged(change: number): void };

/** Shows one host's merge queue. A result stays until its chat is archived or a person dismisses it. */
export function MergeQueue({ chats, host, look, countUnmerged }: QueueProps) {
  const queued = (useQuery("merge/queue", {}).value ?? []).flatMap((entry) => {
    const chat = chats.find(({ id }) => id === entry.chat);
    return chat && !chat.archived ? { entry, chat } : [];
  });
  const landed = queued.filter(({ entry }) => entry.commit);
  const lastOnBase = [...new Map(landed.map((row) => [`${row.entry.base} ${projectFolder(row.chat)}`, row])).values()];
  const rows = queued.map((row) => (
    <QueueRow key={row.entry.id} {...row} offersPush={lastOnBase.includes(row)} countUnmerged={countUnmerged} />
  ));
  if (!rows.length) return null;
  const title = [host, "Merge queue"].filter(Boolean).join(" · ");
  return (
    <section aria-label={title}>
      <h2 className={look.heading}>{title}</h2>
      <ul className={look.box}>{rows}</ul>
    </section>
  );
}

/** Offers to merge the worktrees among one project's chats. Git is asked about them only once this is pressed. */
export function MergeButton({ chats }: { chats: Chat[] }) {
  const [isOpen, setOpen] = useState(false);
  const mayMerge = useMay("person");
  // The latest chat of a worktree stands for it.
  const latest = new Map<string, Chat>();
  for (const chat of chats) {
    const folder = chat.worktree?.path ?? chat.cwd;
    const isOutside = !`${chat.cwd}/`.startsWith(`${projectFolder(chat)}/`);
    if ((chat.worktree || isOutside) && !latest.has(folder)) latest.set(folder, chat);
  }
  const [first, ...others] = latest.values();
  if (!first || !mayMerge) return null;
  return (
    <>
      <Button
        look="quiet"
        onPointerEnter={MergeDialog.preload}
        onClick={() => setOpen(true)}
        className="-mr-1 mb-0.5 text-accent! pointer-coarse:-mb-1"
      >
        <GitMerge className="size-3.5" />
        Merge…
      </Button>
      {isOpen && <MergeDialog chats={[first, ...others]} onClose={() => setOpen(false)} />}
    </>
  );
}
