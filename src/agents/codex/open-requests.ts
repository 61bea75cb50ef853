import { randomUUID } from "node:crypto";
import type { AgentEvent } from "../../core/agent-event.ts";
import type { Answer, Request } from "../../protocol/request.ts";
import { fieldsOf, textOf } from "../fields.ts";
import { fingerprintOf } from "../fingerprint.ts";
import type { AppServer } from "./app-server.ts";
import type { RequestId, ServerRequest } from "./protocol.ts";
import { mcpToolIn, replyTo, requestOf } from "./translate/requests.ts";
import type { Translator } from "./translate/translator.ts";

/** A plan has no `asked`: Codex ends its turn with one, and Reins does the asking. */
type OpenRequest = { request: Request; asked?: ServerRequest; call?: string };

export type RequestsState = {
  /** Codex numbers its requests from 0 in each process, so this sets them apart. */
  prefix: string;
  open: OpenRequest[];
  /** These running calls have asked before, and their next request needs another id. */
  askedBy: string[];
};

type Context = {
  cwd: string;
  server: AppServer;
  translator: Translator;
  emit(event: AgentEvent): void;
  /** Returns the chat's rules that apply now. */
  rules(): string[];
  isSandboxed(): boolean;
};

/** Holds what Codex asks until a person or one of the chat's rules has answered it. */
export class OpenRequests {
  readonly state: RequestsState;
  readonly #context: Context;
  /** A request in the output that an earlier host left may have been answered since, so it waits for `rejoin`. */
  #isReplaying: boolean;

  constructor(context: Context, saved?: RequestsState) {
    this.#context = context;
    this.#isReplaying = saved !== undefined;
    this.state = saved ?? { prefix: randomUUID(), open: [], askedBy: [] };
  }

  find(id: string): OpenRequest | undefined {
    return this.state.open.find(({ request }) => request.id === id);
  }

  /** Returns `false` for one that Reins does not know. */
  take(asked: ServerRequest): boolean {
    const { translator, cwd } = this.#context;
    const { prefix, askedBy } = this.state;
    const { itemId, threadId } = fieldsOf(asked.params);
    const { running } = translator;
    const tool = mcpToolIn(asked);
    const call = running.find((row) => (tool ? row.tool === tool && !askedBy.includes(row.id) : row.id === itemId));
    const id = call && !askedBy.includes(call.id) ? call.id : `${prefix}-${asked.id}`;
    const request = requestOf(id, asked, cwd, call);
    if (!request) return false;
    // A command asks in order to leave the sandbox, which no rule may answer in Sandbox.
    if (request.kind === "permission" && request.command && this.#context.isSandboxed()) request.rules = undefined;
    this.state.askedBy = running.flatMap((row) => (row === call || askedBy.includes(row.id) ? row.id : []));
    const subagent = translator.state.subagents[textOf(threadId)]?.title;
    this.put({ request: { ...request, ...(subagent && { subagent }) }, asked, call: call?.id });
    return true;
  }

  put(open: OpenRequest): void {
    this.state.open.push(open);
    if (!this.#isReplaying) this.#present(open);
  }

  /** Brings the journal's open requests into line with those that the process still waits on. */
  rejoin(journaled: string[]): void {
    this.#isReplaying = false;
    for (const requestId of journaled) if (!this.find(requestId)) this.#context.emit({ type: "withdrawn", requestId });
    for (const open of [...this.state.open]) if (!journaled.includes(open.request.id)) this.#present(open, true);
  }

  settle(id: string, answer: Answer): void {
    const asked = this.#remove(id)?.asked;
    if (asked) this.#context.server.reply(asked.id, replyTo(asked, answer));
  }

  /** Codex no longer waits for this one. */
  resolved(id: RequestId): void {
    const open = this.state.open.find(({ asked }) => asked?.id === id);
    if (open) this.withdraw(open.request.id);
  }

  withdraw(requestId: string): void {
    if (this.#remove(requestId) && !this.#isReplaying) this.#context.emit({ type: "withdrawn", requestId });
  }

  #remove(id: string): OpenRequest | undefined {
    const found = this.find(id);
    this.state.open = this.state.open.filter((open) => open !== found);
    return found;
  }

  #present({ request, call }: OpenRequest, stillOpen?: boolean): void {
    const { rules, translator, emit } = this.#context;
    const rule = request.kind === "permission" && request.rules?.find((each) => rules().includes(each));
    if (rule) {
      if (call) translator.update(call, { waived: `the rule ${rule} allows it` });
      this.settle(request.id, { type: "allow" });
      return;
    }
    // The model words its reason anew each time that it makes the same call.
    const fingerprint = fingerprintOf(
      request.kind === "permission" && call ? { ...request, reason: undefined } : request,
    );
    emit({ type: "request", request, fingerprint, stillOpen });
  }
}
