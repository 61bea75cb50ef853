import { createStore } from "../../client/store.ts";
import type { Chat } from "../../protocol/chat.ts";
import type { ReviewTarget } from "../changes/open-review.ts";
import type { FileReference } from "../text/file-reference.ts";

/** Each tab can open on one of these, and must be able to open on none. */
export type TabTargets = {
  changes: ReviewTarget;
  /** With `editFrom`, the file opens in the editor, which returns to that tab. */
  files: FileReference & { editFrom?: "changes" | "files" };
  shell: undefined;
  servers: undefined;
  preview: { url: string };
};

export type TabId = keyof TabTargets;

/** A tab's component fills a column under the panel's header, and is mounted only while it is shown. */
export type TabProps<Id extends TabId> = { chat: Chat; target: TabTargets[Id] | undefined };

/** This is `undefined` while the panel is closed. */
export const openedPanel = createStore<{ tab: TabId; targets: Partial<TabTargets> } | undefined>(undefined);

/** Opens the side panel of the chat that is on screen. Without a target, an open panel's tab is where it was left. */
export function openPanel<Id extends TabId>(tab: Id, target?: TabTargets[Id]): void {
  openedPanel.set({ tab, targets: { ...openedPanel.get()?.targets, ...(target && { [tab]: target }) } });
}

export function closePanel(): void {
  openedPanel.set(undefined);
}
