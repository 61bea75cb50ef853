import type { Prompt } from "../../agents/agent.ts";
import type { Journal } from "../../journal/journal.ts";
import type { Attachments } from "../attachments/attachments.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import { earlierConversation } from "../history/carry-over.ts";
import type { Transcripts } from "../history/transcripts.ts";

type Services = { journal: Journal; transcripts: Transcripts; attachments: Attachments };

/** Puts a chat's journaled prompts together as its agent gets them. */
export class OutgoingPrompts {
  readonly #chat: LiveChat;
  readonly #services: Services;

  constructor(chat: LiveChat, services: Services) {
    this.#chat = chat;
    this.#services = services;
  }

  plain(id: string): Prompt {
    const { journal, attachments } = this.#services;
    const { id: chat, queue } = this.#chat.state;
    const { attachments: attached, by } =
      queue.find((queued) => queued.id === id) ?? journal.timeline.userItem(chat, id);
    const files = attached?.map((attachment) => ({ ...attachment, path: attachments.pathOf(attachment) }));
    const note = journal.changes.notes(chat, id).join("\n") || undefined;
    const byPerson = by?.kind === "device" || by?.kind === "shell";
    return { id, text: journal.promptText(chat, id), byPerson, note, attachments: files };
  }

  /** Until the agent reports a session, each prompt brings the conversation that it is to take over. */
  withContext(id: string): Prompt {
    const { transcripts, journal } = this.#services;
    const chat = this.#chat.state.id;
    const carries = transcripts.needsContext(this.#chat.state);
    return { ...this.plain(id), context: carries ? earlierConversation(journal.timeline, chat, id) : undefined };
  }

  /** Gives it what Reins has to tell the model. */
  attachNotes(promptId: string): void {
    const { journal } = this.#services;
    const { id } = this.#chat.state;
    // A slash command may never reach the model.
    const areDue = journal.changes.notes(id, null).length && !journal.promptText(id, promptId).startsWith("/");
    if (areDue) journal.changes.moveNotes(id, promptId);
  }
}
