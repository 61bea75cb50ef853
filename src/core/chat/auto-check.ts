import { nextQueued } from "../../protocol/chat.ts";
import { type Actor, REINS } from "../../protocol/request.ts";
import { type AutoCheck, isChecking } from "../../protocol/unattended.ts";
import { quoteText } from "../quote-text.ts";
import { activityOf, isDelegating } from "./activity.ts";
import { addNotice, moveCheck, type Transition, touch } from "./transition.ts";
import { beginTurn, clearFailure, fail } from "./turns.ts";

export type CheckChoice = Pick<AutoCheck, "command" | "rounds"> & { by: Actor };

/** The host runs the check for as long as `attempt` is set, and names it with the result, which so counts once. */
export type AutoCheckState = AutoCheck & CheckChoice & { attempt?: { id: string; since: number } };

/** `output` is the end of the log, as plain text. A check with no exit code and no `problem` was stopped. */
export type CheckOutcome = { exitCode: number | null; output: string; problem?: string };

export function setCheck(tx: Transition, choice: CheckChoice | undefined, by: Actor): void {
  const { state } = tx;
  const command = (choice ?? state.autoCheck)?.command;
  if (command === undefined) return;
  state.autoCheck = choice && { ...choice, round: 0, state: "unchecked", attempt: undefined };
  if (state.failure?.cause === "check") clearFailure(tx);
  const text = choice ? `The check runs after each turn: ${command}` : `The check was turned off by ${by.name}`;
  const why = `${choice ? "Chosen" : "Turned off"} by ${by.name}`;
  addNotice(tx, { topic: "info", text, access: { what: [`Check after each turn: ${command}`], why, by } });
}

export function stopCheck(tx: Transition): void {
  if (!isChecking(tx.state.autoCheck)) return;
  moveCheck(tx, "unchecked");
  if (!activityOf(tx.state)?.unfinished) addNotice(tx, { topic: "stopped", text: "Stopped" });
}

/** Begins a check that is due once the agent has nothing else to do. Whatever takes the chat meanwhile ends it. */
export function advanceCheck(tx: Transition): void {
  const { state, context } = tx;
  const check = state.autoCheck;
  if (!check || !isChecking(check)) return;
  if (state.archived || activityOf(state)?.exclusive) moveCheck(tx, "unchecked");
  else if (check.state === "due" && !isDelegating(state) && !state.requests.length && !nextQueued(state.queue)) {
    if (state.failure?.cause === "check") clearFailure(tx);
    state.autoCheck = { ...check, state: "running", attempt: { id: context.newId(), since: context.now } };
  }
}

export function finishCheck(tx: Transition, attempt: string, { exitCode, output, problem }: CheckOutcome): void {
  const { state, context } = tx;
  const check = state.autoCheck;
  if (check?.attempt?.id !== attempt) return;
  if (exitCode === null && !problem) {
    stopCheck(tx);
    return;
  }
  touch(tx);
  if (exitCode && check.round < check.rounds) {
    moveCheck(tx, "unchecked", check.round + 1);
    beginTurn(tx, { id: context.newId(), text: failurePrompt(check, exitCode, output), by: REINS });
    return;
  }
  state.unread = true;
  moveCheck(tx, exitCode === 0 ? "passed" : "failed");
  if (exitCode === 0) return;
  const after = check.round ? ` after ${check.round} ${check.round === 1 ? "round" : "rounds"} of fixes` : "";
  const message = problem ? `The check could not run: ${problem}` : `The check failed${after}.`;
  fail(tx, { cause: "check", message, ...(output && { detail: output }) });
}

/** Runs a failed check again, with all its rounds. Returns whether that is what had failed. */
export function retryCheck(tx: Transition): boolean {
  const { state } = tx;
  if (state.failure?.cause !== "check" || state.archived || activityOf(state)?.exclusive) return false;
  moveCheck(tx, "due", 0);
  touch(tx);
  return true;
}

function failurePrompt({ command, round, rounds }: AutoCheck, exitCode: number, output: string): string {
  return [
    `The check failed with exit code ${exitCode} (round ${round + 1} of ${rounds}).`,
    "Find the cause and fix it, without weakening the check. This is its command, and the end of its output:",
    quoteText(`$ ${command}\n${output}`),
  ].join("\n\n");
}
