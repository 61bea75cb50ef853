import type { AgentEvent, TurnEnd } from "../../core/agent-event.ts";
import type { Mode } from "../../protocol/mode.ts";
import type { AgentProgram } from "../failures.ts";
import type { OpenRequests } from "./open-requests.ts";
import type { Notification, Turn, UserInput } from "./protocol.ts";
import { turnFailure } from "./translate/failures.ts";
import type { Translator } from "./translate/translator.ts";

/** A chat's turn takes several of Codex's if a plan is answered or the mode is narrowed. */
export type ChatTurn = {
  id: string;
  /** Codex's turn is running or has been asked for, in this mode. */
  runsIn?: Mode;
  /** Codex's turn is to end, or has been told to. */
  stopping?: boolean;
  /** The turn goes on with this once Codex's has ended. */
  next?: UserInput[];
  plan?: { id: string; text: string };
  /** It is a review or a compaction, which can't be taken up again. */
  isCommand?: boolean;
  /** The conversation that the thread is to take over still waits for a prompt that can bring it. */
  lacksContext?: boolean;
};

export type TurnsState = {
  turn?: ChatTurn;
  /** Codex has a record of the thread, and the chat has been told so. */
  hasRecord: boolean;
  /** Codex has been given these: the last prompt, and those steered after it. */
  told: string[];
  /** The model has not had these yet. */
  steered: string[];
  /** A turn was cut short, and its commands have yet to be ended. */
  leftCommands?: boolean;
  /** The open thread hides what an earlier mode hid, or does not hide all that this one should. */
  needsReopening?: boolean;
};

type Context = {
  program: AgentProgram;
  threadId: string;
  translator: Translator;
  requests: OpenRequests;
  mode(): Mode;
  emit(event: AgentEvent): void;
};

/** Follows the chat's turn through Codex's output. It sends nothing, so a replay is harmless. */
export class Turns {
  readonly state: TurnsState;
  /** An earlier host may have sent this prompt in its last moment, and not recorded that. */
  inDoubt: string | undefined;
  readonly #context: Context;

  constructor(context: Context, state: TurnsState) {
    this.#context = context;
    this.state = state;
  }

  take({ method, params }: Notification): void {
    const { state } = this;
    const { threadId, emit, mode } = this.#context;
    if (!("threadId" in params) || params.threadId !== threadId) return;
    if (method === "turn/started") {
      if (!state.turn) this.#beginUnasked(params.turn.id);
      if (state.turn && !state.turn.runsIn) Object.assign(state.turn, { runsIn: mode(), next: undefined });
    } else if (method === "turn/completed") this.#completed(params.turn);
    else if (method === "item/completed" && params.item.type === "plan") {
      this.#showPlan();
      if (state.turn) state.turn.plan = { id: params.item.id, text: params.item.text };
    } else if (method === "item/completed" && params.item.type === "userMessage") {
      const { clientId } = params.item;
      if (!state.hasRecord && !state.turn?.lacksContext) {
        state.hasRecord = true;
        emit({ type: "session", id: threadId });
      }
      if (!clientId) return;
      if (!state.told.includes(clientId)) state.told.push(clientId);
      this.settleSteered(clientId, true);
    }
  }

  settleSteered(promptId: string, taken: boolean): void {
    const { state } = this;
    if (!state.steered.includes(promptId)) return;
    state.steered = state.steered.filter((id) => id !== promptId);
    this.#context.emit({ type: "steered", promptId, taken });
  }

  end(end: TurnEnd): void {
    const { turn } = this.state;
    if (!turn) return;
    this.state.turn = undefined;
    this.#context.emit({ type: "turnEnded", turn: turn.id, end });
  }

  #beginUnasked(codexId: string): void {
    const id = this.inDoubt ?? codexId;
    this.state.turn = { id };
    if (this.inDoubt) this.state.told.push(id);
    else this.#context.emit({ type: "turnStarted", turn: id });
    this.inDoubt = undefined;
  }

  #completed({ status, error }: Turn): void {
    const { state } = this;
    const { turn } = state;
    const { program, translator, requests } = this.#context;
    // Codex forgets the messages that a turn has not taken in.
    for (const id of state.steered) this.settleSteered(id, false);
    if (status === "interrupted") state.leftCommands = true;
    if (!turn) return;
    const { plan, stopping } = turn;
    Object.assign(turn, { runsIn: undefined, stopping: undefined });
    if (plan && status === "completed" && !stopping) {
      turn.plan = undefined;
      requests.put({
        request: { id: plan.id, kind: "plan", title: "Approve this plan?", plan: plan.text, editable: true },
      });
      return;
    }
    this.#showPlan();
    if (status === "interrupted") {
      if (!turn.next) this.end({ type: "stopped" });
      return;
    }
    const failure = status === "failed" && turnFailure(program, error);
    translator.reportLimit(failure !== false && failure.cause === "rate-limit");
    this.end(failure ? { type: "failed", failure } : { type: "done" });
  }

  /** A plan that nobody will be asked about is still something that the model said. */
  #showPlan(): void {
    const { turn } = this.state;
    if (!turn?.plan) return;
    this.#context.emit({ type: "item", item: { ...turn.plan, kind: "assistant" } });
    turn.plan = undefined;
  }
}
