import { EventEmitter } from "node:events";
import type { Readable, Writable } from "node:stream";
import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping.js";

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;
type Waiting = { session: string; resolve(result: never): void; reject(error: Error): void };

/** A session speaks Chrome's DevTools protocol to the browser itself, or to one page. */
export type Session = {
  call<Name extends keyof Commands>(
    method: Name,
    ...params: Commands[Name]["paramsType"]
  ): Promise<Commands[Name]["returnType"]>;
  on<Name extends keyof Events>(event: Name, listener: (...params: Events[Name]) => void): void;
};

/** Messages on Chrome's pipe are JSON, and each ends with a zero byte. */
export class DevTools {
  readonly #output: Writable;
  readonly #waiting = new Map<number, Waiting>();
  readonly #sessions = new Map<string, EventEmitter>();
  #lastId = 0;

  constructor(output: Writable, input: Readable) {
    this.#output = output.on("error", () => {});
    let partial = "";
    input.setEncoding("utf8").on("data", (text: string) => {
      const pieces = text.split("\0");
      pieces[0] = partial + pieces[0];
      partial = pieces.pop() ?? "";
      for (const piece of pieces) this.#receive(piece);
    });
    input.on("error", () => {});
    input.on("close", () => {
      for (const id of this.#sessions.keys()) this.#end(id);
    });
  }

  /** The browser's own session has an empty id. */
  session(id = ""): Session {
    const events = new EventEmitter();
    this.#sessions.set(id, events);
    return {
      on: (event, listener) => void events.on(event, listener as () => void),
      call: (method, ...[params]) =>
        new Promise((resolve, reject) => {
          if (!this.#sessions.has(id)) return reject(new Error("The page has closed."));
          this.#waiting.set(++this.#lastId, { session: id, resolve, reject });
          this.#output.write(`${JSON.stringify({ id: this.#lastId, method, params, sessionId: id || undefined })}\0`);
        }),
    };
  }

  #receive(text: string): void {
    const { id, result, error, method, params, sessionId = "" } = JSON.parse(text);
    const waiting = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (error) waiting?.reject(new Error(error.message));
    else waiting?.resolve(result as never);
    if (method === "Target.detachedFromTarget") this.#end(params.sessionId);
    if (method) this.#sessions.get(sessionId)?.emit(method, params);
  }

  #end(session: string): void {
    this.#sessions.delete(session);
    for (const [id, waiting] of this.#waiting) {
      if (waiting.session !== session) continue;
      this.#waiting.delete(id);
      waiting.reject(new Error("The page has closed."));
    }
  }
}

/** A command fails when its page closes or navigates meanwhile, and for most of them that is no fault. */
export function ignore(): undefined {}

/** Resolves to `undefined` if the page has not answered by then. A page's own script can keep it busy for ever. */
export function within<Value>(ms: number, answer: Promise<Value>): Promise<Value | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(undefined), ms);
    answer.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
