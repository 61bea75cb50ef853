import type { Outbox } from "../../client/outbox.ts";
import { createStore } from "../../client/store.ts";
import { hosts } from "./hosts.ts";
import { keepTextOfDeleted } from "./kept-text.ts";
import { hostStorage } from "./known-hosts.ts";
import { readLastKnown } from "./last-known.ts";

/** The ids of chats with a message that was refused, or that waits for its host. */
export const unsentChats = createStore<string[]>([]);

/** Follows every host's outbox and chats, so that an unsent message is marked, and outlives its chat. */
export function watchUnsent(): void {
  const lastListed = new WeakMap<Outbox, string[]>();
  let isScheduled = false;

  // The update changes the outboxes that it listens to, so it never runs inside a listener.
  function schedule() {
    if (!isScheduled) queueMicrotask(update);
    isScheduled = true;
  }

  function update() {
    isScheduled = false;
    const unsent = hosts.get().flatMap(({ link: { key, client, outbox }, status }) => {
      if (!lastListed.has(outbox)) {
        outbox.entries.subscribe(schedule);
        lastListed.set(outbox, readLastKnown(hostStorage(key))?.chats.map(({ id }) => id) ?? []);
      }
      const ids =
        status === "refused" || client.isListPartial
          ? undefined
          : client
              .chats()
              .get()
              ?.map(({ id }) => id);
      if (ids) {
        const listed = new Set(ids);
        const refused = outbox.entries.get().filter(({ state }) => status === "online" && state === "refused");
        const known = [...(lastListed.get(outbox) ?? []), ...refused.map(({ chat }) => chat)];
        const deleted = known.filter((id) => !listed.has(id));
        lastListed.set(outbox, ids);
        if (deleted.length) keepTextOfDeleted(key, deleted, outbox);
      }
      return outbox.entries
        .get()
        .flatMap(({ chat, state }) => (state === "refused" || status !== "online" ? chat : []));
    });
    if (unsent.join() !== unsentChats.get().join()) unsentChats.set(unsent);
  }

  hosts.subscribe(schedule);
  window.addEventListener("storage", ({ key }) => {
    if (key?.includes(".outbox.")) for (const { link } of hosts.get()) link.outbox.refresh();
  });
  schedule();
}
