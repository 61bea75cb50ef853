import type { Chat } from "../../protocol/chat.ts";
import { currentModel, ModelPickers } from "../composer/model-pickers.tsx";
import { useQuery } from "../connection/use-query.ts";
import { Picker } from "../ui/picker.tsx";

export type AgentAndModel = { agent: string; model?: string };

export function AgentChoice({ value, onChange }: { value: AgentAndModel; onChange(value: AgentAndModel): void }) {
  const agents = useQuery("agent/list", {}).value?.filter(({ missing }) => !missing) ?? [];
  const models = useQuery("agent/details", { agent: value.agent }).value?.models ?? [];
  return (
    <>
      <Picker
        label="Agent"
        value={value.agent}
        fallback={value.agent}
        options={agents.map(({ id, name }) => ({ value: id, name }))}
        onPick={(agent) => agent !== value.agent && onChange({ agent })}
      />
      {models.length > 0 && (
        <ModelPickers
          models={models.map((model) => ({ ...model, efforts: [] }))}
          model={value.model ?? agents.find(({ id }) => id === value.agent)?.defaultModel ?? null}
          effort={null}
          onModel={(model) => onChange({ ...value, model })}
          onEffort={() => {}}
        />
      )}
    </>
  );
}

/** Returns an installed agent that is none of these, or else the first of them. */
export function useOtherAgent(taken: [string, ...string[]]): string {
  return useQuery("agent/list", {}).value?.find(({ id, missing }) => !missing && !taken.includes(id))?.id ?? taken[0];
}

export function useAgentName({ agent, model }: Pick<Chat, "agent" | "model">): string {
  const name = useQuery("agent/list", {}).value?.find(({ id }) => id === agent)?.name ?? agent;
  const models = useQuery("agent/details", model ? { agent } : undefined).value?.models ?? [];
  return model ? `${name} · ${currentModel(models, model)?.name.replace(/ \(recommended\)$/, "") ?? model}` : name;
}
