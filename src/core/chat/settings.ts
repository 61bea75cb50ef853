import type { SettingsChange } from "./launch-spec.ts";
import { runOf } from "./owner.ts";
import { refuseInTerminal } from "./terminal.ts";
import { type Transition, updateRun } from "./transition.ts";

/** A process is asked first, so the journal never holds a setting that its agent refused. */
export function configure(tx: Transition, change: SettingsChange): void {
  refuseInTerminal(tx.state, "Change its settings");
  if (runOf(tx.state)) tx.effects.push({ type: "configure", change });
  else applySettings(tx, change);
}

/** A process that refused a change may have taken a part of it, so the next turn gets a new one. */
export function settleSettings(tx: Transition, change: SettingsChange, accepted: boolean): void {
  if (accepted) applySettings(tx, change);
  else updateRun(tx, { outdated: true });
}

export function applySettings({ state }: Transition, { option, ...rest }: SettingsChange): void {
  const options = option && (state.settings.options ?? option.among);
  state.settings = {
    ...state.settings,
    ...rest,
    ...(options && {
      options: options.map((each) => (each.id === option.id ? { ...each, value: option.value } : each)),
    }),
  };
}
