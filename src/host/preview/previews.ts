import pLimit from "p-limit";
import type { Environment } from "../../agents/agent.ts";
import type { PreviewView } from "../../protocol/preview-methods.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { Stream } from "../../protocol/stream.ts";
import type { Preview } from "./preview.ts";

/** Each browser takes a few hundred megabytes. */
const MOST = 4;

/** Holds the host's browsers by their owner. The code that runs one is loaded on first use. */
export class Previews {
  readonly #env: Environment;
  readonly #running = new Map<string, Preview>();
  readonly #inOrder = pLimit(1);

  constructor(env: Environment) {
    this.#env = env;
  }

  open(owner: string, stream: Stream, view: PreviewView): Promise<void> {
    return this.#inOrder(async () => (this.#find(owner) ?? (await this.#start(owner, view))).watch(stream, view));
  }

  require(owner: string): Preview {
    const preview = this.#find(owner);
    if (!preview) throw new Refusal("not-found", "The preview has ended. Open it again.");
    return preview;
  }

  async close(): Promise<void> {
    await this.#inOrder(() => Promise.all([...this.#running.values()].map((preview) => preview.close())));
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
    const { Preview } = await import("./preview.ts");
    const preview = await Preview.start(this.#env, view);
    this.#running.set(owner, preview);
    void preview.ended.then(() => this.#running.get(owner) === preview && this.#running.delete(owner));
    return preview;
  }
}
