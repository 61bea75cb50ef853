import { startedRunOf, turnOf } from "./owner.ts";
import { prepare } from "./preparing.ts";
import { endRun, stopRun } from "./runs.ts";
import { waitsForSlot } from "./slot.ts";
import { type Transition, updateRun, updateTurn } from "./transition.ts";

/** Moves the turn on if it can: to a process, and to its prompt once that has confirmed the journaled mode. */
export function advanceTurn(tx: Transition): void {
  const { state } = tx;
  const turn = turnOf(state);
  switch (turn?.phase) {
    case "stopping":
      // A process that is still starting would go on with a resumed turn, and takes no interrupt yet.
      if (!startedRunOf(state)) stopRun(tx);
      break;
    case "parked":
      if (!state.requests.length) prepare(tx, { kind: "agent", turn: { ...turn, phase: "sent" } });
      break;
    case "unsent": {
      if (waitsForSlot(tx)) break;
      const mayReplace = !state.tasks.length && !state.requests.length;
      if (state.owner.kind === "agent" && state.owner.run.outdated && mayReplace) endRun(tx);
      const { owner } = state;
      if (owner.kind === "asleep") prepare(tx, { kind: "agent", turn });
      else if (owner.kind === "agent" && owner.phase === "ready" && !owner.run.change) {
        updateTurn(tx, { phase: "sent" });
        updateRun(tx, { sent: [{ id: turn.id, steered: false }] });
        tx.effects.push({ type: "prompt", promptId: turn.id });
      }
      break;
    }
    case "sent":
    case undefined:
      break;
    default:
      turn?.phase satisfies undefined;
  }
}
