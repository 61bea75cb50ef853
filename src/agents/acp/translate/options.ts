import type { AgentOption, Model } from "../../../protocol/host.ts";
import { MODES, type Mode } from "../../../protocol/mode.ts";
import { type Fields, fieldsOf, listOf, textOf } from "../../fields.ts";
import type { Profile } from "../profile.ts";

/** An option is one setting of a session. `setBy` is for agents whose mode and model predate ACP's options. */
export type Option = AgentOption & {
  category: string;
  isSwitch?: boolean;
  setBy?: { method: "session/set_mode" | "session/set_model"; field: string };
};

/** Reads the options from the reply that opens a session. Where an agent has both forms, the newer comes first. */
export function optionsIn({ configOptions, modes, models }: Fields): Option[] {
  const options = listOf(configOptions).map((option): Option => {
    const isSwitch = option.type === "boolean";
    const choices = isSwitch
      ? [
          { value: "off", name: "Off" },
          { value: "on", name: "On", description: option.description },
        ]
      : listOf(option.options).flatMap((entry) => (entry.options ? listOf(entry.options) : [entry]));
    return {
      id: textOf(option.id),
      name: textOf(option.name) || textOf(option.id),
      category: textOf(option.category),
      value: isSwitch ? (option.currentValue ? "on" : "off") : String(option.currentValue),
      choices: choices.map((choice) => choiceOf(choice, "value")),
      isSwitch,
    };
  });
  const { currentModeId, availableModes } = fieldsOf(modes);
  const { currentModelId, availableModels } = fieldsOf(models);
  if (typeof currentModeId === "string") {
    const choices = listOf(availableModes).map((mode) => choiceOf(mode, "id"));
    const setBy = { method: "session/set_mode", field: "modeId" } as const;
    options.push({ id: "session-mode", name: "Mode", category: "mode", value: currentModeId, choices, setBy });
  }
  if (typeof currentModelId === "string") {
    const choices = listOf(availableModels).map((model) => choiceOf(model, "modelId"));
    const setBy = { method: "session/set_model", field: "modelId" } as const;
    options.push({ id: "session-model", name: "Model", category: "model", value: currentModelId, choices, setBy });
  }
  return options;
}

function choiceOf(fields: Fields, key: string): Option["choices"][number] {
  const value = textOf(fields[key]);
  return { value, name: textOf(fields.name) || value, description: textOf(fields.description) || undefined };
}

/** Reins can't tell what any other option does, and one might widen access. */
const HARMLESS = ["model_config", "speed"];
const SET_OTHERWISE = ["mode", "model", "thought_level"];

/** Returns the options that a person may change in a chat. An option that implements a mode is never among them. */
export function chatOptionsOf(options: Option[], { modes, chatOptions = [] }: Profile): AgentOption[] {
  const reserved = [...SET_OTHERWISE, ...Object.values(modes).flatMap((mapping) => Object.keys(mapping.options))];
  return options
    .filter(({ id, category }) => HARMLESS.includes(category) || chatOptions.includes(id))
    .filter(({ id, category }) => !reserved.includes(id) && !reserved.includes(category))
    .map(({ id, name, value, choices }) => ({ id, name, value, choices }));
}

export function effortsIn(option: Option | undefined): string[] {
  return option?.choices.map(({ value }) => value).filter((effort) => effort !== "default") ?? [];
}

export function modelsOf(option: (name: string) => Option | undefined): Model[] {
  const model = option("model");
  if (!model) return [];
  // An option lists the efforts of the current model alone.
  const efforts = effortsIn(option("thought_level"));
  const current = model.choices.find(({ value }) => value === model.value) ?? { value: model.value, name: model.value };
  const choices: Option["choices"] = [current, ...model.choices.filter((choice) => choice !== current)];
  return choices.map(({ value: id, name, description }) => ({ id, name, description, efforts }));
}

/** Returns the mode that an agent's options stand for. It is not `whole` if only the options that mark Plan match. */
export function reportedMode(
  modes: Profile["modes"],
  optionValue: (name: string) => string | undefined,
  current: Mode,
): { mode: Mode; whole: boolean } | undefined {
  const entries = (mode: Mode) => Object.entries(modes[mode]?.options ?? {});
  const holds = ([name, value]: [string, string]) => optionValue(name) === value;
  const mode = [current, ...MODES].find((each) => modes[each] && entries(each).every(holds));
  if (mode) return { mode, whole: true };
  const marks = entries("plan").filter(([name, value]) => modes.ask?.options[name] !== value);
  return marks.some(holds) ? { mode: "plan", whole: false } : undefined;
}
