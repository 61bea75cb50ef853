import { type ItemBody, onlyUpdatesTodos } from "../../protocol/item.ts";
import { gistOf } from "../gist.ts";
import { turnOf } from "./owner.ts";
import type { Transition } from "./transition.ts";
import { titleFrom } from "./turns.ts";

/** Returns the gist of a whole reply. A subagent's words are not replies. */
function summaryOf(item: ItemBody): string | undefined {
  return item.kind === "assistant" && !item.streaming && !item.parent && item.text ? gistOf(item.text) : undefined;
}

/** Keeps what a list says of the chat: its last reply, and the last thing that the running turn did. */
export function followProgress({ state, items }: Transition): void {
  for (const item of items) {
    const summary = summaryOf(item);
    // A reply belongs to its prompt, so a question does not outlast its answer.
    if (item.kind === "user" && !item.steered && !item.parent) Object.assign(state, { summary: "", step: undefined });
    else if (summary !== undefined) Object.assign(state, { summary, step: undefined });
    else if (item.kind === "tool" && item.status === "running" && !item.parent && !onlyUpdatesTodos(item))
      state.step = titleFrom(item.text);
  }
  if (state.step && !turnOf(state)) state.step = undefined;
}
