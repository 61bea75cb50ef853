import type { Session } from "./session.ts";

const EFFORT = "thought_level";

/** Keeps a session on the chat's effort. OpenCode picks one of its own whenever the model changes. */
export class Effort {
  readonly #session: Session;
  /** These values mean that no effort is chosen. The first that the model has is used. */
  readonly #defaults: (string | undefined)[];
  #chosen: string | null = null;

  constructor(session: Session, saved: Record<string, string> = {}) {
    const option = session.option(EFFORT);
    this.#session = session;
    // A reopened session keeps its last effort, so the agent's own value for "no choice" is preferred to that.
    this.#defaults = [saved[option?.id ?? EFFORT] ?? saved[EFFORT], "default", option?.value];
  }

  async choose(effort: string | null): Promise<void> {
    if (effort) await this.#session.set(EFFORT, effort);
    this.#chosen = effort;
    await this.restore();
  }

  /** An effort that the model lacks is skipped. */
  async restore(): Promise<void> {
    const offered = this.#session.option(EFFORT)?.choices.map(({ value }) => value) ?? [];
    const wanted = [this.#chosen, ...this.#defaults].find((effort) => effort && offered.includes(effort));
    if (wanted) await this.#session.setWhereOffered({ [EFFORT]: wanted });
  }
}
