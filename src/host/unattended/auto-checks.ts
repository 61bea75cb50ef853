import { stripVTControlCharacters } from "node:util";
import type { Logger } from "pino";
import type { AutoCheckState, CheckOutcome } from "../../core/chat/auto-check.ts";
import { REINS } from "../../protocol/request.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import { NotSetUp } from "../commands/checks.ts";
import type { Services } from "../rpc/handler.ts";

const OUTPUT_CHARS = 8_000;
const RETRY_MS = 2_000;
/** A check that is killed runs again, up to this many times in all. */
const MOST_RUNS = 3;
const LONGEST_MS = 3_600_000;
const TOO_LONG = "It did not end within an hour. To give it longer, set a budget of time.";

type Needs = Pick<Services, "journal" | "chats" | "workspaces" | "checks" | "jobs">;

/** Runs each check that a chat's state asks for, and stops it once the state no longer does. */
export class AutoChecks {
  readonly #services: Needs;
  readonly #log: Logger;
  readonly #running = new Map<string, { attempt: string; wanted: AbortController }>();

  constructor(services: Needs, log: Logger) {
    this.#services = services;
    this.#log = log;
  }

  /** Call this once the chats and the checks have begun to recover. */
  start(): void {
    const { chats, journal } = this.#services;
    chats.onChange((event) => {
      if (event.type === "deleted") this.#follow(event.id, undefined);
      const id = event.type === "chat" && event.chat.id;
      // A new chat can't be found yet, and has no attempt.
      if (id && (event.chat.autoCheck?.state === "running" || this.#running.has(id))) this.#follow(id, chats.find(id));
    });
    for (const id of journal.activeChatIds()) this.#follow(id, chats.find(id));
  }

  #follow(id: string, chat: LiveChat | undefined): void {
    const check = chat?.state.autoCheck;
    const running = this.#running.get(id);
    if (running?.attempt === check?.attempt?.id) return;
    running?.wanted.abort();
    this.#running.delete(id);
    if (!chat || !check?.attempt) return;
    const attempt = check.attempt.id;
    const wanted = new AbortController();
    this.#running.set(id, { attempt, wanted });
    const report = (outcome: CheckOutcome) => {
      try {
        if (!wanted.signal.aborted) void chat.dispatch({ type: "checked", attempt, outcome });
      } catch (err) {
        this.#log.error({ err }, "Could not journal a check's result");
        setTimeout(report, RETRY_MS, outcome).unref();
      }
    };
    // Unlike an alarm, this does not count the hours in which the machine slept, or no host read the result.
    const giveUp = () => chat.state.budget?.seconds || report({ exitCode: null, output: "", problem: TOO_LONG });
    const timer = setTimeout(giveUp, LONGEST_MS).unref();
    wanted.signal.addEventListener("abort", () => clearTimeout(timer));
    this.#run(chat, check, wanted.signal).then(report, (error: Error) => {
      const problem = error instanceof NotSetUp ? error.problem : error.message;
      // A host that is stopping leaves the attempt to the next.
      if (!this.#services.jobs.isClosed) report({ exitCode: null, output: "", problem });
    });
  }

  async #run(chat: LiveChat, { command, by, attempt }: AutoCheckState, signal: AbortSignal): Promise<CheckOutcome> {
    const { journal, workspaces, checks, jobs } = this.#services;
    const workspace = await workspaces.of(chat.state);
    const stop = () => {
      const { checking } = journal.workspaces.get(workspace.root);
      if (checking?.chat === chat.state.id && checking.by?.kind === "reins") void jobs.stop(checking.id);
    };
    signal.addEventListener("abort", stop);
    const options = { command: { text: command, acceptedBy: by }, since: attempt?.since, signal };
    for (let run = 1; ; run++) {
      const { job } = await checks.run(workspace, chat, REINS, options);
      const { exitCode, problem } = await jobs.ended(job);
      const wasKilled = exitCode === null && !problem && !jobs.wasStopped(job);
      if (wasKilled && run < MOST_RUNS) continue;
      const output = stripVTControlCharacters(jobs.tail(job, OUTPUT_CHARS)).trim();
      return { exitCode, output, problem: wasKilled ? `It was killed ${MOST_RUNS} times in a row.` : problem };
    }
  }
}
