import { randomUUID } from "node:crypto";
import { readFile, stat } from "node:fs/promises";
import type * as acp from "@agentclientprotocol/sdk/unstable";
import type { AgentEvent } from "../../core/agent-event.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Answer, Request } from "../../protocol/request.ts";
import { fingerprintOf } from "../fingerprint.ts";
import type { Profile } from "./profile.ts";
import { formReply, formRequest, permissionReply, permissionRequest } from "./translate/requests.ts";
import type { Translator } from "./translate/translator.ts";

/** Calling `settle` with no answer tells the agent that the request was cancelled. */
export type PendingRequest = { request: Request; callId?: string; settle(answer?: Answer): void };

/** Tracks the agent's requests that wait for a person. */
export class OpenRequests {
  readonly #profile: Profile;
  readonly #translator: Translator;
  readonly #emit: (event: AgentEvent) => void;
  readonly #waiting = new Map<string, PendingRequest>();
  /** One call may ask twice. */
  readonly #usedIds = new Set<string>();
  /**
   * This is set from a cancel until the next prompt. Any request in that time was sent before the agent saw the cancel.
   */
  refusing = false;

  constructor(profile: Profile, translator: Translator, emit: (event: AgentEvent) => void) {
    this.#profile = profile;
    this.#translator = translator;
    this.#emit = emit;
  }

  get isEmpty(): boolean {
    return this.#waiting.size === 0;
  }

  async permission(asked: acp.RequestPermissionRequest, withdrawn: AbortSignal) {
    const call = this.#translator.asking(asked.toolCall);
    const id = this.#usedIds.has(call.id) ? `${call.id}-${randomUUID()}` : call.id;
    this.#usedIds.add(id);
    const planFile = call.kind === "other" ? this.#profile.quirks.planInTitle?.exec(call.title)?.[1] : undefined;
    const request = permissionRequest(id, call, asked.options, planFile && (await readPlan(planFile)));
    return permissionReply(asked.options, await this.put(request, withdrawn, asked.toolCall.toolCallId));
  }

  async form(asked: acp.CreateElicitationRequest, withdrawn: AbortSignal) {
    this.#translator.endText();
    return formReply(asked, await this.put(formRequest(randomUUID(), this.#profile.name, asked), withdrawn));
  }

  take(id: string): PendingRequest | undefined {
    const waiting = this.#waiting.get(id);
    this.#waiting.delete(id);
    return waiting;
  }

  withdraw(which: (request: Request) => boolean = () => true): void {
    for (const { request } of [...this.#waiting.values()]) {
      if (!which(request)) continue;
      this.take(request.id)?.settle();
      this.#emit({ type: "withdrawn", requestId: request.id });
    }
  }

  async put(request: Request, withdrawn: AbortSignal, callId?: string): Promise<Answer | undefined> {
    if (this.refusing || withdrawn.aborted) return undefined;
    return new Promise((settle) => {
      this.#waiting.set(request.id, { request, callId, settle });
      withdrawn.addEventListener("abort", () => this.withdraw((open) => open === request));
      this.#emit({ type: "request", request, fingerprint: fingerprintOf(request) });
    });
  }
}

async function readPlan(file: string): Promise<string> {
  const info = await stat(file).catch(() => undefined);
  const text = info?.isFile() && info.size <= LIMITS.promptBytes && (await readFile(file, "utf8").catch(() => ""));
  return text || `The plan is in ${file}, which Reins can't show.`;
}
