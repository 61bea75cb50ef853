import { MODE_LABELS, type Mode } from "../../protocol/mode.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { Actor } from "../../protocol/request.ts";
import type { TerminalOpening, TerminalReport } from "../../protocol/terminal.ts";
import { enter, isWider, type ModeState, narrower } from "../modes.ts";
import { workOf } from "./activity.ts";
import { chooseMode, journalMode } from "./mode-changes.ts";
import { terminalOf } from "./owner.ts";
import { handOver, prepare } from "./preparing.ts";
import { shelveQueue } from "./queue.ts";
import { closeRequest, openRequest, withdrawAllRequests, withdrawRequest } from "./requests.ts";
import { cutShort, stopRun, switchSession } from "./runs.ts";
import { applySettings } from "./settings.ts";
import type { ChatState } from "./state.ts";
import { addNotice, type Transition, touch, updateTerminal } from "./transition.ts";
import { clearFailure } from "./turns.ts";

const AT_THE_TERMINAL: Actor = { kind: "shell", name: "the terminal" };

export type TerminalEvent =
  /** The UI has moved to this session, which has no transcript until it is `recorded`. */
  | { type: "session"; id: string }
  | { type: "recorded" }
  | { type: "report"; report: Omit<TerminalReport, "stay" | "chat" | "sessions" | "ended"> }
  | ({ type: "ended" } & NonNullable<TerminalReport["ended"]>);

export type TerminalInput =
  /** With `args`, the chat keeps those in the place of the last UI's. */
  | ({ type: "toTerminal"; id: string; by: Actor; args?: string[] } & Pick<
      TerminalOpening,
      "wrapper" | "mode" | "now" | "running"
    >)
  | { type: "takeOver"; when: "idle" | "now" }
  | { type: "terminal"; id: string; event: TerminalEvent };

export function applyTerminalInput(tx: Transition, input: TerminalInput): void {
  if (input.type === "toTerminal") beginTerminalSession(tx, input);
  else if (input.type === "takeOver") askToLeave(tx, input.when);
  else if (input.id === terminalOf(tx.state)?.id) applyEvent(tx, input.event);
}

/** Returns what a terminal has to wait for. `now` waits only for what can't be stopped from here. */
export function keepsFromTerminal(state: ChatState, now = false): string | undefined {
  const owner = state.owner.kind === "preparing" ? state.owner.next : state.owner;
  if (owner.kind === "terminal") return "another terminal has it";
  return now && owner.kind !== "maintenance" ? undefined : workOf(state)?.reason;
}

/** Returns the chat's mode, or a narrower one that waits for the terminal. */
export function narrowestKnownMode(state: ChatState): ModeState {
  return enter(state, narrower(state.mode, terminalOf(state)?.pending?.mode ?? state.mode));
}

export function askToLeave(tx: Transition, when: "idle" | "now"): void {
  const terminal = terminalOf(tx.state);
  if (terminal && terminal.leave !== "now" && terminal.leave !== when) updateTerminal(tx, { leave: when });
}

export function refuseInTerminal(state: ChatState, action: string): void {
  if (terminalOf(state))
    throw new Refusal("conflict", `A terminal drives this chat. ${action} there, or take the chat over.`);
}

function beginTerminalSession(
  tx: Transition,
  { id, wrapper, mode, now, running, args, by }: TerminalInput & { type: "toTerminal" },
): void {
  const { state } = tx;
  if (state.reviews) throw new Refusal("forbidden", "A second opinion only reads, so it can't move to a terminal.");
  const reason = keepsFromTerminal(state, now);
  if (reason) throw new Refusal("conflict", `The chat can't move to the terminal while ${reason}.`);
  stopRun(tx);
  // A queued prompt would take the chat straight back.
  shelveQueue(tx);
  clearFailure(tx);
  // Naming the mode that it has does not take a time limit away.
  if (mode && mode !== state.mode) chooseMode(tx, mode, by);
  const unheard = { process: null, session: null, sessionCount: 0, observed: true, busy: false };
  const earlier = args?.length && !running ? { earlierArgs: state.settings.terminalArgs } : {};
  const session = { id, wrapper, ...unheard, ...earlier, leave: null, pending: null };
  const next = { kind: "terminal", session } as const;
  if (args) state.settings = { ...state.settings, terminalArgs: args };
  state.archived = false;
  // The terminal UI asks about the folder itself.
  state.skippedConfig = [];
  touch(tx);
  // A UI that runs already has its folder, and its follower reads what it writes.
  if (running) handOver(tx, next, id);
  else prepare(tx, next);
}

function applyEvent(tx: Transition, event: TerminalEvent): void {
  const { state } = tx;
  switch (event.type) {
    case "session":
      updateTerminal(tx, { session: event.id, sessionCount: (terminalOf(state)?.sessionCount ?? 0) + 1 });
      if (event.id !== state.agentSessionId) switchSession(tx, null);
      break;
    case "recorded":
      switchSession(tx, terminalOf(state)?.session ?? null);
      break;
    case "report":
      takeReport(tx, event.report);
      break;
    case "ended":
      endTerminalSession(tx, event);
      break;
    default:
      event satisfies never;
  }
}

function takeReport(tx: Transition, report: (TerminalEvent & { type: "report" })["report"]): void {
  const { state, context } = tx;
  const { process, observed, busy, unsent, costUsd = 0 } = report;
  const before = terminalOf(state);
  if (before?.busy !== busy) touch(tx);
  if (before?.busy && !busy) state.unread = true;
  if (before?.busy !== busy || before.observed !== observed || before.process?.pid !== process?.pid) {
    updateTerminal(tx, { process, observed, busy });
  }
  if (before?.unsent !== unsent) updateTerminal(tx, { unsent });
  const addedUsd = costUsd - (before?.costUsd ?? 0);
  if (addedUsd > 0) {
    state.usage = { ...state.usage, costUsd: state.usage.costUsd + addedUsd };
    updateTerminal(tx, { costUsd });
  }
  for (const settled of report.settled) settle(tx, settled);
  for (const { request } of state.requests) {
    if (report.requests.some((open) => open.request.id === request.id)) continue;
    withdrawRequest(tx, request.id, "The agent no longer needs an answer.");
  }
  if (report.mode) takeMode(tx, report.mode);
  if (report.model) state.settings = { ...state.settings, model: report.model };
  if (report.effort !== undefined) applySettings(tx, { effort: report.effort });
  for (const path of report.addedFolders ?? [])
    applySettings(tx, { folder: { path, added: true, by: AT_THE_TERMINAL } });
  if (report.todos) state.todos = report.todos;
  for (const open of report.requests) if (!context.outcomeOf(open.request.id)) openRequest(tx, open);
}

/** The agent took the terminal's answer, so that is the one on record, even if a device's was journaled meanwhile. */
function settle(tx: Transition, { request, answer }: TerminalReport["settled"][number]): void {
  const { state, context } = tx;
  const at = context.now;
  const outcome = answer
    ? ({ type: "answered", answer, by: AT_THE_TERMINAL, at } as const)
    : ({ type: "withdrawn", reason: "It was answered in the terminal.", at } as const);
  closeRequest(tx, request, outcome);
  if (request.kind === "plan" && terminalOf(state)?.pending?.cause === "plan-approved") {
    updateTerminal(tx, { pending: null });
  }
}

/** The terminal's mode is the chat's. Of a change made there and one that waits, the narrower stands. */
function takeMode(tx: Transition, mode: Mode): void {
  const { state } = tx;
  const pending = terminalOf(state)?.pending;
  if (pending?.mode === mode) {
    journalMode(tx, mode, pending);
    updateTerminal(tx, { pending: null });
    return;
  }
  if (mode === state.mode) return;
  // The approval took the agent as near to the chosen level as its process can go.
  const fellShort = pending?.cause === "plan-approved" && state.mode === "plan";
  const timeLimits = pending?.timeLimits?.length ? pending.timeLimits : undefined;
  if (fellShort) journalMode(tx, mode, pending);
  else journalMode(tx, mode, { cause: "terminal", by: AT_THE_TERMINAL, timeLimits });
  if (pending && !fellShort && isWider(pending.mode, mode)) updateTerminal(tx, { pending: null });
}

function endTerminalSession(tx: Transition, { recorded, exact, background }: TerminalEvent & { type: "ended" }): void {
  const { state, context } = tx;
  const wasWorking = terminalOf(state)?.busy || state.requests.length > 0;
  withdrawAllRequests(tx, "The terminal UI ended.");
  tx.items.push(...context.unfinishedItems().map(cutShort));
  if (wasWorking) addNotice(tx, { topic: "stopped", text: "Stopped" });
  if (background) addNotice(tx, { topic: "stopped", text: "Background work ended with the terminal UI" });
  const { unsent, leave: asked } = terminalOf(state) ?? {};
  if (unsent === "paste" && asked === "now") {
    addNotice(tx, { topic: "info", text: "A paste or image that was not sent ended with the terminal UI" });
  }
  addNotice(tx, { topic: "info", text: "Left the terminal" });

  // A UI that exits by itself before it has a session was given a wrong flag, which would fail every later launch too.
  const { earlierArgs, sessionCount, leave } = terminalOf(state) ?? {};
  if (earlierArgs && !sessionCount && !leave && !state.queue.length) {
    state.settings = { ...state.settings, terminalArgs: earlierArgs };
  }

  const mode = recorded && exact ? recorded : narrower(state.mode, recorded ?? state.mode);
  if (mode !== state.mode) takeMode(tx, mode);
  const pending = terminalOf(state)?.pending;
  if (pending) journalMode(tx, pending.mode, pending);
  else if (!exact) {
    const text = `The terminal did not record its last mode, so the chat goes on in ${MODE_LABELS[mode]}.`;
    addNotice(tx, { topic: "mode", text });
  }
  state.owner = { kind: "asleep" };
}
