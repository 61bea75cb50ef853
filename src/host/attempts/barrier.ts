/** Lets several tasks go on only once all have come as far, and none if one fails. It can be passed many times. */
export class Barrier {
  #expected: number;
  #waiting: { resolve(): void; reject(error: unknown): void }[] = [];
  #failure: { error: unknown } | undefined;

  constructor(tasks: number) {
    this.#expected = tasks;
  }

  wait(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ resolve, reject });
      this.#release();
    });
  }

  /** Follows one of the tasks. Nobody waits for it once it has ended. */
  async follow<Result>(task: Promise<Result>): Promise<Result> {
    try {
      return await task;
    } catch (error) {
      this.#failure ??= { error };
      throw error;
    } finally {
      this.#expected--;
      this.#release();
    }
  }

  #release(): void {
    if (!this.#failure && this.#waiting.length < this.#expected) return;
    for (const { resolve, reject } of this.#waiting.splice(0)) {
      if (this.#failure) reject(this.#failure.error);
      else resolve();
    }
  }
}
