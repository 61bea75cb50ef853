import { createHash } from "node:crypto";
import { activityOf } from "../../core/chat/activity.ts";
import { refuseInTerminal } from "../../core/chat/terminal.ts";
import { type AttemptDiscard, attemptLabel, attemptsOf, type KeepPreview } from "../../protocol/race.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { discardAll, previewDiscard, requireNotMerging, STALE } from "../branches/discard.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import type { Services } from "../rpc/handler.ts";

export async function previewKeep(services: Services, kept: LiveChat): Promise<KeepPreview> {
  const { chats } = services;
  const { id, race, archived, worktree } = kept.state;
  if (!race) throw new Refusal("invalid", "This chat is not one of several attempts. `reins race` starts those.");
  const others = attemptsOf(chats.list(), race).filter(
    (other) => other.worktree && other.id !== id && other.worktree.path !== worktree?.path,
  );
  const alongside = others.map((other) => chats.get(other.id));
  const previews = await Promise.all(
    others.map(async (other): Promise<AttemptDiscard> => {
      const preview = await previewDiscard(services, chats.get(other.id), alongside);
      const stops = preview.chats.some((each) => activityOf(chats.get(each.id).state));
      return { ...preview, chat: other.id, label: attemptLabel(other), stops };
    }),
  );
  // One that was discarded before has nothing left to remove.
  const discards = previews.filter(({ isPresent, branch }, index) => isPresent || branch || !others[index]?.archived);
  if (archived && discards.length) {
    throw new Refusal(
      "conflict",
      "This attempt is archived. Bring it back with `reins archive --undo`, or keep another.",
    );
  }
  const digest = createHash("sha256")
    .update([id, ...discards.map((each) => each.digest)].join())
    .digest("base64url");
  return { kept: id, label: attemptLabel(kept.public), discards, digest };
}

export async function keep(services: Services, kept: LiveChat, expect: string): Promise<KeepPreview> {
  const { chats } = services;
  const preview = await previewKeep(services, kept);
  if (preview.digest !== expect) throw new Refusal("conflict", STALE);
  const losers = preview.discards.map(({ chat, digest }) => ({ chat: chats.get(chat), expect: digest }));
  await Promise.all(losers.map(({ chat }) => requireNotMerging(services, chat)));
  const affected = preview.discards.flatMap((each) => each.chats.map(({ id }) => chats.get(id)));
  for (const { state } of affected) refuseInTerminal(state, "Discard an attempt");
  await Promise.all(affected.map((chat) => chat.dispatch({ type: "halt" })));
  await discardAll(services, losers);
  return preview;
}
