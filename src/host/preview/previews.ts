import { randomUUID } from "node:crypto";
import pLimit from "p-limit";
import type { Environment } from "../../agents/agent.ts";
import type { PickedElement } from "../../protocol/preview.ts";
import type { PreviewView } from "../../protocol/preview-methods.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { storeImage } from "../attachments/embedded-images.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import type { Caller } from "../rpc/caller.ts";
import type { HandlerParams } from "../rpc/handler.ts";
import { Preview } from "./preview.ts";

/** Each browser takes a few hundred megabytes. */
const MOST = 4;

const ownerOf = (chat: LiveChat, { actor }: Caller) => `${chat.state.id} ${actor.deviceId ?? actor.kind}`;

/** Holds the host's browsers: one for each device and chat. */
export class Previews {
  readonly #env: Environment;
  readonly #attachmentsFolder: string;
  readonly #running = new Map<string, Preview>();
  readonly #inOrder = pLimit(1);

  constructor(env: Environment, attachmentsFolder: string) {
    this.#env = env;
    this.#attachmentsFolder = attachmentsFolder;
  }

  open({ chat, stream, view }: HandlerParams<"preview/open">, caller: Caller): Promise<null> {
    const owner = ownerOf(chat, caller);
    return this.#inOrder(async () => {
      (this.#find(owner) ?? (await this.#start(owner, view))).watch(stream, view);
      return null;
    });
  }

  async pick({ chat, x, y }: HandlerParams<"preview/pick">, caller: Caller): Promise<PickedElement> {
    const picked = await this.#require(ownerOf(chat, caller)).pick(x, y);
    const picture = storeImage(this.#attachmentsFolder, randomUUID(), "preview", picked.picture);
    if (!picture) throw new Refusal("unavailable", "The host's browser took no picture of the page. Try again.");
    return { ...picked, picture };
  }

  problems({ chat }: HandlerParams<"preview/problems">, caller: Caller): { prompt: string } {
    return { prompt: this.#require(ownerOf(chat, caller)).problemsPrompt() };
  }

  /** Ends the browsers of one device, or else all. */
  async close(device?: string): Promise<void> {
    await this.#inOrder(() => {
      const meant = [...this.#running].filter(([owner]) => !device || owner.endsWith(` ${device}`));
      return Promise.all(meant.map(([, preview]) => preview.close()));
    });
  }

  #require(owner: string): Preview {
    const preview = this.#find(owner);
    if (!preview) throw new Refusal("not-found", "The preview has ended. Open it again.");
    return preview;
  }

  #find(owner: string): Preview | undefined {
    const preview = this.#running.get(owner);
    return preview?.isClosing ? undefined : preview;
  }

  async #start(owner: string, view: PreviewView): Promise<Preview> {
    if (this.#running.size >= MOST) {
      const spare = [...this.#running.values()].find((preview) => !preview.isWatched);
      if (!spare) throw new Refusal("limit", `The host shows ${MOST} previews already. Close one of them first.`);
      await spare.close();
    }
    const preview = await Preview.start(this.#env, view);
    this.#running.set(owner, preview);
    void preview.ended.then(() => this.#running.get(owner) === preview && this.#running.delete(owner));
    return preview;
  }
}
