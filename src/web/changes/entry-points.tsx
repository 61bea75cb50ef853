import { FileDiff } from "lucide-react";
import { type ReactNode, use, useEffect, useMemo, useRef } from "react";
import { undoneLabel } from "../../protocol/changes.ts";
import type { Chat } from "../../protocol/chat.ts";
import { useStore } from "../connection/context.ts";
import { useIsOnHost } from "../connection/own-machine.ts";
import { useMay } from "../connection/role.ts";
import { useQuery } from "../connection/use-query.ts";
import { closePanel, openedPanel, openPanel } from "../side-panel/open-panel.ts";
import { TABS } from "../side-panel/tabs.ts";
import type { FileReference } from "../text/file-reference.ts";
import { FileOpener, PreviewOpener } from "../text/link.tsx";
import { Button } from "../ui/button.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import { Changes } from "./changed-turns.ts";
import { openReview } from "./open-review.ts";

const SidePanel = onDemand(() => import("../side-panel/side-panel.tsx"));
const openPreview = (url: string) => openPanel("preview", { url });

/** Knows which turns changed files, and places the side panel. `lastNotice` changes with an undo, wherever that was asked for. */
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
  const opened = useStore(openedPanel);
  useEffect(() => closePanel, []);
  const mayViewFiles = useMay("answer");
  const isOnHost = useIsOnHost();
  const needsPreview = useMay("person") && !isOnHost;
  const opener = useMemo(
    () => ({ cwd: chat.cwd, open: (file: FileReference) => openPanel("files", file) }),
    [chat.cwd],
  );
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
          <FileOpener value={mayViewFiles ? opener : undefined}>
            <PreviewOpener value={needsPreview ? openPreview : undefined}>{children}</PreviewOpener>
          </FileOpener>
        </div>
        {opened && <SidePanel chat={chat} {...opened} />}
      </div>
    </Changes>
  );
}

export function ChangesButton() {
  const turns = use(Changes);
  const tab = useStore(openedPanel)?.tab;
  const isOpen = tab === "changes";
  return (
    <Button
      look="quiet"
      aria-label="Changes"
      className="max-md:-mr-2"
      onPointerEnter={() => {
        SidePanel.preload();
        TABS.changes.View.preload();
      }}
      aria-expanded={isOpen}
      onClick={() => (isOpen ? closePanel() : openReview())}
    >
      <FileDiff className={`size-4 ${turns.length ? "text-accent" : ""}`} />
      <span className={tab ? "hidden" : "max-md:hidden"}>Changes</span>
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
