import { Refusal } from "../../protocol/refusal.ts";
import type { Handlers, Services } from "../rpc/handler.ts";
import { confirmed } from "./agent-driver.ts";
import type { LiveChat } from "./live-chat.ts";

export function taskMethods({ journal }: Services) {
  function commandOf(chat: LiveChat, id: string) {
    const item = journal.timeline.get(chat.state.id, id);
    if (item?.kind !== "tool") throw new Refusal("not-found", "The chat has no such command.");
    const isRunning = item.status === "running" || chat.state.tasks.some(({ itemId }) => itemId === id);
    const run = isRunning && item.category !== "subagent" ? chat.driver.commands : undefined;
    return { run, inForeground: item.status === "running" && !item.background };
  }

  return {
    // The output is read when a client asks, so a command that nobody watches costs nothing.
    "task/output": async ({ chat, item }) => {
      const { run, inForeground } = commandOf(chat, item);
      const output = (run && (await confirmed(run.readOutput(item)))) ?? null;
      return { output, canBackground: inForeground && output !== null && run?.moveToBackground !== undefined };
    },

    "task/background": async ({ chat, item }) => {
      const { run, inForeground } = commandOf(chat, item);
      if (!run || !inForeground) throw new Refusal("conflict", "That command is not running in the foreground.");
      if (!run.moveToBackground) throw new Refusal("unavailable", "This agent can't move a command to the background.");
      if (await confirmed(run.moveToBackground(item))) return null;
      throw new Refusal("conflict", "A command can go to the background only once it has run for a few seconds.");
    },

    "task/stop": async ({ chat, task }) => {
      const refused = await chat.dispatch({ type: "stopTask", task });
      if (refused) throw new Refusal("unavailable", `The agent did not stop the task: ${refused}`);
      return chat.public;
    },
  } satisfies Partial<Handlers>;
}
