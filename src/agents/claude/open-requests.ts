import { readFile, stat, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { CanUseTool, HookCallback, OnElicitation, SDKMessage } from "@anthropic-ai/claude-agent-sdk";
import type { AgentEvent, Fingerprints } from "../../core/agent-event.ts";
import type { Mode } from "../../protocol/mode.ts";
import type { Answer, Request } from "../../protocol/request.ts";
import { type Fields, fieldsOf, listOf, textOf } from "../fields.ts";
import { elicitationRequest, elicitationResult } from "../forms.ts";
import type { ModeControl } from "./mode-control.ts";
import type { Overruled } from "./rival-hooks.ts";
import {
  type Asked,
  fingerprintOf,
  hookOutputFrom,
  requestFrom,
  resultFrom,
  withoutLabel,
} from "./translate/requests.ts";
import { categoryOf, outputText } from "./translate/tools.ts";

const PREVIEW_BYTES = 5_000_000;

type Context = {
  cwd: string;
  emit(event: AgentEvent): void;
  subagentName(agentId: string): string;
  isPlanFileEdit(tool: string, path: string): boolean;
  isAttachment(path: string): boolean;
  isPlanFile(path: string): Promise<boolean>;
  resumable(signal: AbortSignal): Promise<void>;
  waived(id: string, why: string): void;
  stopTurn(): void;
  isGone(): boolean;
};

/** Puts what the agent asks to a person, and holds the agent's call until the answer comes. */
export class OpenRequests {
  readonly #context: Context;
  readonly #open = new Map<string, { settle(answer: Answer): void; agentId?: string }>();
  /** This holds the inputs of the calls that wait in a hook. */
  readonly #inHook = new Map<string, Fields>();
  /** An ask rule or another hook makes the agent ask about the same call again. */
  #answeredInHook: { id: string; tool: string; answer: Answer } | undefined;
  /** Each of these is awaited for a request that is about to open. */
  readonly #preparing = new Set<Promise<unknown>>();
  /** While reattaching, this lists the requests that the journal has open. */
  #journaled: string[] | undefined;

  constructor(context: Context) {
    this.#context = context;
  }

  readonly canUseTool: CanUseTool = async (tool, input, options) => {
    if (this.#answeredInHook?.id === options.toolUseID) return resultFrom(input, this.#answeredInHook.answer);
    const waive = (why: string) => {
      this.#context.waived(options.toolUseID, why);
      return { behavior: "allow", updatedInput: input } as const;
    };
    if (this.#context.isPlanFileEdit(tool, this.#pathIn(input))) return waive("it writes the plan's own file");
    // Not through an added directory, in which Accept edits would let the agent write too.
    const reads = (tool === "Read" || tool === "Grep") && !options.matchedAskRule;
    if (reads && this.#context.isAttachment(textOf(tool === "Read" ? input.file_path : input.path))) {
      return waive("it reads a file that was attached to the chat");
    }
    return resultFrom(input, await this.#askAbout({ ...options, tool, input }, options.signal));
  };

  /** Asks from a PreToolUse hook, whose answer is final before any PermissionRequest hook can run. */
  readonly preToolUse: HookCallback = async (call, _id, { signal }) => {
    const event = call.hook_event_name;
    if (event !== "PreToolUse" && event !== "PreSkillShellCommand") return {};
    const input = fieldsOf(call.tool_input);
    const asked = { tool: call.tool_name, input, toolUseID: call.tool_use_id, agentID: call.agent_id };
    this.#inHook.set(asked.toolUseID, input);
    const answer = await this.#askAbout(asked, signal);
    this.#inHook.delete(asked.toolUseID);
    this.#answeredInHook = { id: asked.toolUseID, tool: asked.tool, answer };
    return hookOutputFrom(event, input, this.#stopIfBareDeny(answer, signal));
  };

  readonly onElicitation: OnElicitation = async (asked, { requestId, signal }) => {
    const request = elicitationRequest(`elicitation-${requestId}`, asked);
    const answer = await this.#ask(request, { fingerprint: fingerprintOf(asked.serverName, asked) }, signal);
    return elicitationResult(asked, this.#stopIfBareDeny(answer, signal));
  };

  /** If this is the result of a call that a person answered, and another hook's refusal took the answer's place. */
  overruledIn(message: SDKMessage): Overruled | undefined {
    if (message.type !== "user" || !this.#answeredInHook) return undefined;
    const { id, tool, answer } = this.#answeredInHook;
    const note = listOf(fieldsOf(message).tool_result_meta).find((each) => each.id === id);
    if (note?.refused_by !== "hook") return undefined;
    const said = outputText(listOf(message.message.content).find((block) => block.tool_use_id === id)?.content);
    const isOwnRefusal = answer.type === "deny" && said.includes(answer.message?.trim() ?? "");
    return isOwnRefusal ? undefined : { id, tool, said };
  }

  has(id: string): boolean {
    return this.#open.has(id);
  }

  /** The process is about to put its open requests again. */
  beginRejoining(journaled: string[]): void {
    this.#journaled = journaled;
  }

  /** Withdraws those that it did not put again. */
  async finishRejoining(): Promise<void> {
    do {
      await Promise.all(this.#preparing);
      await setImmediate();
    } while (this.#preparing.size);
    const closed = this.#journaled?.filter((id) => !this.has(id)) ?? [];
    this.#journaled = undefined;
    if (this.#context.isGone()) return;
    for (const requestId of closed) this.#context.emit({ type: "withdrawn", requestId });
  }

  async approvePlan(id: string, answer: Answer, mode: Mode, modes: ModeControl): Promise<void> {
    if (!this.has(id)) throw new Error("The agent no longer waits for this plan.");
    const allow = () => this.answer(id, answer);
    try {
      const held = this.#inHook.get(id);
      if (held && answer.type === "allow" && answer.plan) await this.#replacePlan(held, answer.plan);
      if (held) return await modes.approveThroughHook(id, mode, allow);
      // First, because a mode inside an approval is not checked: one that is turned off is swapped, or let through.
      await modes.setMode(mode);
      allow();
    } finally {
      // The card is closed, so a refused approval must not leave the agent waiting.
      this.answer(id, { type: "deny" });
    }
  }

  answer(id: string, answer: Answer): void {
    this.#open.get(id)?.settle(answer);
    this.#open.delete(id);
  }

  withdrawAll(isSpared: (agentId: string) => boolean): void {
    for (const [id, { agentId }] of this.#open) if (!agentId || !isSpared(agentId)) this.#withdraw(id);
  }

  /** After a hook's approval, Claude Code reads the plan from its file, whatever the hook put in the input. */
  async #replacePlan(input: Fields, plan: string): Promise<void> {
    const path = textOf(input.planFilePath);
    if (!(await this.#context.isPlanFile(path))) throw new Error("It has no plan file to take the edited text.");
    await writeFile(path, plan);
  }

  #withdraw(requestId: string): void {
    if (!this.has(requestId)) return;
    this.answer(requestId, { type: "deny" });
    this.#context.emit({ type: "withdrawn", requestId });
  }

  /** For the replies that can't themselves stop a turn. */
  #stopIfBareDeny(answer: Answer, signal: AbortSignal): Answer {
    if (answer.type === "deny" && !answer.message && !signal.aborted) this.#context.stopTurn();
    return answer;
  }

  #pathIn(input: Fields): string {
    return resolve(this.#context.cwd, textOf(input.file_path ?? input.notebook_path));
  }

  async #askAbout(asked: Asked, signal: AbortSignal): Promise<Answer> {
    const file =
      categoryOf(asked.tool) === "edit" ? await this.#beforeAsking(currentText(this.#pathIn(asked.input))) : null;
    const request = requestFrom(asked, this.#context.cwd, file);
    if (request.kind === "plan" && this.#inHook.has(request.id)) {
      request.editable = await this.#beforeAsking(this.#context.isPlanFile(textOf(asked.input.planFilePath)));
    }
    if (asked.agentID) request.subagent = this.#context.subagentName(asked.agentID);
    const fingerprint = fingerprintOf(asked.tool, withoutLabel(asked.tool, asked.input));
    return this.#ask(
      request,
      { fingerprint, formerFingerprint: fingerprintOf(asked.tool, asked.input) },
      signal,
      asked.agentID,
    );
  }

  #beforeAsking<Value>(reading: Promise<Value>): Promise<Value> {
    this.#preparing.add(reading);
    return reading.finally(() => this.#preparing.delete(reading));
  }

  async #ask(request: Request, fingerprints: Fingerprints, signal: AbortSignal, agentId?: string): Promise<Answer> {
    // One that the journal had open may have been answered since, and that answer is on its way.
    const isShown = this.#journaled?.includes(request.id);
    // Once it is shown, its answer must count even if the agent dies.
    if (!isShown) await this.#beforeAsking(this.#context.resumable(signal));
    if (signal.aborted) return { type: "deny" };
    return new Promise((settle) => {
      this.#open.set(request.id, { settle, agentId });
      // The SDK also aborts when the process dies, and a request outlives that.
      signal.addEventListener("abort", () => this.#context.isGone() || this.#withdraw(request.id), { once: true });
      if (isShown) return;
      this.#context.emit({ type: "request", request, ...fingerprints, ...(this.#journaled && { stillOpen: true }) });
    });
  }
}

/** `null` if there is no such file, `undefined` if it can't be shown. */
export async function currentText(path: string): Promise<string | null | undefined> {
  try {
    const file = await stat(path);
    return file.isFile() && file.size <= PREVIEW_BYTES ? await readFile(path, "utf8") : undefined;
  } catch (error) {
    return fieldsOf(error).code === "ENOENT" ? null : undefined;
  }
}
