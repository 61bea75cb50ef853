import { isWider } from "../core/modes.ts";
import { MODE_LABELS, type Mode } from "../protocol/mode.ts";

export type TurnModeHooks = {
  /** Returns the mode that the running turn began in, if a turn is running. */
  turnMode(): Mode | undefined;
  /** Resolves once nothing runs with the access that the agent has now. */
  stopWork(): Promise<void>;
  report(mode: Mode, turnStaysIn?: Mode): void;
  notice(text: string): void;
};

/** `from` is absent if the agent's mode is unknown. `send` resolves once the agent has confirmed `to`. */
type Switch = { name: string; from: Mode | undefined; to: Mode; send(): Promise<void> };

/** Changes the mode of an agent whose turns keep the access that they began with. */
export async function switchMode({ name, from, to, send }: Switch, hooks: TurnModeHooks): Promise<void> {
  // With no prompt running, the agent may still be at work by itself.
  if (!from || isWider(hooks.turnMode() ?? from, to)) await hooks.stopWork();
  await send();
  const still = hooks.turnMode();
  if (still && still !== to) {
    hooks.notice(`${name} finishes this turn in ${MODE_LABELS[still]}. The new mode applies from the next.`);
  }
  hooks.report(to, still);
}
