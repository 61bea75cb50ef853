import { GitMerge } from "lucide-react";
import { useState } from "react";
import { may } from "../../protocol/access.ts";
import type { Chat } from "../../protocol/chat.ts";
import { projectFolder } from "../../protocol/project.ts";
import { HostContext, useHostLabel } from "../connection/context.ts";
import { ownerOf } from "../connection/hosts.ts";
import { useQuery } from "../connection/use-query.ts";
import { folderName } from "../text/paths.ts";
import { Button } from "../ui/button.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import type { Look } from "./chat-sections.tsx";
import { projectKey } from "./groups.ts";
import { overviewOf } from "./overviews.ts";

const ActionMenu = onDemand(() => import("../ui/action-menu.tsx"));
export const TidyDialog = onDemand(() => import("./tidy-dialog.tsx"));
const MergeDialog = onDemand(() => import("../branch/merge-dialog.tsx"));
const QueueRow = onDemand(() => import("../branch/queue-row.tsx"));

const LANDED_SHOWN_MS = 60 * 60_000;

type QueueProps = { chats: Chat[]; host?: string; look: Look; countUnmerged(change: number): void };

/** Shows one host's merge queue. A failure stays until it is dealt with, and a landing for an hour or until it is pushed. */
export function MergeQueue({ chats, host, look, countUnmerged }: QueueProps) {
  const queued = (useQuery("merge/queue", {}).value ?? []).flatMap((entry) => {
    const chat = chats.find(({ id }) => id === entry.chat);
    const isOver =
      chat && entry.state === "landed" && Date.now() - entry.at > LANDED_SHOWN_MS && !overviewOf(chat)?.hasUnpushedBase;
    return chat && !chat.archived && !isOver ? { entry, chat } : [];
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

type MergeProps = { chats: Chat[]; className?: string; isChosen?: boolean; onMerged?(): void };

/** Offers to merge the worktrees among these chats, one project at a time. Chats that are `isChosen` start out ticked. */
export function MergeButton({ chats, className = "", isChosen, onMerged }: MergeProps) {
  const [trigger, setTrigger] = useState<HTMLElement>();
  const [open, setOpen] = useState<string>();
  const hostOf = useHostLabel();
  const projects = new Map<string, [Chat, ...Chat[]]>();
  for (const chat of chats) {
    const overview = overviewOf(chat);
    const others = projects.get(projectKey(chat));
    const isListed = others?.some((other) => overviewOf(other)?.root === overview?.root);
    if (overview?.work !== "unmerged" || isListed || !mayMerge(chat)) continue;
    projects.set(projectKey(chat), others ? [...others, chat] : [chat]);
  }
  if (!projects.size) return null;
  const candidates = projects.get(open ?? "");
  const choices = [...projects].map(([key, group]) => ({
    name: `${[hostOf(group[0].id), folderName(projectFolder(group[0]))].filter(Boolean).join(" · ")} (${group.length})`,
    run: () => setOpen(key),
  }));
  return (
    <>
      <Button
        look="quiet"
        onPointerEnter={MergeDialog.preload}
        onClick={(event) => (choices.length > 1 ? setTrigger(event.currentTarget) : choices[0]?.run())}
        className={`text-accent! ${className}`}
      >
        <GitMerge className="size-3.5" />
        Merge…
      </Button>
      {trigger && (
        <ActionMenu label="Project" groups={[choices]} trigger={trigger} onClose={() => setTrigger(undefined)} />
      )}
      {candidates && (
        <HostContext value={ownerOf(candidates[0].id)?.link}>
          <MergeDialog
            chats={candidates}
            isChosen={isChosen}
            onMerged={projects.size === 1 ? onMerged : undefined}
            onClose={() => setOpen(undefined)}
          />
        </HostContext>
      )}
    </>
  );
}

/** The dialog is not drawn from here, since this button leaves with the chats that it cleans up. */
export function TidyButton({ chats, onTidy }: { chats: Chat[]; onTidy(chats: Chat[]): void }) {
  const own = chats.filter((chat) => chat.worktree && mayMerge(chat));
  if (!own.length) return null;
  return (
    <Button look="quiet" className="-mr-1 mb-0.5 text-accent! pointer-coarse:-mb-1" onClick={() => onTidy(own)}>
      Clean up all…
    </Button>
  );
}

function mayMerge(chat: Chat): boolean {
  return may(ownerOf(chat.id)?.host?.device?.role ?? "watch", "person");
}
