import type { Actor } from "../../protocol/request.ts";
import { type SettingsChange, withFolder } from "./launch-spec.ts";
import { runOf } from "./owner.ts";
import { addNotice, type Transition, updateRun } from "./transition.ts";

/** A process is asked first, so the journal never holds a setting that its agent refused. */
export function configure(tx: Transition, change: SettingsChange): void {
  if (runOf(tx.state)) tx.effects.push({ type: "configure", change });
  else applySettings(tx, change);
}

/** A process that refused a change may have taken a part of it, so the next turn gets a new one. */
export function settleSettings(tx: Transition, change: SettingsChange, accepted: boolean): void {
  if (accepted) applySettings(tx, change);
  else updateRun(tx, { outdated: true });
}

/** An agent repeats its settings, so a change that changes nothing leaves the state as it is. */
export function applySettings(tx: Transition, { option, folder, options: reported, ...rest }: SettingsChange): void {
  const before = tx.state.settings;
  const next = { ...before, ...rest };
  if (reported && (reported.length || before.options)) next.options = reported;
  const options = option && (next.options ?? option.among);
  if (options) next.options = options.map((each) => (each.id === option.id ? { ...each, value: option.value } : each));
  if (folder) next.extraFolders = withFolder(before.extraFolders, folder);
  if (JSON.stringify(next) === JSON.stringify(before)) return;
  tx.state.settings = next;
  if (folder) addFolderNotice(tx, [folder.path], folder.added ? "added" : "removed", folder.by);
}

export function addFolderNotice(tx: Transition, what: string[], verb: "added" | "removed", by: Actor): void {
  const why = `Extra ${what.length > 1 ? "folders" : "folder"} ${verb} by ${by.name}`;
  if (what.length) addNotice(tx, { topic: "info", text: `${why}: ${what.join(", ")}`, access: { what, why, by } });
}
