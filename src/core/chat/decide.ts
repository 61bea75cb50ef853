import type { Mode } from "../../protocol/mode.ts";
import type { Project } from "../../protocol/project.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { Actor, Answer } from "../../protocol/request.ts";
import type { BudgetLimits } from "../../protocol/unattended.ts";
import type { AgentEvent } from "../agent-event.ts";
import { type AccountChange, switchAccount } from "./account.ts";
import { workOf } from "./activity.ts";
import { advanceTurn } from "./advance.ts";
import { applyAgentEvent } from "./agent-events.ts";
import { followAncestors } from "./ancestors.ts";
import { timeAttempt } from "./attempt.ts";
import {
  advanceCheck,
  type CheckChoice,
  type CheckOutcome,
  finishCheck,
  retryCheck,
  setCheck,
  stopCheck,
} from "./auto-check.ts";
import { countTime, enforceBudget, forgetLostTime, retryWithinBudget, setBudget, shareBudget } from "./budget.ts";
import { resumeIfDue } from "./continuation.ts";
import { expire, processDeadline } from "./expiry.ts";
import { changeFolder, type FolderChange, followAgent } from "./folder.ts";
import { abandon, caughtUp, goOnIn, loseTranscript, type Rewind, rewind, type SessionCopy } from "./history.ts";
import { applyLaterInput, type LaterInput, type NextTime, sendDueLater, shelveLater } from "./later.ts";
import type { SettingsChange } from "./launch-spec.ts";
import { beginMaintenance, endMaintenance } from "./maintenance.ts";
import { chooseMode } from "./mode-changes.ts";
import { type MaintenanceJob, runOf, terminalOf, turnOf } from "./owner.ts";
import { followPlans } from "./plans.ts";
import { finishStep, type Prepared, prepare } from "./preparing.ts";
import { followProgress } from "./progress.ts";
import { changeQueue, expireHolds, pauseQueue, type QueueChange, settleSteered, shelveQueue } from "./queue.ts";
import { recover } from "./recovery.ts";
import { answerRequest } from "./requests.ts";
import { denyReviewer } from "./reviewer.ts";
import { revokeRule, takeProject } from "./rules.ts";
import { endRun, failRun, settleChange, stopRun, stopTurn } from "./runs.ts";
import { configure, settleSettings } from "./settings.ts";
import { forgetOthersWork } from "./shared-budget.ts";
import { dropUnusedTicket, skipLine } from "./slot.ts";
import type { ChatState, NewPrompt } from "./state.ts";
import { applyTerminalInput, askToLeave, refuseInTerminal, type TerminalInput } from "./terminal.ts";
import { offerTitle, type TitleSource } from "./title.ts";
import { addNotice, type Context, type Step, type Transition, updateRun, updateTurn } from "./transition.ts";
import { beginQueuedTurn, retryTurn, sendPrompt } from "./turns.ts";

/** An input is anything that can happen to a chat. */
export type Input =
  | TerminalInput
  | LaterInput
  | { type: "send"; prompt: NewPrompt; steer: boolean }
  | { type: "changeQueue"; id: string; change: QueueChange }
  | { type: "answer"; requestId: string; answer: Answer; by: Actor }
  | { type: "setMode"; mode: Mode; by: Actor; seconds?: number }
  /** Time has passed. Any other input has the same effect on a time limit. */
  | { type: "tick"; nextTime?: NextTime }
  | { type: "revokeRule"; rule: string; by: Actor }
  | { type: "project"; project: Project; by?: Actor }
  | { type: "rulesRefused"; reason: string }
  | { type: "configure"; change: SettingsChange }
  | { type: "configured"; change: SettingsChange; accepted: boolean }
  | { type: "interrupt"; pauseQueue?: boolean }
  /** All work ends at once, background work too, and the queue does not go on. */
  | { type: "halt" }
  | { type: "resumeQueue" }
  | { type: "setCheck"; choice: CheckChoice | undefined; by: Actor }
  | { type: "checked"; attempt: string; outcome: CheckOutcome }
  | { type: "setBudget"; budget: BudgetLimits; by: Actor }
  | { type: "stopTask"; task: string }
  | { type: "retry"; by: Actor }
  | { type: "sleep" }
  | { type: "rename"; title: string; source?: TitleSource }
  | { type: "archive"; archived: boolean }
  | { type: "declineMode" }
  | { type: "markRead"; seen: number }
  | { type: "mark"; pinned?: boolean; unread?: boolean }
  /** The last reply has changed by another way than a step, such as a transcript or a rewind. */
  | { type: "summary"; summary: string }
  | { type: "prepared"; id: string; result: Prepared }
  /** A job lies between these two, unless its own input, such as `rewind`, has ended it. */
  | { type: "beginMaintenance"; id: string; job: MaintenanceJob }
  | { type: "endMaintenance" }
  | ({ type: "rewind" } & Rewind)
  /** The agent session has gone on elsewhere without the turns from this prompt on. */
  | { type: "rewoundElsewhere"; from: string }
  /** The prompt did not leave after all, because the process no longer has the whole conversation. */
  | { type: "promptReturned" }
  | { type: "steeredFound"; prompts: { id: string; taken: boolean }[] }
  | { type: "caughtUp"; cursor: string; foundItems: boolean }
  | { type: "transcriptGone"; session: string }
  /** The copy lacks the prompt that is about to be sent again. */
  | { type: "promptTakenBack"; copy: SessionCopy }
  | ({ type: "switchAccount" } & AccountChange)
  | { type: "folderTrusted" }
  | { type: "agentMoved"; folder: string | null }
  | { type: "branchChanged"; branch: string }
  | ({ type: "folderChanged" } & FolderChange)
  | { type: "agent"; run: string; event: Exclude<AgentEvent, { type: "text" | "wakeUpCall" }> }
  | { type: "changeSettled"; change: string; refused?: string }
  | { type: "stopTimedOut"; turn: string }
  /** The host has lost touch with the process: it is a new host, or it could not journal for a while. */
  | { type: "recover"; kept: boolean };

/** This is pure and synchronous. It may throw a `Refusal`, and then nothing has happened. */
export function decide(state: ChatState, input: Input, context: Context): Step {
  const tx = beginTransition(state, context);
  expire(tx);
  apply(tx, input);
  return finish(tx, state);
}

function apply(tx: Transition, input: Input): void {
  const { state } = tx;
  switch (input.type) {
    case "toTerminal":
    case "takeOver":
    case "terminal":
      applyTerminalInput(tx, input);
      break;
    case "send":
      sendPrompt(tx, input.prompt, input.steer);
      break;
    case "changeQueue":
      changeQueue(tx, input.id, input.change);
      break;
    case "answer":
      answerRequest(tx, input.requestId, input.answer, input.by);
      break;
    case "setMode":
      chooseMode(tx, input.mode, input.by, input.seconds);
      break;
    case "sendLater":
    case "cancelLater":
    case "sendLaterNow":
    case "shelveLater":
    case "changeWakeUps":
      applyLaterInput(tx, input);
      break;
    case "tick":
      shareBudget(tx);
      sendDueLater(tx, input.nextTime);
      break;
    case "revokeRule":
      revokeRule(tx, input.rule, input.by);
      break;
    case "project":
      takeProject(tx, input.project, input.by);
      break;
    case "rulesRefused":
      failRun(tx, { cause: "agent", message: `The agent was ended, as it did not drop the rule: ${input.reason}` });
      break;
    case "configure":
      refuseInTerminal(tx.state, "Change its settings");
      configure(tx, input.change);
      break;
    case "configured":
      settleSettings(tx, input.change, input.accepted);
      break;
    case "setCheck":
      setCheck(tx, input.choice, input.by);
      break;
    case "checked":
      finishCheck(tx, input.attempt, input.outcome);
      break;
    case "setBudget":
      setBudget(tx, input.budget, input.by);
      break;
    case "resumeQueue":
      pauseQueue(tx, false);
      break;
    case "interrupt": {
      if (input.pauseQueue) pauseQueue(tx, true);
      stopCheck(tx);
      const terminal = terminalOf(state);
      if (!terminal) stopTurn(tx);
      else if (terminal.busy || !terminal.observed) askToLeave(tx, "now");
      break;
    }
    case "halt":
      stopRun(tx);
      stopCheck(tx);
      shelveQueue(tx);
      break;
    case "stopTask":
      if (!state.tasks.some(({ id }) => id === input.task)) {
        throw new Refusal("not-found", "The chat has no such background task. It may have ended already.");
      }
      tx.effects.push(input);
      break;
    case "retry":
      if (state.slotTicket) skipLine(tx, input.by);
      else if (!retryCheck(tx) && !retryWithinBudget(tx, input.by)) retryTurn(tx, input.by);
      break;
    case "sleep": {
      const activity = workOf(state);
      if (activity) throw new Refusal("conflict", `The chat can't sleep while ${activity.reason}.`);
      endRun(tx);
      break;
    }
    case "rename":
      offerTitle(state, input.title, input.source ?? "person");
      break;
    case "archive":
      if (input.archived) {
        askToLeave(tx, "now");
        stopRun(tx);
        shelveQueue(tx);
        shelveLater(tx);
      }
      state.archived = input.archived;
      break;
    case "markRead":
      if (input.seen >= state.updatedAt) state.unread = false;
      break;
    case "mark":
      state.pinned = input.pinned ?? state.pinned;
      state.unread = input.unread ?? state.unread;
      break;
    case "summary":
      state.summary = input.summary;
      break;
    case "declineMode":
      state.offeredMode = null;
      break;
    case "prepared":
      finishStep(tx, input.id, input.result);
      break;
    case "beginMaintenance":
      beginMaintenance(tx, input.id, input.job);
      break;
    case "endMaintenance":
      endMaintenance(tx);
      break;
    case "rewind":
      rewind(tx, input);
      break;
    case "rewoundElsewhere":
      abandon(tx, input.from);
      break;
    case "promptReturned":
      endRun(tx);
      updateTurn(tx, { phase: "unsent" });
      break;
    case "steeredFound":
      for (const { id, taken } of input.prompts) settleSteered(tx, id, taken);
      break;
    case "caughtUp":
      caughtUp(tx, input.cursor, input.foundItems);
      break;
    case "transcriptGone":
      // A process or a terminal that has the session open still knows the conversation.
      if (input.session === state.agentSessionId && !runOf(state) && !terminalOf(state)) loseTranscript(tx);
      break;
    case "promptTakenBack":
      goOnIn(tx, input.copy);
      updateTurn(tx, { again: undefined });
      break;
    case "switchAccount":
      switchAccount(tx, input);
      break;
    case "agentMoved":
      followAgent(tx, input.folder);
      break;
    case "branchChanged":
      state.worktree &&= { ...state.worktree, branch: input.branch };
      break;
    case "folderChanged":
      changeFolder(tx, input);
      break;
    case "folderTrusted":
      state.skippedConfig = [];
      state.trusted = true;
      updateRun(tx, { outdated: true });
      // This step may have inspected the folder already.
      if (state.owner.kind === "preparing" && state.owner.step === "workspace" && state.owner.next.kind === "agent") {
        prepare(tx, state.owner.next);
      }
      addNotice(tx, {
        topic: "trust",
        text: "The folder is trusted. Its configuration applies from the next turn.",
      });
      break;
    case "agent":
      if (input.run === runOf(state)?.id) applyAgentEvent(tx, input.event);
      break;
    case "changeSettled":
      settleChange(tx, input.change, input.refused);
      break;
    case "stopTimedOut":
      if (turnOf(state)?.id === input.turn) stopRun(tx);
      break;
    case "recover":
      if (!input.kept) forgetLostTime(tx);
      forgetOthersWork(tx);
      recover(tx, input.kept);
      break;
    default:
      input satisfies never;
  }
}

export function beginTransition(state: ChatState, context: Context): Transition {
  return { state: { ...state }, items: [], queued: [], effects: [], context };
}

/** Lets waiting work go ahead. A state that did not change keeps its identity. */
export function finish(tx: Transition, before: ChatState): Step {
  followAncestors(tx);
  expire(tx);
  denyReviewer(tx);
  followPlans(tx);
  enforceBudget(tx);
  resumeIfDue(tx);
  advanceTurn(tx);
  expireHolds(tx);
  if (beginQueuedTurn(tx)) advanceTurn(tx);
  // Ending a process journals its pending mode, whose time may be up already.
  expire(tx);
  dropUnusedTicket(tx);
  advanceCheck(tx);
  countTime(tx);
  followProgress(tx);
  timeAttempt(tx);
  const { context, state, ...step } = tx;
  const at = processDeadline(state);
  const run = runOf(state);
  // This goes first, so that the keeper knows of a limit before the agent has the level.
  if (run && run.id === runOf(before)?.id && at !== processDeadline(before))
    step.effects.unshift({ type: "endAt", at });
  const changed = (Object.keys(state) as (keyof ChatState)[]).some((field) => state[field] !== before[field]);
  return { ...step, state: changed ? state : before };
}
