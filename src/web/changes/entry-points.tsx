import { FileDiff } from "lucide-react";
import { createContext, type ReactNode, use, useEffect, useMemo, useRef } from "react";
import { type ChangedTurn, undoneLabel } from "../../protocol/changes.ts";
import type { Chat } from "../../protocol/chat.ts";
import { useStore } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { useQuery } from "../connection/use-query.ts";
import type { FileReference } from "../text/file-reference.ts";
import { FileOpener } from "../text/link.tsx";
import { Button } from "../ui/button.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import { closeReview, openReview, reviewTarget } from "./open-review.ts";

const ReviewPanel = onDemand(() => import("./review-panel.tsx"));

const Changes = createContext<ChangedTurn[]>([]);

/** Knows which turns changed files, and places the review panel. `lastNotice` changes with an undo, wherever that was asked for. */
export function ChangesProvider({
  chat,
  lastNotice,
  children,
}: {
  chat: Chat;
  lastNotice?: string;
  children: ReactNode;
}) {
  const { value: turns, refresh } = useQuery("changes/turns", { chat: chat.id });
  const opened = useStore(reviewTarget);
  useEffect(() => closeReview, []);
  const mayViewFiles = useMay("answer");
  const opener = useMemo(() => ({ cwd: chat.cwd, open: (file: FileReference) => openReview({ file }) }), [chat.cwd]);
  const version = `${chat.updatedAt} ${lastNotice}`;
  const asked = useRef(version);
  useEffect(() => {
    if (asked.current !== version) refresh();
    asked.current = version;
  });
  const shared = useMemo(() => turns ?? [], [turns]);
  return (
    <Changes value={shared}>
      <div className="flex min-h-0 flex-1">
        <div className="flex min-w-0 flex-1 flex-col">
          <FileOpener value={mayViewFiles ? opener : undefined}>{children}</FileOpener>
        </div>
        {opened && <ReviewPanel chat={chat} turns={shared} target={opened} />}
      </div>
    </Changes>
  );
}

export function useChangedTurns(): ChangedTurn[] {
  return use(Changes);
}

export function ChangesButton() {
  const turns = use(Changes);
  const isOpen = !!useStore(reviewTarget);
  return (
    <Button
      look="quiet"
      aria-label="Changes"
      className="max-md:-mr-2"
      onPointerEnter={ReviewPanel.preload}
      aria-expanded={isOpen}
      onClick={() => (isOpen ? closeReview() : openReview())}
    >
      <FileDiff className={`size-4 ${turns.length ? "text-accent" : ""}`} />
      <span className={isOpen ? "hidden" : "max-md:hidden"}>Changes</span>
    </Button>
  );
}

/** This stands under the prompt of a turn that changed files. */
export function TurnChanges({ prompt }: { prompt: string }) {
  const turn = use(Changes).find((each) => each.turn === prompt);
  if (!turn) return null;
  return (
    <button
      type="button"
      onClick={() => openReview({ turn: prompt })}
      className="flex h-7 items-center gap-1.5 rounded-lg px-2 text-xs text-accent transition hover:bg-wash pointer-coarse:h-9"
    >
      <FileDiff className="size-3" />
      {turn.undone ? `Changes ${undoneLabel(turn)}` : "Changed files"}
    </button>
  );
}
