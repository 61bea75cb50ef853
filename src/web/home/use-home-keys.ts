import { useEffect } from "react";
import type { Chat } from "../../protocol/chat.ts";
import { takesSingleKeys } from "../shell/use-shortcuts.ts";
import type { RowActions } from "./use-row-actions.ts";

type Options = { chats: Chat[]; selected?: Chat[]; actions: RowActions; toggle(id: string): void; clear(): void };

const allRows = () => [...document.querySelectorAll<HTMLElement>("main a[data-row]")];

/** On Home the keys move the focus through the rows, and act on the selection or else on the focused row. */
export function useHomeKeys({ chats, selected, actions, toggle, clear }: Options): void {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const { key, target } = event;
      const field = document.querySelector<HTMLElement>("main input[type=search]");
      const rows = allRows();
      const index = rows.indexOf(target as HTMLElement);
      const focused = chats.filter(({ id }) => id === rows[index]?.dataset.row);
      const move = (by: number) => rows[Math.max(0, Math.min(rows.length - 1, index + by))]?.focus();
      const act = (run: (chats: Chat[]) => unknown) => () => {
        if (!selected?.length && !focused.length) return;
        // The row is about to leave its place, and would take the focus with it.
        if (!selected?.length) (rows[index + 1] ?? rows[index - 1])?.focus();
        run(selected?.length ? selected : focused);
      };
      const arrows = { ArrowDown: () => move(1), ArrowUp: () => move(-1) };
      const letters = {
        j: () => move(1),
        k: () => move(-1),
        x: () => focused[0] && toggle(focused[0].id),
        e: act(actions.archive),
        p: act(actions.pin),
        U: act(actions.markUnread),
        "/": () => field?.focus(),
        Escape: clear,
      };
      const keys: Partial<Record<string, () => unknown>> = {
        ...((index >= 0 || target === field) && !event.isComposing && arrows),
        ...(takesSingleKeys(event) && letters),
      };
      const run = keys[key];
      if (!run) return;
      event.preventDefault();
      run();
    }
    // The document hears a key before the window, where J and K would open a chat.
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  });
}
