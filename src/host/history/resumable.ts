import { TranscriptGone } from "../../agents/agent.ts";
import type { Timeline } from "../../journal/timeline.ts";
import type { Failure } from "../../protocol/chat.ts";
import type { ItemBody } from "../../protocol/item.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import type { Transcripts } from "./transcripts.ts";

export const TRANSCRIPT_BEHIND: Failure = {
  cause: "interrupted",
  message:
    "The turn was interrupted before the agent had saved its last steps, so going on could repeat them. " +
    "Your answer was not applied.",
};

/**
 * Says whether the agent's transcript has the last turn, with every call that the timeline shows as run.
 * An agent saves its transcript a moment late, and a model that is not shown a call's result makes the call again.
 */
export async function isResumable(live: LiveChat, transcripts: Transcripts, timeline: Timeline): Promise<boolean> {
  const chat = live.state;
  if (!chat.agentSessionId) return false;
  const turn = lastTurn(chat.id, timeline);
  const ids = new Set(turn.map(({ id }) => id));
  const unsaved = new Set(turn.filter(hasRun).map(({ id }) => id));
  let isKnown = false;
  try {
    for await (const { items } of transcripts.read(chat, null)) {
      for (const item of items) {
        isKnown ||= ids.has(item.id);
        if (item.kind === "tool" && item.status !== "interrupted") unsaved.delete(item.id);
      }
    }
  } catch (error) {
    if (!(error instanceof TranscriptGone)) throw error;
    // The chat then begins a new turn in the place of this one.
    void live.dispatch({ type: "transcriptGone", session: chat.agentSessionId });
  }
  return isKnown && !unsaved.size;
}

function hasRun(item: ItemBody): boolean {
  return item.kind === "tool" && !item.parent && (item.status === "done" || item.status === "failed");
}

function lastTurn(chat: string, timeline: Timeline): ItemBody[] {
  const start = timeline.lastTurn(chat)?.position ?? 0;
  const turn: ItemBody[] = [];
  for (const item of timeline.backwards(chat)) {
    if (item.position < start) break;
    turn.push(item);
  }
  return turn;
}
