import { EventEmitter, once } from "node:events";
import { type AppServer, entriesOf } from "./app-server.ts";
import { NARROWEST_ACCESS } from "./modes.ts";
import type { Translator } from "./translate/translator.ts";

/** Stops what runs in an app server: the turns of a thread and of its subagents, and the commands that outlive them. */
export class Work {
  readonly #server: AppServer;
  readonly #threadId: string;
  readonly #translator: Translator;
  readonly #turnEnds = new EventEmitter();

  constructor(server: AppServer, threadId: string, translator: Translator) {
    this.#server = server;
    this.#threadId = threadId;
    this.#translator = translator;
  }

  turnEnded(): void {
    this.#turnEnds.emit("end");
  }

  /** Resolves when the next turn of any thread has ended. */
  async nextTurnEnd(): Promise<void> {
    await once(this.#turnEnds, "end");
  }

  async interrupt(threadId: string): Promise<void> {
    const { working, calls } = this.#translator.state;
    const turnId = working[threadId];
    if (!turnId) return;
    // Codex reports a call that waited for an answer as declined.
    for (const { row, thread } of Object.values(calls)) {
      if (thread === threadId && !row.background) this.#translator.markEnding(row.id, "interrupted");
    }
    // It may have ended by itself meanwhile.
    await this.#server.call("turn/interrupt", { threadId, turnId }).catch(() => {});
  }

  stopSubagents(): void {
    for (const threadId of Object.keys(this.#translator.state.working)) {
      if (threadId !== this.#threadId) this.#stopSubagent(threadId).catch(() => {});
    }
  }

  async stopTask(id: string): Promise<void> {
    const { subagents, calls } = this.#translator.state;
    if (subagents[id]) return this.#stopSubagent(id);
    if (!calls[id]) return;
    await this.#endCommands(calls[id].thread, (item) => item === id);
    this.#translator.cut(id);
  }

  /** Ends the commands of a turn that was cut short. Those of earlier turns go on. */
  endCutCommands(): Promise<void> {
    const spared = this.#translator.running.map(({ id }) => id);
    return this.#endCommands(this.#threadId, (item) => !spared.includes(item));
  }

  /**
   * Ends every subagent's turn and every command. A subagent can be given more work later, and its own access is not
   * known, so it is left with the narrowest.
   */
  async endAll(): Promise<void> {
    const server = this.#server;
    const done = new Set([this.#threadId]);
    // A subagent may start another until it has stopped.
    for (let known = 0; known < done.size; ) {
      known = done.size;
      for await (const threadId of entriesOf((cursor) => server.call("thread/loaded/list", { cursor }))) {
        if (done.has(threadId)) continue;
        done.add(threadId);
        await server.call("thread/settings/update", { threadId, ...NARROWEST_ACCESS });
        await this.#stopSubagent(threadId);
      }
    }
    await this.#endCommands(this.#threadId);
    for (const { id } of this.#translator.running) this.#translator.cut(id);
  }

  async #stopSubagent(threadId: string): Promise<void> {
    const { working } = this.#translator.state;
    while (working[threadId]) await Promise.all([this.nextTurnEnd(), this.interrupt(threadId)]);
    await this.#endCommands(threadId);
  }

  async #endCommands(threadId: string, which = (_itemId: string) => true): Promise<void> {
    const server = this.#server;
    const listed = entriesOf((cursor) => server.call("thread/backgroundTerminals/list", { threadId, cursor }));
    const running = [];
    for await (const each of listed) if (which(each.itemId)) running.push(each);
    for (const { itemId, processId } of running) {
      this.#translator.markEnding(itemId, "interrupted");
      await server.call("thread/backgroundTerminals/terminate", { threadId, processId });
    }
  }
}
