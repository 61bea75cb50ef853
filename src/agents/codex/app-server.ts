import { randomUUID } from "node:crypto";
import { version } from "../../../package.json";
import { wholeCharacters } from "../../core/whole-characters.ts";
import type { Failure } from "../../protocol/chat.ts";
import type { Environment, Launch, LaunchedProcess } from "../agent.ts";
import { neutralFolder } from "../environment.ts";
import { AgentFailure, requireProgram } from "../failures.ts";
import { type Fields, fieldsOf, textOf } from "../fields.ts";
import { readJsonLines } from "../json-lines.ts";
import { Supervisor } from "../supervisor.ts";
import { trustArgs } from "./folder-config.ts";
import { type Installation, OLDEST_VERSION } from "./installation.ts";
import type { Methods, Notification, Page, RequestId, ServerRequest } from "./protocol.ts";

const METHOD_NOT_FOUND = -32601;

/** These are called synchronously, in the order of the output. */
export type Listener = {
  notification?(notification: Notification): void;
  /** Unless this returns `true`, the request is refused. */
  request?(request: ServerRequest): boolean;
  /** A message has been dealt with, and it ended after this many bytes of the output. */
  consumed?(end: number): void;
};

export type Place = { cwd: string; trusted: boolean; chatId?: string; variables?: Environment; args?: string[] };

/** Throws `AgentFailure` if Codex is not installed. */
export function spawnAppServer(installation: Installation, place: Place, spawn: Launch["spawn"]): LaunchedProcess {
  const { cwd, trusted, chatId, variables } = place;
  const command = requireProgram(installation, installation.env);
  const args = [...installation.args, "app-server", ...trustArgs(cwd, trusted), ...(place.args ?? [])];
  return spawn({ command, args, cwd, env: { ...installation.env, ...variables, REINS_CHAT: chatId } });
}

/** Runs an app server until `work` ends. The start-up timeout bounds the whole run. */
export async function withAppServer<Result>(
  installation: Installation,
  work: (server: AppServer) => Promise<Result>,
  place: Place = { cwd: neutralFolder(installation), trusted: false },
): Promise<Result> {
  const server = new AppServer(installation, spawnAppServer(installation, place, installation.spawn));
  try {
    await server.initialize();
    return await work(server);
  } finally {
    await server.supervisor.close();
  }
}

/** The JSON-RPC connection to one `codex app-server`. */
export class AppServer {
  readonly process: LaunchedProcess;
  readonly supervisor: Supervisor;
  readonly #installation: Installation;
  readonly #listener: Listener;
  /** Replies to an earlier host's calls may still come, and must match none of this one's. */
  readonly #idPrefix = randomUUID().slice(0, 8);
  readonly #pending = new Map<unknown, { resolve(result: never): void; reject(error: Error): void }>();
  #calls = 0;
  #loss: Failure | undefined;

  constructor(installation: Installation, process: LaunchedProcess, listener: Listener = {}) {
    this.process = process;
    this.#installation = installation;
    this.#listener = listener;
    readJsonLines(process.stdout, {
      protocol: "JSON-RPC",
      isMessage: ({ method, id }) => typeof method === "string" || id !== undefined,
      message: (message, end) => {
        this.#receive(message);
        listener.consumed?.(end);
      },
      broke: (how) => this.supervisor.abandon(how),
    });
    this.supervisor = new Supervisor(process, installation);
    void this.supervisor.lost.then((failure) => {
      this.#loss = failure;
      for (const { reject } of this.#pending.values()) reject(new AgentFailure(failure));
      this.#pending.clear();
    });
  }

  get isLost(): boolean {
    return this.#loss !== undefined;
  }

  /** Throws `AgentFailure` for a Codex that is too old. */
  async initialize(): Promise<void> {
    const { userAgent } = await this.call("initialize", {
      clientInfo: { name: "reins", title: "Reins", version },
      capabilities: { experimentalApi: true, optOutNotificationMethods: ["turn/diff/updated"] },
    });
    const found = /\/(\d+\.\d+\.\d+)/.exec(userAgent)?.[1] ?? "0.0.0";
    // A build from source has the version 0.0.0.
    if (found !== "0.0.0" && found.localeCompare(OLDEST_VERSION, "en", { numeric: true }) < 0) {
      const { name, fixes } = this.#installation;
      const message = `${name} ${found} is too old: Reins needs ${OLDEST_VERSION} or later. ${fixes.install}`;
      throw new AgentFailure({ cause: "agent", message });
    }
    this.#send({ method: "initialized" });
  }

  /** Rejects with the server's words, or with `AgentFailure` if the process goes first. */
  call<Method extends keyof Methods>(method: Method, params: Methods[Method][0]): Promise<Methods[Method][1]> {
    if (this.#loss) return Promise.reject(new AgentFailure(this.#loss));
    const id = `${this.#idPrefix}-${this.#calls++}`;
    return new Promise((resolve, reject) => {
      this.#pending.set(id, { resolve, reject });
      this.#send({ id, method, params });
    });
  }

  reply(id: RequestId, result: Fields): void {
    this.#send({ id, result });
  }

  #receive(message: Fields): void {
    const { id, method, result, error } = message;
    if (method === undefined) {
      const pending = this.#pending.get(id);
      this.#pending.delete(id);
      if (error) pending?.reject(new Error(textOf(fieldsOf(error).message)));
      else pending?.resolve(result as never);
    } else if (!this.#passOn(message) && id !== undefined) {
      this.#send({ id, error: { code: METHOD_NOT_FOUND, message: `Reins does not answer ${method}.` } });
    }
  }

  /** A message of a shape that this version does not know costs a row or a refusal, and not the host. */
  #passOn(message: Fields): boolean {
    try {
      if (message.id !== undefined) return this.#listener.request?.(message as ServerRequest) ?? false;
      this.#listener.notification?.(message as Notification);
      return true;
    } catch {
      return false;
    }
  }

  #send(message: Fields): void {
    // Codex drops a message that holds half of a character, and never replies to it.
    const line = JSON.stringify(message, (_key, value) => (typeof value === "string" ? wholeCharacters(value) : value));
    this.process.stdin.write(`${line}\n`);
  }
}

/** Yields the entries of a list that comes in pages. */
export async function* entriesOf<Entry>(page: (cursor: string | null) => Promise<Page<Entry>>): AsyncIterable<Entry> {
  let cursor: string | null = null;
  do {
    const { data, nextCursor }: Page<Entry> = await page(cursor);
    yield* data;
    cursor = nextCursor;
  } while (cursor);
}
