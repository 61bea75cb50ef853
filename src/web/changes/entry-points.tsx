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

const ChangesSheet = onDemand(() => import("./changes-sheet.tsx"));

const Changes = createContext<{ turns: ChangedTurn[]; open(turn?: string): void } | undefined>(undefined);

/** Knows which turns changed files, and opens them. `lastNotice` changes with an undo, wherever that was asked for. */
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
  const shared = useMemo(() => ({ turns: turns ?? [], open: (turn?: string) => openReview({ turn }) }), [turns]);
  return (
    <Changes value={shared}>
      <FileOpener value={mayViewFiles ? opener : undefined}>{children}</FileOpener>
      {opened && (
        <ChangesSheet
          chat={chat}
          turns={shared.turns}
          first={opened.turn}
          file={opened.file}
          onClose={() => closeReview()}
        />
      )}
    </Changes>
  );
}

export function useChangedTurns(): ChangedTurn[] {
  return use(Changes)?.turns ?? [];
}

export function ChangesButton() {
  const changes = use(Changes);
  return (
    <Button
      look="quiet"
      aria-label="Changes"
      className="max-md:-mr-2"
      onPointerEnter={ChangesSheet.preload}
      onClick={() => changes?.open()}
    >
      <FileDiff className={`size-4 ${changes?.turns.length ? "text-accent" : ""}`} />
      <span className="max-md:hidden">Changes</span>
    </Button>
  );
}

/** Under the prompt of a turn that changed files. */
export function TurnChanges({ prompt }: { prompt: string }) {
  const changes = use(Changes);
  const turn = changes?.turns.find((each) => each.turn === prompt);
  if (!turn) return null;
  return (
    <button
      type="button"
      onClick={() => changes?.open(prompt)}
      className="flex h-7 items-center gap-1.5 rounded-lg px-2 text-xs text-accent transition hover:bg-wash pointer-coarse:h-9"
    >
      <FileDiff className="size-3" />
      {turn.undone ? `Changes ${undoneLabel(turn)}` : "Changed files"}
    </button>
  );
}
