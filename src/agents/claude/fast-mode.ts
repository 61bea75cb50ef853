import type { FastModeDisabledReason, ModelInfo } from "@anthropic-ai/claude-agent-sdk";
import type { AgentEvent } from "../../core/agent-event.ts";
import type { AgentOption } from "../../protocol/host.ts";

export const FAST_MODE = "fast";

export const FAST_MODE_OFF: AgentEvent = { type: "settings", change: { option: { id: FAST_MODE, value: "off" } } };

/** The other reasons pass by themselves, or mean only that fast mode is off. */
export const FAST_MODE_REFUSALS: Partial<Record<FastModeDisabledReason, string>> = {
  free: "it needs a paid account",
  preference: "your organisation has turned it off",
  extra_usage_disabled: "it needs extra usage, which the account has turned off",
  not_first_party: "this provider does not offer it",
  disabled_by_env: "an environment variable turns it off",
  model_not_allowed: "your organisation does not allow its model",
};

export function fastModeOptions(models: ModelInfo[]): AgentOption[] {
  const fast = models.filter(({ supportsFastMode }) => supportsFastMode).map(({ value }) => value);
  const choices = [
    { value: "off", name: "Off" },
    { value: "on", name: "On", description: "The same model answers sooner, at a higher price" },
  ];
  return fast.length ? [{ id: FAST_MODE, name: "Fast mode", value: "off", choices, models: fast }] : [];
}

/** Returns `undefined` if the chat has never chosen. */
export function isFast(options: AgentOption[] | undefined): boolean | undefined {
  const option = options?.find(({ id }) => id === FAST_MODE);
  return option && option.value === "on";
}
