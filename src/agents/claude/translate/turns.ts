import type { SDKMessage, SDKResultMessage } from "@anthropic-ai/claude-agent-sdk";
import type { AgentEvent, TurnEnd } from "../../../core/agent-event.ts";
import type { Failure } from "../../../protocol/chat.ts";
import type { SentPrompt } from "../../agent.ts";
import { fieldsOf, listOf, textOf } from "../../fields.ts";
import type { SignIn } from "./account.ts";
import { apiFailure } from "./failures.ts";

/** The first retry is left to run, as the agent may have renewed a token for it. */
const REJECTIONS_BEFORE_FAILING = 2;

type Turn = { id: string; prompted: boolean; begun?: true };

export type TurnsState = {
  turn?: Turn;
  ending?: TurnEnd;
  waiting: string[];
  received: string[];
  apiError?: Failure;
  signIn?: SignIn;
};

/** Works out which turn each of the agent's results ends. */
export class Turns {
  signIn: SignIn | undefined;
  readonly #interrupt: () => void;
  #turn: Turn | undefined;
  /** The turn is to end this way, once it has been told to. */
  #ending: TurnEnd | undefined;
  /** The agent has not yet taken up these steered prompts. */
  readonly #waiting = new Set<string>();
  /** These are the last prompt and those steered after it, as far as the agent has reported them. */
  readonly #received = new Set<string>();
  /** An earlier host may have sent these after its last checkpoint. */
  readonly #expected = new Map<string, SentPrompt>();
  #apiError: Failure | undefined;

  constructor(interrupt: () => void) {
    this.#interrupt = interrupt;
  }

  get isRunning(): boolean {
    return this.#turn !== undefined;
  }

  save(): TurnsState {
    const prompts = { waiting: [...this.#waiting], received: [...this.#received] };
    return { turn: this.#turn, ending: this.#ending, apiError: this.#apiError, signIn: this.signIn, ...prompts };
  }

  restore({ turn, ending, waiting, received, apiError, signIn }: TurnsState): void {
    this.signIn = signIn;
    this.#turn = turn;
    this.#ending = ending;
    this.#apiError = apiError;
    for (const id of waiting) this.#waiting.add(id);
    for (const id of received) this.#received.add(id);
  }

  /** Each takes effect where the agent first reports it, since the end of an earlier turn may come before that. */
  expect(sent: SentPrompt[]): void {
    for (const prompt of sent) if (!this.#received.has(prompt.id)) this.#expected.set(prompt.id, prompt);
  }

  /** Returns the expected prompts that the agent never reported, which the caller now sends. */
  takeUnreceived(): SentPrompt[] {
    const unreceived = [...this.#expected.values()];
    for (const { id } of unreceived) this.#takeExpected(id);
    return unreceived;
  }

  /** The agent goes on with this turn by itself. */
  resumed(id: string): void {
    this.#turn = { id, prompted: false };
  }

  /** Ends a turn that the agent will not end. */
  abandon(id: string, failure: Failure): AgentEvent[] {
    if (this.#turn?.id !== id) return [];
    this.#turn = undefined;
    return [{ type: "turnEnded", turn: id, end: { type: "failed", failure } }];
  }

  prompted(id: string): void {
    this.#received.clear();
    this.#turn = { id, prompted: true };
    this.#ending = undefined;
  }

  steered(id: string): void {
    this.#waiting.add(id);
  }

  stop(end: TurnEnd = { type: "stopped" }): void {
    if (this.#turn) this.#ending ??= end;
    this.#interrupt();
  }

  follow(message: SDKMessage): AgentEvent[] {
    // The SDK has no type for this message, which alone says when the agent takes up a prompt.
    const { type, state, command_uuid: promptId } = fieldsOf(message);
    if (type === "command_lifecycle") {
      const id = textOf(promptId);
      this.#takeExpected(id);
      this.#received.add(id);
      return state === "queued" ? [] : this.#takenUp(id, state);
    }
    if (message.type === "result") return this.#result(message);
    if (message.type === "assistant" && !message.parent_tool_use_id) {
      const said = listOf(message.message.content).map((block) => textOf(block.text));
      this.#apiError = message.error && apiFailure(message.error, said.join("\n"), this.signIn);
    }
    if (message.type !== "system") return [];

    // The agent would retry a rejected key for minutes.
    const isRejected = message.subtype === "api_retry" && message.error === "authentication_failed";
    if (isRejected && message.attempt >= REJECTIONS_BEFORE_FAILING) {
      this.stop({ type: "failed", failure: apiFailure(message.error, "", this.signIn) });
    }
    if (message.subtype !== "init") return [];
    // A prompt that the agent had not yet begun survives an interrupt.
    if (this.#ending) this.#interrupt();
    if (this.#turn) return [];
    this.#turn = { id: message.uuid, prompted: false };
    return [{ type: "turnStarted", turn: message.uuid }];
  }

  #takeExpected(id: string): void {
    const prompt = this.#expected.get(id);
    this.#expected.delete(id);
    if (prompt?.steered) this.steered(id);
    else if (prompt) this.prompted(id);
  }

  #takenUp(id: string, state: unknown): AgentEvent[] {
    if (this.#turn?.id === id) this.#turn.begun = true;
    if (!this.#waiting.delete(id)) return [];
    const steered = { type: "steered", promptId: id, taken: state === "started" || state === "completed" } as const;
    if (this.#turn || state !== "started") return [steered];
    // It outlived the turn that it was meant for, as it does after Stop.
    this.#turn = { id, prompted: true, begun: true };
    return [{ type: "turnStarted", turn: id }, steered];
  }

  #result(result: SDKResultMessage): AgentEvent[] {
    const turn = this.#turn;
    const end = this.#ending ?? endOf(result, this.#apiError);
    this.#apiError = undefined;
    if (!turn) return [];
    // The agent had begun a turn of its own when the prompt arrived.
    if (turn.prompted && !turn.begun && result.origin && result.origin.kind !== "human") return [];
    // A steered prompt that found no tool result to join runs next, and still belongs to this turn.
    if (this.#waiting.size && end.type === "done") return [];
    this.#turn = undefined;
    this.#ending = undefined;
    return [{ type: "turnEnded", turn: turn.id, end }];
  }
}

export function isAborted(result: SDKResultMessage): boolean {
  return result.terminal_reason?.startsWith("aborted") ?? false;
}

function endOf(result: SDKResultMessage, apiError: Failure | undefined): TurnEnd {
  if (isAborted(result)) return { type: "stopped" };
  if (!result.is_error) return { type: "done" };
  const said = result.subtype === "success" ? result.result : result.errors.join("\n");
  return { type: "failed", failure: apiError ?? apiFailure(undefined, said) };
}
