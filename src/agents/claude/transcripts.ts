import { existsSync, readdirSync, readFileSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Environment } from "../agent.ts";
import { configFolder } from "./environment.ts";
import { readSettings } from "./settings.ts";
import { type TodoList, todoListFrom } from "./translate/todos.ts";

const POLL_MS = 100;

/** Names the agent's session once it has a transcript, as only then can it be resumed. */
export class SessionWatch {
  readonly #projects: string;
  readonly #announce: (id: string) => void;
  #announced: string | null;
  #timer: NodeJS.Timeout | undefined;

  constructor(env: Environment, resumed: string | null, announce: (id: string) => void) {
    this.#projects = join(configFolder(env), "projects");
    this.#announced = resumed;
    this.#announce = announce;
  }

  /**
   * No message says when the file is written. This is synchronous, so that the session is named before its turn ends.
   */
  look(id: string, pause = POLL_MS): void {
    this.stop();
    if (id === this.#announced) return;
    if (this.#hasTranscript(id)) {
      this.#announced = id;
      this.#announce(id);
    } else this.#timer = setTimeout(() => this.look(id, pause * 1.5), pause);
  }

  stop(): void {
    clearTimeout(this.#timer);
  }

  /** Looks in every project, because the agent names a project's folder by a rule of its own. */
  #hasTranscript(id: string): boolean {
    try {
      const files = readdirSync(this.#projects).map((name) => join(this.#projects, name, `${id}.jsonl`));
      // The file begins with bookkeeping, and can't be resumed until it holds a message.
      return files.some((file) => existsSync(file) && readFileSync(file).includes('"type":"user"'));
    } catch {
      return false;
    }
  }
}

export function todoFolder(env: Environment, sessionId: string): string {
  return join(configFolder(env), "tasks", sessionId);
}

/** Reads the to-do list that the agent has stored. Only this copy has the ids that later updates refer to. */
export async function storedTodos(env: Environment, sessionId: string): Promise<TodoList> {
  const folder = todoFolder(env, sessionId);
  const names = (await readdir(folder).catch(() => [])).filter((name) => /^\d+\.json$/.test(name));
  names.sort((a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10));
  return todoListFrom(await Promise.all(names.map((name) => readSettings(join(folder, name)))));
}
