import type { Client } from "../../client/client.ts";
import { createStore } from "../../client/store.ts";
import { isFrame, type PreviewState } from "../../protocol/preview.ts";
import type { PreviewInput } from "../../protocol/preview-input.ts";
import type { PreviewView } from "../../protocol/preview-methods.ts";
import { messageOf } from "../../protocol/refusal.ts";
import type { Stream } from "../../protocol/stream.ts";

/** This is one connection to the host's browser. It draws the frames on a canvas, so none of the page's code comes here. */
export class PreviewLink {
  /** This is `undefined` until the browser has started. */
  readonly state = createStore<PreviewState | undefined>(undefined);
  readonly error = createStore<string | undefined>(undefined);
  #stream: Stream | undefined;
  #isClosed = false;

  async open(client: Client, chat: string, view: PreviewView, canvas: HTMLCanvasElement): Promise<void> {
    try {
      const { stream } = await client.open("preview/open", { chat, view });
      this.#stream = stream;
      if (this.#isClosed) return;
      for await (const chunk of stream) {
        if (isFrame(chunk)) await this.#draw(chunk, canvas);
        else this.state.set(JSON.parse(new TextDecoder().decode(chunk)));
      }
      this.error.set((await stream.closed)?.message ?? "The preview has ended.");
    } catch (error) {
      this.error.set(messageOf(error));
    } finally {
      this.close();
    }
  }

  readonly send = (input: PreviewInput): void => {
    void this.#stream?.write(new TextEncoder().encode(JSON.stringify(input)));
  };

  close(): void {
    this.#isClosed = true;
    this.#stream?.close();
  }

  async #draw(frame: Uint8Array, canvas: HTMLCanvasElement): Promise<void> {
    const bitmap = await createImageBitmap(new Blob([frame as Uint8Array<ArrayBuffer>], { type: "image/jpeg" }));
    if (canvas.width !== bitmap.width || canvas.height !== bitmap.height) {
      canvas.width = bitmap.width;
      canvas.height = bitmap.height;
    }
    canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
    bitmap.close();
    this.send({ type: "shown" });
  }
}
