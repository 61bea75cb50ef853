import type { Environment } from "../agent.ts";
import { findTranscript } from "./sessions/files.ts";
import { givenTitle } from "./sessions/listing.ts";

/** The agent asks a model for the title beside the turn, so it may come a little before or after any message. */
const PAUSES_MS = [500, 500, 1_500, 4_000, 10_000];

/** Reports the title that Claude Code gives a session by itself. It writes that to the transcript, and sends no message. */
export class TitleWatch {
  readonly #env: Environment;
  readonly #cwd: string;
  readonly #report: (title: string) => void;
  #timer: NodeJS.Timeout | undefined;
  #isOver = false;

  constructor(env: Environment, cwd: string, report: (title: string) => void) {
    this.#env = env;
    this.#cwd = cwd;
    this.#report = report;
  }

  look(id: string, attempt = 0): void {
    clearTimeout(this.#timer);
    if (this.#isOver || attempt >= PAUSES_MS.length) return;
    this.#timer = setTimeout(async () => {
      // The chat keeps its first prompt as its title if the transcript can't be read.
      const title = await this.#read(id).catch(() => "");
      if (!title || this.#isOver) return this.look(id, attempt + 1);
      this.stop();
      this.#report(title);
    }, PAUSES_MS[attempt]);
  }

  stop(): void {
    this.#isOver = true;
    clearTimeout(this.#timer);
  }

  async #read(id: string): Promise<string> {
    const transcript = await findTranscript(this.#env, { id, cwd: this.#cwd });
    return transcript ? givenTitle(transcript.file, transcript.size) : "";
  }
}
