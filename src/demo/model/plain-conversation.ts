import type { Message } from "./claude-code.ts";
import type { Conversation } from "./script.ts";

const AGENT_WRITTEN = /^(?:<[a-z_ -]+>|# AGENTS\.md|System: )/;
const RESTARTED = /^<reins-note>You were restarted/;
const CUT_OFF = /aborted|interrupted|lost due to|cancel/i;

/** Reads the conversation of an agent that keeps its own words apart from the person's. */
export function plainConversation(messages: Message[], planFile?: string): Conversation {
  const conversation: Conversation = { prompts: [], planFile, rounds: [] };
  for (const { role, texts, results } of messages) {
    if (role !== "user") continue;
    if (results.length > 0) conversation.rounds.push({ results, planFile });
    for (const text of texts.map((each) => each.trim())) {
      const wasCutOff = conversation.rounds.at(-1)?.results.some((result) => CUT_OFF.test(result.text));
      // The script repeats the call, as a real model would when it is told to.
      if (RESTARTED.test(text) && wasCutOff) conversation.rounds.pop();
      if (!text || AGENT_WRITTEN.test(text)) continue;
      conversation.prompts.push(text);
      conversation.rounds = [];
    }
  }
  return conversation;
}
