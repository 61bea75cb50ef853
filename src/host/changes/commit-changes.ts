import type { LiveChat } from "../chats/live-chat.ts";
import { appendNotice } from "../chats/notices.ts";
import type { Services } from "../rpc/handler.ts";
import { reviewOf } from "./review-of.ts";

export async function commitChanges(services: Services, chat: LiveChat, files: string[], message: string) {
  const { folders, histories } = services;
  const { cwd, agent } = chat.state;
  const chosen = (await reviewOf(chat, services)).namesOf(files);
  const [{ commit }, { Repository }] = await Promise.all([
    import("../../workspace/commit.ts"),
    import("../../workspace/repository.ts"),
  ]);
  const { trusted } = await folders.inspect(cwd, agent);
  const made = await commit(await Repository.find(cwd, histories.env), chosen, message, trusted);
  appendNotice(chat, {
    text: `Committed ${made.commit}${made.branch && ` on ${made.branch}`}: ${message.split("\n")[0]}`,
  });
  return made;
}
