import { randomUUID } from "node:crypto";
import { stat } from "node:fs/promises";
import type { Agent, AgentRun, CallWatcher, Launch, RunSettings } from "../../agents/agent.ts";
import type { AgentEvent } from "../../core/agent-event.ts";
import type { Keeper, KeptProcess } from "../../keeper/client.ts";

/** All of a launch that is settled when the process starts. */
export type Terms = Omit<Launch, "spawn" | "calls" | "isAttachment">;

/** What a chat gives to the process that it takes over. */
type Adopter = Pick<RunSettings, "calls" | "isAttachment"> & {
  emit(event: AgentEvent): void;
  hold(process: KeptProcess): void;
};

/** What the disk adds to the terms. The folder's inode is there as a process stays in a folder that was replaced. */
export async function readAtStart(agent: Agent, { cwd, trusted }: Terms): Promise<unknown[]> {
  return Promise.all([agent.id, agent.readAtStart?.(cwd, trusted), stat(cwd).then(({ ino }) => ino)]);
}

/** Equal for two launches that would give the same process. */
export function fingerprintOf(terms: Terms, read: unknown[]): string {
  const { chatId, cwd, mode, sessionId, model, effort, options, rules, trusted, resumeTurn } = terms;
  return JSON.stringify([chatId, cwd, mode.mode, sessionId, model, effort, options, rules, trusted, resumeTurn, read]);
}

/** An agent process that was started ahead of its prompt. No chat hears of it until one adopts it. */
export class PrewarmedAgent {
  readonly runId = randomUUID();
  readonly fingerprint: string;
  readonly #run: AgentRun;
  readonly #unheard: AgentEvent[] = [];
  #process: KeptProcess | undefined;
  #adopter: Adopter | undefined;

  constructor(
    agent: Agent,
    terms: Terms & { fingerprint: string },
    { keeper, socket, exited }: { keeper: Keeper; socket: string; exited(): void },
  ) {
    this.fingerprint = terms.fingerprint;
    const calls: CallWatcher = {
      socket,
      before: async (id, file) => this.#adopter?.calls?.before(id, file),
      waits: (id) => this.#adopter?.calls?.waits(id),
    };
    const launch: Launch = {
      ...terms,
      calls,
      isAttachment: (path) => this.#adopter?.isAttachment?.(path) ?? false,
      spawn: (command) => {
        this.#process = keeper.spawn(this.runId, command);
        this.#adopter?.hold(this.#process);
        return this.#process;
      },
    };
    this.#run = agent.launch(launch, (event) => {
      if (this.#adopter && !this.#unheard.length) this.#adopter.emit(event);
      else if (!this.#adopter && event.type === "exited") exited();
      else this.#unheard.push(event);
    });
  }

  /** As with a launch, events follow the return. The first is `ready`, with the mode that the chat then checks. */
  adopt(adopter: Adopter): AgentRun {
    this.#adopter = adopter;
    if (this.#process) adopter.hold(this.#process);
    queueMicrotask(() => {
      for (const event of this.#unheard.splice(0)) adopter.emit(event);
    });
    return this.#run;
  }

  end(): Promise<void> {
    return this.#run.end();
  }
}
