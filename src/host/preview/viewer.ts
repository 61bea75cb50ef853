import type { PreviewState } from "../../protocol/preview.ts";
import { PREVIEW_INPUT, type PreviewInput } from "../../protocol/preview-input.ts";
import type { Stream } from "../../protocol/stream.ts";
import { FramePacer, type Grade } from "./frame-pacer.ts";

/** This is the device's end of a preview. It gets the newest frame and the newest state, and never a backlog of either. */
export class Viewer {
  readonly stream: Stream;
  readonly frames: FramePacer;
  #sentState = "";
  #state = "";
  #isSending = false;

  constructor(stream: Stream, capture: (grade: Grade) => void) {
    this.stream = stream;
    this.frames = new FramePacer({ capture, send: (frame) => void stream.write(frame) });
  }

  async tell(state: PreviewState): Promise<void> {
    this.#state = JSON.stringify(state);
    if (this.#isSending) return;
    this.#isSending = true;
    while (this.#sentState !== this.#state) {
      this.#sentState = this.#state;
      await this.stream.write(Buffer.from(this.#sentState));
    }
    this.#isSending = false;
  }

  /** Returns when the stream has closed. */
  async listen(onInput: (input: PreviewInput) => void): Promise<void> {
    for await (const chunk of this.stream) {
      const input = parse(chunk);
      if (!input) this.stream.close("The host got something that is not input for a preview.");
      else if (input.type === "shown") this.frames.shown();
      else onInput(input);
    }
    this.stream.close();
    this.frames.stop();
  }
}

function parse(chunk: Uint8Array): PreviewInput | undefined {
  try {
    return PREVIEW_INPUT.parse(JSON.parse(new TextDecoder().decode(chunk)));
  } catch {
    return undefined;
  }
}
