import type { PinnedPlan } from "../../protocol/chat.ts";
import type { ItemBody, NoticeBody, UserBody } from "../../protocol/item.ts";
import type { Mode } from "../../protocol/mode.ts";
import type { Answer, Outcome } from "../../protocol/request.ts";
import type { ChatState, Run, TerminalSession } from "./state.ts";

/** What the host does once a step is journaled. All but `launch` and `attach` are for the process that runs at that moment. */
export type Effect =
  /** With `resumeTurn`, the agent goes on with that turn as soon as it starts, with no prompt. */
  | { type: "launch"; run: string; resumeTurn?: string }
  | { type: "attach"; run: string }
  | { type: "end" }
  /** Whoever holds the process ends it at that moment, unless it is told otherwise by then. */
  | { type: "endAt"; at: number | null }
  /** Once the process has ended, the host looks for these in its transcript, and reports back with `steeredFound`. */
  | { type: "findSteered"; promptIds: string[] }
  | { type: "prompt" | "steer"; promptId: string }
  /** With `change`, the answer also changes the mode, and the host reports back as it does for `setMode`. */
  | { type: "answer"; requestId: string; answer: Answer; change?: string }
  | { type: "setMode"; mode: Mode; change: string }
  | { type: "setModel"; model: string }
  | { type: "setEffort"; effort: string | null }
  | { type: "setOption"; id: string; value: string }
  | { type: "stopTask"; task: string }
  /** With `orEnd`, a process that does not confirm them is reported with `rulesRefused`. */
  | { type: "setRules"; rules: string[]; orEnd?: boolean }
  | { type: "interrupt"; turn: string | undefined };

/** All that a step may know of the world. */
export type Context = {
  now: number;
  newId(): string;
  /** A process that was started ahead of its prompt has this id already, so the next launch takes it. */
  spareRun?: string;
  /** The whole text of a queued prompt or a user item. */
  promptText(id: string): string;
  /** A user item, as it was last written. */
  userItem(id: string): UserBody;
  outcomeOf(requestId: string): Outcome | undefined;
  approvedPlanBefore(itemId: string): PinnedPlan | undefined;
  /** Text that still streams and tools that still run. */
  unfinishedItems(): ItemBody[];
};

/** The result of one input, which commits as one transaction. */
export type Step = {
  state: ChatState;
  items: ItemBody[];
  /** The whole text of prompts that joined the queue. */
  queued: { id: string; text: string }[];
  effects: Effect[];
  /** Done after the items are written. Subscribers then start afresh. */
  rearrange?: Rearrangement[];
};

export type Rearrangement =
  /** Takes the prompt `from`, and all up to the notice, off the timeline. Changes of mode stay, as the mode does. */
  { type: "abandon"; from: string; notice: string } | { type: "moveToEnd"; item: string };

/** A step being worked out. Its `state` is a shallow copy: replace a field, never change what it holds. */
export type Transition = Step & { context: Context };

export function addNotice(tx: Transition, notice: Omit<NoticeBody, "id" | "kind">): string {
  const id = tx.context.newId();
  tx.items.push({ id, kind: "notice", ...notice });
  return id;
}

export function updateRun({ state }: Transition, fields: Partial<Run>): void {
  if (state.run) state.run = { ...state.run, ...fields };
}

export function updateTerminal({ state }: Transition, fields: Partial<TerminalSession>): void {
  if (state.terminal) state.terminal = { ...state.terminal, ...fields };
}

/** Moves the chat to the top of the list. */
export function touch(tx: Transition): void {
  tx.state.updatedAt = tx.context.now;
}
