import { Cpu, Gauge } from "lucide-react";
import type { Model } from "../../protocol/host.ts";
import { Picker } from "../ui/picker.tsx";

type Props = {
  models: Model[];
  model: string | null;
  effort: string | null;
  /** Set when naming no effort would run a saved one, so the agent's own default is not on offer. */
  hasSavedEffort?: boolean;
  onModel(model: string): void;
  onEffort(effort: string | null): void;
};

export function currentModel(models: Model[], model: string | null): Model | undefined {
  return model ? models.find(({ id, aliases }) => id === model || aliases?.includes(model)) : models[0];
}

export function ModelPickers({ models, model, effort, hasSavedEffort, onModel, onEffort }: Props) {
  const current = currentModel(models, model);
  const efforts = current?.efforts.map((value) => ({ value, name: value.replace(/^./, (c) => c.toUpperCase()) })) ?? [];
  return (
    <>
      <Picker
        label="Model"
        icon={<Cpu className="size-3.5 shrink-0" />}
        value={current?.id ?? ""}
        fallback={model ?? "Default"}
        options={models.map(({ id, name, description }) => ({
          value: id,
          name: name.replace(/ \(recommended\)$/, ""),
          line: description,
        }))}
        onPick={onModel}
      />
      {efforts.length > 0 && (
        <Picker<string | null>
          label="Effort"
          value={effort}
          fallback={effort ?? ""}
          className="shrink-0 text-muted hover:bg-wash"
          face={
            <>
              <Gauge className="size-3.5" />
              <span className="capitalize max-[360px]:hidden">{effort ?? "Effort"}</span>
            </>
          }
          options={hasSavedEffort ? efforts : [{ value: null, name: "Default effort" }, ...efforts]}
          onPick={onEffort}
        />
      )}
    </>
  );
}
