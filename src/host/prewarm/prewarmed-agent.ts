import { randomUUID } from "node:crypto";
import { stat } from "node:fs/promises";
import { isDeepStrictEqual } from "node:util";
import type { Agent, AgentRun, CallWatcher, Launch, RunSettings } from "../../agents/agent.ts";
import type { AgentEvent } from "../../core/agent-event.ts";
import type { LaunchSpec } from "../../core/chat/launch-spec.ts";
import type { Keeper, KeptProcess } from "../../keeper/client.ts";

/** A process is decided by its launch spec, and by what it `read` from the disk as it started. */
export type StartConditions = { spec: LaunchSpec; read: unknown[] };

/** A chat gives these to the process that it takes over. */
type Adopter = Pick<RunSettings, "calls" | "isAttachment" | "attachments"> & {
  emit(event: AgentEvent): void;
  hold(process: KeptProcess): void;
};

/** The folder's inode counts too, as a process stays in a folder that was replaced. */
export async function readAtStart(
  agent: Agent,
  { cwd, trusted }: Pick<LaunchSpec, "cwd" | "trusted">,
): Promise<unknown[]> {
  return Promise.all([agent.readAtStart?.(cwd, trusted), stat(cwd).then(({ ino }) => ino)]);
}

/** This agent process was started ahead of its prompt. No chat hears of it until one adopts it. */
export class PrewarmedAgent {
  readonly runId = randomUUID();
  readonly #conditions: StartConditions;
  readonly #run: AgentRun;
  readonly #unheard: AgentEvent[] = [];
  #process: KeptProcess | undefined;
  #adopter: Adopter | undefined;

  constructor(agent: Agent, conditions: StartConditions, { keeper, exited }: { keeper: Keeper; exited(): void }) {
    this.#conditions = conditions;
    const calls: CallWatcher = {
      before: async (id, call) => this.#adopter?.calls?.before(id, call),
      waits: (id) => this.#adopter?.calls?.waits(id),
    };
    const launch: Launch = {
      ...conditions.spec,
      calls,
      isAttachment: (path) => this.#adopter?.isAttachment?.(path) ?? false,
      attachments: () => this.#adopter?.attachments?.() ?? [],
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

  get run(): Pick<AgentRun, "inspect"> {
    return this.#run;
  }

  /** Says whether a launch under these conditions would give the same process. */
  matches({ spec, read }: StartConditions): boolean {
    return isDeepStrictEqual([spec, read], [this.#conditions.spec, this.#conditions.read]);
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
