import { useState } from "react";
import { newCommandKey } from "../../client/outbox.ts";
import type { Mode } from "../../protocol/mode.ts";
import { localTimeZone } from "../../protocol/schedule.ts";
import { ModePicker } from "../composer/mode-picker.tsx";
import { ModelPickers } from "../composer/model-pickers.tsx";
import { useChats, useHomeFolder, useHostLink } from "../connection/context.ts";
import { useQuery } from "../connection/use-query.ts";
import { FolderPicker, recentFolders } from "../new-chat/folder-picker.tsx";
import { TrustQuestion } from "../new-chat/trust-question.tsx";
import { withTilde } from "../text/paths.ts";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { Checkbox } from "../ui/checkbox.tsx";
import { Picker } from "../ui/picker.tsx";
import { TextArea, TextInput } from "../ui/text-field.tsx";
import { useAction } from "../ui/use-action.ts";
import { useDraft } from "../ui/use-draft.ts";
import StartChoices, { type Unattended } from "../unattended/start-choices.tsx";
import { Presets } from "./presets.tsx";
import { cronOf, FREQUENCIES, type Recurrence, WEEKDAYS } from "./recurrence.ts";
import { describeNext } from "./schedule-card.tsx";

type Launch = { agent?: string; mode?: Mode; model?: string; effort?: string };

export function ScheduleForm({ onClose }: { onClose(): void }) {
  const { client } = useHostLink();
  const home = useHomeFolder();
  const action = useAction();
  const recent = recentFolders(useChats() ?? []);
  const [key] = useState(newCommandKey);
  const [prompt, setPrompt] = useDraft("schedule");
  const [path, setPath] = useState(withTilde(home, recent[0] ?? ""));
  const [when, setWhen] = useState<Recurrence>({ frequency: "Weekdays", time: "09:00", weekday: "1", custom: "" });
  const [launch, setLaunch] = useState<Launch>({});
  const [worktree, setWorktree] = useState(true);
  const [unattended, setUnattended] = useState<Unattended>({});
  const [asksTrust, setAsksTrust] = useState(false);

  const agents = useQuery("agent/list", {}).value?.filter(({ missing }) => !missing) ?? [];
  const agent = agents.find(({ id }) => id === launch.agent) ?? agents[0];
  const mode = launch.mode ?? agent?.defaultMode;
  const models = useQuery("agent/details", agent && { agent: agent.id }).value?.models ?? [];
  const cwd = path.trim();
  const folder = useQuery("folder/inspect", cwd && agent ? { path: cwd, agent: agent.id } : undefined).value;
  const timing = { cron: cronOf(when), timeZone: localTimeZone() };
  const times = useQuery("schedule/times", timing.cron ? timing : undefined);

  async function add(trust?: boolean) {
    if (!agent) return;
    const { config, trusted, inRepository } = await client.call("folder/inspect", { path: cwd, agent: agent.id });
    if (config.length && !trusted && trust === undefined) return setAsksTrust(true);
    const limits = { check: unattended.check ? {} : undefined, budget: unattended.budget };
    const place = { cwd, trust, worktree: worktree && inRepository };
    const newChat = { ...launch, ...limits, ...place, agent: agent.id, mode, prompt };
    await client.call("schedule/add", { key, ...timing, newChat });
    setPrompt("");
    onClose();
  }

  return (
    <section aria-label="New schedule" className="space-y-3 rounded-xl border border-line bg-panel p-4">
      <TextArea
        autoFocus
        label="Task"
        placeholder="What should the agent do each time?"
        className="field min-h-20"
        value={prompt}
        onValue={setPrompt}
      />
      <FolderPicker path={path} recent={recent} home={home} onPath={setPath} />
      <Presets
        names={FREQUENCIES}
        chosen={when.frequency}
        onChoose={(frequency) => setWhen({ ...when, frequency, custom: timing.cron })}
      />
      <TimeFields when={when} onChange={(change) => setWhen({ ...when, ...change })} />
      <p role="status" className={`min-h-5 px-1 text-sm ${times.error ? "text-danger" : "text-muted"}`}>
        {times.error ?? (times.value && describeNext(times.value, Date.now()))}
      </p>
      {agent && mode && (
        <div className="-mx-1 flex flex-wrap items-center gap-x-1">
          <ModePicker mode={mode} offers={agent.modes} onPick={(next) => setLaunch({ ...launch, mode: next })} />
          <Picker
            label="Agent"
            value={agent.id}
            fallback={agent.name}
            options={agents.map(({ id, name }) => ({ value: id, name }))}
            onPick={(id) => id !== agent.id && setLaunch({ agent: id })}
          />
          {models.length > 0 && (
            <ModelPickers
              models={models}
              model={launch.model ?? agent.defaultModel ?? null}
              effort={launch.effort ?? agent.defaultEffort ?? null}
              hasSavedEffort={!!agent.defaultEffort}
              onModel={(model) => setLaunch({ ...launch, model, effort: undefined })}
              onEffort={(effort) => setLaunch({ ...launch, effort: effort ?? undefined })}
            />
          )}
        </div>
      )}
      {folder?.inRepository && (
        <Checkbox checked={worktree} onChecked={setWorktree} className="px-1 text-muted">
          Give each run a new worktree and branch
        </Checkbox>
      )}
      {folder && (
        <StartChoices
          showsBudget
          path={folder.path}
          choice={unattended}
          onChoice={(change) => setUnattended({ ...unattended, ...change })}
        />
      )}
      {asksTrust && folder && (
        <TrustQuestion folder={folder} busy={action.busy} onAnswer={(trust) => action.run(() => add(trust))} />
      )}
      <ActionError action={action} />
      <div className="flex justify-end gap-2 max-md:*:flex-1">
        <Button onClick={onClose}>Cancel</Button>
        <Button
          look="primary"
          disabled={action.busy || !prompt.trim() || !cwd || !times.value}
          onClick={() => action.run(add)}
        >
          Add schedule
        </Button>
      </div>
    </section>
  );
}

function TimeFields({ when, onChange }: { when: Recurrence; onChange(change: Partial<Recurrence>): void }) {
  if (when.frequency === "Hourly") return null;
  if (when.frequency === "Custom") {
    return (
      <TextInput
        label="Cron expression"
        placeholder="minute hour day month weekday"
        autoCapitalize="off"
        className="font-mono"
        value={when.custom}
        onValue={(custom) => onChange({ custom })}
      />
    );
  }
  return (
    <div className="flex items-center gap-2 text-sm text-muted">
      {when.frequency === "Weekly" && (
        <Picker
          label="Day"
          value={when.weekday}
          fallback="Day"
          className="border border-edge bg-raised text-ink"
          options={WEEKDAYS.map((name, day) => ({ value: String(day), name }))}
          onPick={(weekday) => onChange({ weekday })}
        />
      )}
      at
      <TextInput
        label="Time"
        type="time"
        className="max-w-36 text-ink"
        value={when.time}
        onValue={(time) => onChange({ time })}
      />
    </div>
  );
}
