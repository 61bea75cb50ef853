import { activityOf } from "../../core/chat/activity.ts";
import { headOf } from "../../core/list-head.ts";
import type { ChatEvent, ListEvent } from "../../protocol/chat.ts";
import { projectFolder } from "../../protocol/project.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { writeAll } from "../../protocol/stream.ts";
import { contains } from "../../workspace/containment.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import { requireJobOutput } from "../jobs/job-output.ts";
import type { Caller } from "../rpc/caller.ts";
import type { Handlers, Services } from "../rpc/handler.ts";
import { refreshBranchLabels } from "../workspaces/branch-labels.ts";

export function timelineMethods(services: Services) {
  const { chats, journal, transcripts } = services;
  /** The page is read through the chat, which adds the text that is still streaming. */
  function pageAfter(chat: LiveChat, after: number) {
    const { last, hasNewer } = journal.timeline.reachAfter(chat.state.id, after);
    return { items: chat.page(last + 1).items.filter(({ position }) => position > after), hasNewer };
  }

  return {
    "chat/list": async ({ all, status, cwd }) => {
      const folder = cwd && (await services.folders.resolve(cwd));
      refreshBranchLabels(services);
      return chats
        .list()
        .filter((chat) => (all || !chat.archived) && (!status || status.includes(chat.status)))
        .filter(
          (chat) =>
            !folder ||
            [chat.cwd, chat.worktree?.source, projectFolder(chat)].some((place) => place && contains(folder, place)),
        );
    },
    "list/subscribe": ({ headOnly }, caller) => {
      const shorten = (event: ListEvent): ListEvent => {
        if (event.type !== "reset" || !headOnly) return event;
        const head = headOf(event.chats);
        return { ...event, chats: head, isPartial: head !== event.chats };
      };
      caller.subscribe("list", () => chats.subscribe((event) => caller.notify("list/event", shorten(event))));
      return null;
    },
    "chat/get": ({ chat }) => {
      refreshBranchLabels(services, [chat.public]);
      return chat.public;
    },
    "chat/page": ({ chat, before }) => chat.page(before),
    "chat/subscribe": ({ chat, ...params }, caller) => {
      const { id } = chat.state;
      refreshBranchLabels(services, [chat.public]);
      const waiter = caller.ownChatId;
      caller.subscribe(id, () => {
        const unsubscribe = chat.subscribe(params.after, (event) => caller.notify("chat/event", { chat: id, event }));
        // This is `reins wait` or `reins follow` in an agent's shell.
        const takeBack = waiter ? services.chats.slots.lend(waiter, id) : undefined;
        return () => {
          unsubscribe();
          takeBack?.();
        };
      });
      return { id };
    },
    "chat/older": ({ chat, before }, caller) => {
      return tell(caller, chat, { type: "older", before, ...chat.page(before) });
    },
    "chat/newer": ({ chat, after }, caller) => {
      return tell(caller, chat, { type: "newer", after, ...pageAfter(chat, after) });
    },
    "chat/window": ({ chat, around }, caller) => {
      const { items, hasOlder } = chat.page(around);
      const rest = around === undefined ? { items: [], hasNewer: false } : pageAfter(chat, around - 1);
      return tell(caller, chat, {
        type: "window",
        hasOlder,
        hasNewer: rest.hasNewer,
        items: [...items, ...rest.items],
      });
    },
    "chat/unsubscribe": ({ chat }, caller) => {
      caller.unsubscribe(chat.state.id);
      return null;
    },
    "chat/abandoned": ({ chat, item, before }) => journal.timeline.page(chat.state.id, before, item),
    "chat/ledger": async ({ chat, ...params }) => {
      // An agent that ended while no host ran has left its last calls in its transcript alone.
      if (chat.state.failure?.cause === "interrupted" && !activityOf(chat.state)) {
        await transcripts.refresh(chat).catch(() => {});
      }
      return journal.ledger.page(chat.state.id, params.before);
    },
    "item/search": ({ text, limit }) => journal.search.find(text, limit),
    "item/read": ({ chat, item, stream }, caller) => {
      if (!journal.timeline.has(chat.state.id, item)) throw new Refusal("not-found", `The chat has no item "${item}".`);
      if (journal.timeline.isJob(chat.state.id, item)) requireJobOutput(caller.actor);
      void writeAll(stream, slicesOf(journal, chat.state.id, item));
      return null;
    },
  } satisfies Partial<Handlers>;
}

/** Reads each slice only when the stream has taken the last. */
function* slicesOf({ timeline }: Services["journal"], chat: string, item: string): Iterable<Uint8Array> {
  for (let number: number | null = 0; number !== null; ) {
    const part = timeline.slice(chat, item, number);
    if (!part) throw new Refusal("conflict", "The item changed while it was being read.");
    yield Buffer.from(part.slice);
    number = part.next;
  }
}

function tell(caller: Caller, chat: LiveChat, event: ChatEvent): null {
  caller.notify("chat/event", { chat: chat.state.id, event });
  return null;
}
