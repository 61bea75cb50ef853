import type { Usage } from "../../protocol/chat.ts";
import type { Mode } from "../../protocol/mode.ts";
import type { AgentEvent } from "../agent-event.ts";
import { isDelegating } from "./activity.ts";
import { folderAfter, followAgent } from "./folder.ts";
import { cancelWakeUp } from "./later.ts";
import { endWait } from "./limit-wait.ts";
import { assertMode, reconcileMode } from "./mode-changes.ts";
import { runOf, startedRunOf, turnOf } from "./owner.ts";
import { settleSteered } from "./queue.ts";
import { loseRun } from "./recovery.ts";
import { openRequest, withdrawRequest } from "./requests.ts";
import { switchSession } from "./runs.ts";
import { applySettings } from "./settings.ts";
import { offerTitle } from "./title.ts";
import { setTurn, type Transition, touch, updateRun, updateTurn } from "./transition.ts";
import { endTurn, titleFrom } from "./turns.ts";

export function applyAgentEvent(tx: Transition, event: Exclude<AgentEvent, { type: "text" | "wakeUpCall" }>): void {
  const { state } = tx;
  const turn = turnOf(state);
  switch (event.type) {
    case "ready":
      becomeReady(tx, event.mode, event.pid);
      break;
    case "mode":
      if (turn && turn.staysIn !== event.turnStaysIn) updateTurn(tx, { staysIn: event.turnStaysIn });
      if ((startedRunOf(state)?.reported ?? event.mode) === event.mode) break;
      updateRun(tx, { reported: event.mode });
      reconcileMode(tx);
      break;
    case "session":
      switchSession(tx, event.id);
      break;
    case "settings":
      applySettings(tx, event.change);
      break;
    case "item": {
      tx.items.push(event.item);
      // The model answers again, so a later failure is a new one.
      if (turn && event.item.kind === "tool" && event.item.status === "running") endWait(tx);
      const folder = folderAfter(event.item);
      if (folder) followAgent(tx, folder);
      break;
    }
    case "request":
      openRequest(tx, event);
      break;
    case "withdrawn":
      withdrawRequest(tx, event.requestId, "The agent no longer needs an answer.");
      break;
    case "turnStarted":
      if (turn) break;
      endWait(tx);
      setTurn(tx, { id: event.turn, phase: "sent", prompted: false });
      break;
    case "steered":
      if (turn && event.taken) endWait(tx);
      settleSteered(tx, event.promptId, event.taken);
      break;
    case "turnEnded":
      if (turn?.id === event.turn) endTurn(tx, event.end);
      break;
    case "wakeUpCancelled":
      cancelWakeUp(tx, event.id);
      break;
    case "todos":
      state.todos = event.todos;
      break;
    case "tasks": {
      const wasDelegating = isDelegating(state);
      state.tasks = event.tasks;
      if (runOf(state)?.reportDue !== event.reportDue) updateRun(tx, { reportDue: event.reportDue });
      // No turn ends here, but the chat's work does.
      if (wasDelegating && !isDelegating(state) && !turn) touch(tx);
      break;
    }
    case "spending":
      tx.state.budget &&= { ...tx.state.budget, turnUsd: (tx.state.budget.turnUsd ?? 0) + event.usd };
      break;
    case "usage":
      countUsage(tx, event.usage, event.offset);
      break;
    case "context":
      state.usage = { ...state.usage, contextTokens: event.tokens };
      break;
    case "contextLimit":
      if (event.tokens !== state.usage.contextLimit) state.usage = { ...state.usage, contextLimit: event.tokens };
      break;
    case "rateLimit":
      state.rateLimit = event.rateLimit;
      break;
    case "subscription":
      state.subscription = event.subscription;
      break;
    case "title":
      if (event.title.trim()) offerTitle(state, titleFrom(event.title), "agent");
      break;
    case "exited":
      loseRun(tx, event.failure);
      break;
    default:
      event satisfies never;
  }
}

/** A host can die between journaling output and acknowledging it. Cost is the one thing that a replay would add up. */
function countUsage(tx: Transition, usage: Usage, offset: number | undefined): void {
  const { state } = tx;
  if (offset !== undefined && offset <= (runOf(state)?.countedTo ?? 0)) return;
  state.usage = { ...state.usage, ...usage, costUsd: state.usage.costUsd + usage.costUsd };
  if (state.budget?.turnUsd) state.budget = { ...state.budget, turnUsd: undefined };
  updateRun(tx, { countedTo: offset });
}

function becomeReady(tx: Transition, reported: Mode, pid: number | null): void {
  const { owner, mode } = tx.state;
  if (owner.kind !== "agent") return;
  tx.state.owner = { ...owner, phase: "ready", run: { ...owner.run, pid, reported } };
  // While no host listened, the agent may have entered Plan, and only a person takes it out again.
  if (owner.phase === "attaching") reconcileMode(tx);
  else if (reported !== mode) assertMode(tx);
}
