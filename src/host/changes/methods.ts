import { launchPlace } from "../../core/chat/launch-spec.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import type { Handlers, Services } from "../rpc/handler.ts";
import { sendPicture } from "../rpc/send-picture.ts";
import { reviewMethods } from "./review-methods.ts";
import { reviewAsListed, reviewOf } from "./review-of.ts";

const commits = () => import("./commits.ts");

/** These methods show, undo and commit what a chat's turns changed. */
export function changesMethods(services: Services) {
  const { journal, histories } = services;
  const review = (chat: LiveChat) => reviewOf(chat, services);

  return {
    ...reviewMethods(services),
    "changes/turns": async ({ chat }) => {
      const { id, cwd } = chat.state;
      await Promise.all(
        [cwd, launchPlace(chat.state).cwd, ...journal.changes.enteredFolders(id)].map((folder) =>
          histories.of(folder).settled(),
        ),
      );
      return journal.changes
        .turnsAnywhere(id)
        .flatMap(({ open: _open, incomplete: _incomplete, ...turn }) => (turn.files ? [turn] : []));
    },
    "changes/list": async ({ chat, turn }) => (await review(chat)).list(turn),
    "changes/patch": async ({ chat, turn, path, from }) =>
      (await reviewAsListed(chat, services)).patch(turn, path, from),
    "changes/diff": async ({ chat, turn, patches, stream }) => (await review(chat)).diff(turn, patches, stream),
    "changes/text": async ({ chat, turn, path }) => (await reviewAsListed(chat, services)).text(turn, path),
    "changes/picture": async ({ chat, turn, path, side, offset, stream }) =>
      sendPicture(stream, offset, await (await review(chat)).picture(turn, path, side)),
    "changes/preview": async ({ chat, ...choice }) => (await review(chat)).preview(choice),
    "changes/undo": async ({ chat, expect, ...choice }, caller) =>
      (await review(chat)).reverse(choice, expect, caller.actor),
    "changes/previewCommit": async ({ chat, turn }) => (await commits()).previewCommit(chat, turn, services),
    "changes/commit": async ({ chat, ...request }) => (await commits()).commitChanges(chat, request, services),
  } satisfies Partial<Handlers>;
}
