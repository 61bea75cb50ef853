import type { PinnedPlan } from "../../protocol/chat.ts";
import type { ItemBody, NoticeBody, UserBody } from "../../protocol/item.ts";
import type { Mode } from "../../protocol/mode.ts";
import type { Answer, Outcome } from "../../protocol/request.ts";
import type { AutoCheck } from "../../protocol/unattended.ts";
import type { SettingsChange } from "./launch-spec.ts";
import { type PrepareStep, type Run, type TerminalSession, type Turn, turnOf } from "./owner.ts";
import type { ChatState } from "./state.ts";

/** The host carries out effects once their step is journaled.  */
export type Effect =
  /** The host reports back with `prepared`. */
  | { type: "prepare"; id: string; step: PrepareStep }
  /** With `resumeTurn`, the agent goes on with that turn as soon as it starts, with no prompt. */
  | { type: "launch"; run: string; resumeTurn?: string }
  | { type: "attach"; run: string }
  | { type: "end" }
  /** Whoever holds the process ends it at that moment, unless it is told otherwise by then. */
  | { type: "endAt"; at: number | null }
  /** Once the process has ended, the host looks for these in its transcript, and reports back with `steeredFound`. */
  | { type: "findSteered"; promptIds: string[] }
  | RunEffect;

/** These effects are for the process that runs at that moment. */
export type RunEffect =
  | { type: "prompt" | "steer"; promptId: string }
  /** With `change`, the answer also changes the mode, and the host reports back as it does for `setMode`. */
  | { type: "answer"; requestId: string; answer: Answer; change?: string }
  | { type: "setMode"; mode: Mode; change: string }
  /** The host reports back with `configured`. */
  | { type: "configure"; change: SettingsChange }
  | { type: "stopTask"; task: string }
  /** With `orEnd`, a process that does not confirm them is reported with `rulesRefused`. */
  | { type: "setRules"; rules: string[]; orEnd?: boolean }
  | { type: "interrupt"; turn: string | undefined };

/** The context is all that a step may know of the world. */
export type Context = {
  now: number;
  newId(): string;
  /** Says whether a chat waits out a usage limit or an outage. Without this, it fails. */
  autoResume?(): boolean;
  /** Returns a ticket if the chat has to wait for a free slot. Without this, there is no limit. */
  askForSlot?(state: ChatState): number | undefined;
  /** Returns the state of another chat, unless that has been deleted. */
  stateOf?(id: string): ChatState | undefined;
  /** Returns the chats that this one's agent has started, and theirs in turn. */
  descendantsOf?(id: string): ChatState[];
  /** Returns the whole text of a queued prompt or a user item. */
  promptText(id: string): string;
  /** Returns a user item as it was last written. */
  userItem(id: string): UserBody;
  positionOf(itemId: string): number | undefined;
  outcomeOf(requestId: string): Outcome | undefined;
  approvedPlanBefore(itemId: string): PinnedPlan | undefined;
  /** Returns text that still streams and tools that still run. */
  unfinishedItems(): ItemBody[];
};

/** A step is the result of one input, and commits as one transaction. */
export type Step = {
  state: ChatState;
  items: ItemBody[];
  /** These prompts joined the queue, with their whole text. */
  queued: { id: string; text: string }[];
  effects: Effect[];
  /** These apply after the items are written. Subscribers then start afresh. */
  rearrange?: Rearrangement[];
};

export type Rearrangement =
  /** Takes the prompt `from`, and all up to the notice, off the timeline. Changes of mode stay, as the mode does. */
  { type: "abandon"; from: string; notice: string } | { type: "moveToEnd"; item: string };

/** A transition is a step that is being worked out. Its `state` is a shallow copy: replace a field, never change what it holds. */
export type Transition = Step & { context: Context };

export function addNotice(tx: Transition, notice: Omit<NoticeBody, "id" | "kind">): string {
  const id = tx.context.newId();
  tx.items.push({ id, kind: "notice", ...notice });
  return id;
}

export function updateRun({ state }: Transition, fields: Partial<Run>): void {
  if (state.owner.kind === "agent") state.owner = { ...state.owner, run: { ...state.owner.run, ...fields } };
}

export function updateTerminal({ state }: Transition, fields: Partial<TerminalSession>): void {
  const { owner } = state;
  if (owner.kind === "terminal") state.owner = { ...owner, session: { ...owner.session, ...fields } };
}

export function updateTurn(tx: Transition, fields: Partial<Turn>): void {
  const turn = turnOf(tx.state);
  if (turn) setTurn(tx, { ...turn, ...fields });
}

/** Throws if the owner can't have a turn, as that would be a fault in these rules. */
export function setTurn({ state }: Transition, turn: Turn | undefined): void {
  const { owner } = state;
  if (owner.kind === "asleep" || owner.kind === "agent") state.owner = { ...owner, turn };
  else if (turn && owner.kind === "preparing" && owner.next.kind === "agent") {
    state.owner = { ...owner, next: { kind: "agent", turn } };
  } else throw new Error(`A chat can't begin or end a turn while its owner is ${owner.kind}.`);
}

/** Moves the chat to the top of the list. */
export function touch(tx: Transition): void {
  tx.state.updatedAt = tx.context.now;
}

/** Moves the automatic check on. That ends any attempt, which makes the host stop its job. */
export function moveCheck({ state }: Transition, to: AutoCheck["state"], round = state.autoCheck?.round ?? 0): void {
  const check = state.autoCheck;
  if (check && (check.state !== to || check.round !== round))
    state.autoCheck = { ...check, state: to, round, attempt: undefined };
}
