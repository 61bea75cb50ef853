// The ways in which a device with the Approve role could widen access through methods that it may call.
import { beyondRole } from "../protocol/access.ts";
import { type Level, MODE_LABELS } from "../protocol/mode.ts";
import { Refusal } from "../protocol/refusal.ts";
import type { Actor } from "../protocol/request.ts";
import { terminalOf } from "./chat/owner.ts";
import type { ChatState } from "./chat/state.ts";
import { isWider, narrower, type Start, startingMode } from "./modes.ts";

/** Any other may change the agent's settings, or allow tools for its turn. */
const HARMLESS_COMMANDS = ["clear", "compact", "context", "cost", "usage"];

export function refuseApprover(by: Actor, action: string): void {
  if (by.role === "approve") throw new Refusal("forbidden", beyondRole(by.role, action));
}

/** Naming a mode may only narrow what the table gives. */
export function requireMayStart(by: Actor, start: Start): void {
  if (start.how === "resume" || !start.named) return;
  const given = startingMode({ ...start, named: undefined }).mode;
  if (isWider(start.named, given)) refuseApprover(by, `start this chat in a wider mode than ${MODE_LABELS[given]}`);
}

/** Returns the level that Plan came from, or a narrower one that someone has chosen and a terminal has yet to take. */
export function planCeiling(state: Pick<ChatState, "level" | "owner">): Level {
  const { level } = state;
  const chosen = terminalOf(state)?.pending?.mode;
  return chosen && chosen !== "plan" ? narrower(level, chosen) : level;
}

export function mayRunCommand(by: Pick<Actor, "role">, name: string): boolean {
  return by.role !== "approve" || HARMLESS_COMMANDS.includes(name);
}

/** A first word with a second slash in it is a path. */
export function requireMaySend(by: Actor, prompt: string): void {
  const command = /^\s*\/\s*([^\s/]+)(?:\s|$)/.exec(prompt)?.[1];
  if (command === undefined || mayRunCommand(by, command)) return;
  refuseApprover(by, `run /${command.slice(0, 60)}, as a command can change settings or allow tools`);
}
