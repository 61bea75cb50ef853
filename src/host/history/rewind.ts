import { Refusal } from "../../protocol/refusal.ts";
import { reviewOf } from "../changes/review-of.ts";
import { optionalPrompt } from "../prompts/new-prompt.ts";
import type { Caller } from "../rpc/caller.ts";
import type { HandlerParams, Services } from "../rpc/handler.ts";
import { receiptFor } from "../rpc/receipts.ts";
import { cutAt, requireItem } from "./find-item.ts";

export async function rewindChat(
  services: Services,
  { chat, ...params }: HandlerParams<"chat/rewind">,
  caller: Caller,
): Promise<void> {
  const { journal, attachments, transcripts } = services;
  const { timeline } = journal;
  const { id } = chat.state;
  const wasDone = () => receiptFor(journal, chat, "rewind", params.key).earlier !== undefined;
  if (wasDone()) return;
  const from = requireItem(timeline, id, params.item).id;
  const findCut = () => {
    const cut = cutAt(timeline, id, requireItem(timeline, id, from).position);
    if (cut.leftOut[0] === from) return cut;
    throw new Refusal(
      "invalid",
      "That item is not a prompt that began a turn, so there is no going back to before it.",
    );
  };
  findCut();
  const original = params.prompt === undefined ? [] : timeline.userItem(id, from).attachments;
  const files = params.attachments ?? original?.map((file) => file.id);
  const resend = optionalPrompt({ prompt: params.prompt, attachments: files }, caller, attachments);
  const { expect, ...selection } = params.undo ?? {};
  const undo = params.undo && { turn: from, onward: true, ...selection };
  if (undo) caller.requireAccess("answer");
  // A rewind that will be refused must not stop the turn.
  if (undo && expect !== undefined) await (await reviewOf(chat, services)).requireUnchanged(undo, expect);
  if (wasDone()) return;

  const ended = chat.state.tasks.map(({ title }) => title);
  await chat.maintain("rewind", async () => {
    // Preparing may have added turns that happened elsewhere.
    const cut = findCut();
    const copy = await transcripts.copy(chat.state, cut);
    if (undo) await (await reviewOf(chat, services)).reverse(undo, expect, caller.actor);
    const folder = await transcripts.enteredFolder({ ...chat.state, agentSessionId: copy.sessionId });
    void chat.dispatch({ type: "agentMoved", folder });
    // The model is about to forget what it was told with these prompts.
    journal.changes.moveNotes(id, null, cut.leftOut);
    void chat.dispatch(
      { type: "rewind", from, resend, ended, ...copy },
      receiptFor(journal, chat, "rewind", params.key).receipt,
    );
  });
  // Without its row, a person's command could be neither seen nor stopped.
  await services.ownCommands.stop((command) => timeline.isAbandoned(command.chat, command.job.id));
}
