import { setImmediate as letOthersRun } from "node:timers/promises";
import pLimit, { type LimitFunction } from "p-limit";
import type { TranscriptBatch } from "../../agents/agent.ts";
import { turnOf } from "../../core/chat/owner.ts";
import type { ChatState } from "../../core/chat/state.ts";
import type { Timeline } from "../../journal/timeline.ts";
import type { DatedItem, Item } from "../../protocol/item.ts";
import type { LiveChat } from "../chats/live-chat.ts";

type Read = (state: ChatState) => AsyncIterable<TranscriptBatch>;

export type Progress = (done: number, total: number) => void;

/** How long one commit of old items may keep the host from other work. */
const SLICE_MS = 10;

/** One catch-up at a time, or the second would take what the first has added for turns that were gone back over. */
const underWay = new WeakMap<LiveChat, LimitFunction>();

/** Hands items to `store` in small groups, and lets the host work in between. */
export async function storeInBatches(items: Iterable<DatedItem>, store: (items: DatedItem[]) => void): Promise<void> {
  let group: DatedItem[] = [];
  let size = 8;
  for (const item of items) {
    if (group.push(item) < size) continue;
    const started = performance.now();
    store(group);
    size = performance.now() - started > SLICE_MS ? Math.ceil(size / 2) : Math.min(size * 2, 100);
    group = [];
    await letOthersRun();
  }
  if (group.length) store(group);
}

/**
 * Adds the turns that happened outside Reins: all that follows the last item that the timeline knows.
 * If the timeline has other turns after that item, the session was rewound there, and they are abandoned.
 */
export function catchUp(chat: LiveChat, read: Read, timeline: Timeline, progress?: Progress) {
  const queue = underWay.get(chat) ?? pLimit(1);
  underWay.set(chat, queue);
  return queue(() => addMissing(chat, read, timeline, progress));
}

async function addMissing(chat: LiveChat, read: Read, timeline: Timeline, progress?: Progress) {
  const { id, agentSessionId } = chat.state;
  if (!agentSessionId) return;
  const found = new Map<string, DatedItem>();
  let cursor = "";
  let lastKnown: string | undefined;

  for await (const batch of read(chat.state)) {
    for (const item of batch.items) {
      if (timeline.has(id, item.id)) {
        found.clear();
        lastKnown = item.id;
      } else found.set(item.id, item);
    }
    cursor = batch.cursor;
    progress?.(batch.done, batch.total);
  }
  // A rewind may have replaced the session meanwhile.
  if (chat.state.agentSessionId !== agentSessionId) return;
  const known = lastKnown ? timeline.get(id, lastKnown) : undefined;
  const dropped = found.size && known ? turnSentAfter(known, chat.state, timeline) : undefined;
  if (dropped) void chat.dispatch({ type: "rewoundElsewhere", from: dropped.id });
  const foundItems = found.size > 0 || (known !== undefined && followsUnsentPrompt(known, chat.state, timeline));
  await storeInBatches(found.values(), (items) => chat.append(items));
  await chat.dispatch({ type: "caughtUp", cursor, foundItems });
}

function turnSentAfter({ position }: Item, state: ChatState, timeline: Timeline) {
  const { id } = state;
  return timeline.turnsFrom(id, position + 1).find((each) => {
    return each.id !== turnOf(state)?.id && !timeline.userItem(id, each.id).unsent;
  });
}

/** A host can die once it has stored what it found, and before it has moved the prompt behind that. */
function followsUnsentPrompt({ position }: Item, state: ChatState, timeline: Timeline): boolean {
  const turn = turnOf(state);
  const prompt = turn?.phase === "unsent" && !turn.again ? timeline.get(state.id, turn.id) : undefined;
  return prompt !== undefined && prompt.position < position;
}
