import { type SettingsChange, withFolder } from "../../core/chat/launch-spec.ts";
import type { ChatSettings } from "../../protocol/chat-settings.ts";
import type { Mode } from "../../protocol/mode.ts";
import { type Catalog, type Defaults, effortsOf, optionsOf, tierAfter } from "./details.ts";
import type { Installation } from "./installation.ts";
import { accessOf } from "./modes.ts";
import type { ThreadSettings } from "./protocol.ts";

/** Codex has confirmed these for the thread's next turn. */
export type SettingsState = Defaults & { mode: Mode; extraFolders?: string[] };

/** Returns what a chat's choices come to. An option that Codex no longer has is dropped. */
export function chosenSettings({ models, defaults }: Catalog, chat: ChatSettings, mode: Mode): SettingsState {
  const offered = optionsOf(models, null).map(({ id }) => id);
  const options = chat.options?.filter(({ id }) => offered.includes(id)) ?? [];
  const tier = options.reduce((current, option) => tierAfter(models, current, option), defaults.tier);
  return { mode, model: chat.model ?? defaults.model, effort: chat.effort, tier, extraFolders: chat.extraFolders };
}

export function changedSettings(catalog: Catalog, now: SettingsState, change: SettingsChange): SettingsState {
  const { model, effort = now.effort, option, folder } = change;
  const tier = option ? tierAfter(catalog.models, now.tier, option) : now.tier;
  const extraFolders = folder ? withFolder(now.extraFolders, folder) : now.extraFolders;
  return { ...now, model: model ?? now.model, effort, tier, extraFolders };
}

/** An effort or a tier that the model lacks is left out, and comes back with a model that has it. */
export function threadSettingsOf(installation: Installation, catalog: Catalog, state: SettingsState): ThreadSettings {
  const { mode, model, tier } = state;
  const known = catalog.models.find(({ id }) => id === model);
  const effort = [state.effort, catalog.defaults.effort].find(
    (each) => each && (!known || effortsOf(known).includes(each)),
  );
  return {
    ...accessOf(installation, mode, state.extraFolders, catalog.temporaryFolders),
    collaborationMode: {
      mode: mode === "plan" ? "plan" : "default",
      settings: { model, reasoning_effort: effort ?? null, developer_instructions: null },
    },
    serviceTier: !known || known.serviceTiers.some(({ id }) => id === tier) ? tier : null,
  };
}
