import { randomUUID } from "node:crypto";
import { Refusal } from "../../protocol/refusal.ts";
import { storeImage } from "../attachments/embedded-images.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import type { Caller } from "../rpc/caller.ts";
import type { Handlers, Services } from "../rpc/handler.ts";
import type { Previews } from "./previews.ts";

const ownerOf = (chat: LiveChat, { actor }: Caller) => `${chat.state.id} ${actor.deviceId ?? actor.kind}`;

export function previewMethods({ paths }: Services, previews: Previews) {
  return {
    "preview/open": ({ chat, stream, view }, caller) =>
      previews.open(ownerOf(chat, caller), stream, view).then(() => null),
    "preview/pick": async ({ chat, x, y }, caller) => {
      const picked = await previews.require(ownerOf(chat, caller)).pick(x, y);
      const picture = storeImage(paths.attachments, randomUUID(), "preview", picked.picture);
      if (!picture) throw new Refusal("unavailable", "The host's browser took no picture of the page. Try again.");
      return { ...picked, picture };
    },
    "preview/problems": ({ chat }, caller) => ({ prompt: previews.require(ownerOf(chat, caller)).problemsPrompt() }),
  } satisfies Partial<Handlers>;
}
