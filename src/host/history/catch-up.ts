import { setImmediate as letOthersRun } from "node:timers/promises";
import type { AgentSessions } from "../../agents/agent.ts";
import type { ChatState } from "../../core/chat/state.ts";
import type { Timeline } from "../../journal/timeline.ts";
import type { DatedItem, Item } from "../../protocol/item.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import { readSession } from "../chats/replays.ts";
import { Sequence } from "../sequence.ts";

export type Progress = (done: number, total: number) => void;

/** How long one commit of old items may keep the host from other work. */
const SLICE_MS = 10;

/** One catch-up at a time, or the second would take what the first has added for turns that were gone back over. */
const underWay = new WeakMap<LiveChat, Sequence>();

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
export function catchUp(chat: LiveChat, sessions: AgentSessions, timeline: Timeline, progress?: Progress) {
  const sequence = underWay.get(chat) ?? new Sequence();
  underWay.set(chat, sequence);
  return sequence.run(() => addMissing(chat, sessions, timeline, progress));
}

async function addMissing(chat: LiveChat, sessions: AgentSessions, timeline: Timeline, progress?: Progress) {
  const { id, agentSessionId, transcriptCursor } = chat.state;
  if (!agentSessionId) return;
  const found = new Map<string, DatedItem>();
  let cursor = "";
  let lastKnown: string | undefined;
  const session = { id: agentSessionId, cursor: transcriptCursor };
  for await (const batch of readSession(chat.state, session, sessions, timeline)) {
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

function turnSentAfter({ position }: Item, { id, turn }: ChatState, timeline: Timeline) {
  return timeline.turnsFrom(id, position + 1).find((each) => {
    return each.id !== turn?.id && !timeline.userItem(id, each.id).unsent;
  });
}

/** A host can die once it has stored what it found, and before it has moved the prompt behind that. */
function followsUnsentPrompt({ position }: Item, { id, turn }: ChatState, timeline: Timeline): boolean {
  const prompt = turn?.phase === "unsent" ? timeline.get(id, turn.id) : undefined;
  return prompt !== undefined && prompt.position < position;
}

/** The ids of the prompts that the agent's transcript has gained since it was last compared with the timeline. */
export async function promptsSinceCatchUp(state: ChatState, sessions: AgentSessions): Promise<Set<string>> {
  const { cwd, agentSessionId: id, transcriptCursor } = state;
  const prompts = new Set<string>();
  // Such an agent takes no prompt into a running turn.
  if (!id || sessions.replayed) return prompts;
  for await (const { items } of sessions.read({ id, cwd }, transcriptCursor)) {
    for (const item of items) if (item.kind === "user") prompts.add(item.id);
  }
  return prompts;
}
