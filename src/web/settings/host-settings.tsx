import { type ComponentProps, useState } from "react";
import type { AgentInfo } from "../../protocol/host.ts";
import { MODE_LABELS } from "../../protocol/mode.ts";
import { useClient, useConnection } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { useQuery } from "../connection/use-query.ts";
import { ConfirmDialog } from "../ui/dialog.tsx";
import { Hint } from "../ui/hint.tsx";
import { useAction } from "../ui/use-action.ts";
import { Group, Row, SelectRow } from "./rows.tsx";

const IDLE_TIMES = Object.entries({ 1: "1 minute", 5: "5 minutes", 15: "15 minutes", 60: "1 hour", 480: "8 hours" });

/** Gives one of the host's settings as text. It shows only what the host has saved. */
function useSetting(key: string) {
  const client = useClient();
  const saved = useQuery("config/get", { key });
  const saving = useAction();
  const offline = useConnection().status !== "online";
  const mayChange = useMay("person");
  return {
    value: saved.value === undefined ? undefined : String(saved.value ?? ""),
    error: saving.error ?? saved.error,
    disabled: offline || !mayChange,
    onPick: (value: string) => saving.run(() => client.call("config/set", { key, value })),
  };
}

function SettingRow({ error, line, ...props }: ComponentProps<typeof SelectRow> & { error?: string }) {
  const problem = (
    <span role="alert" className="text-danger wrap-anywhere">
      {error}
    </span>
  );
  return <SelectRow {...props} line={error ? problem : line} />;
}

export function AgentDefaults({ agent }: { agent: AgentInfo }) {
  const mode = useSetting(`agents.${agent.id}.mode`);
  const model = useSetting(`agents.${agent.id}.model`);
  const effort = useSetting(`agents.${agent.id}.effort`);
  const details = useQuery("agent/details", { agent: agent.id }).value;
  const { models = [], problem } = details ?? {};
  const named = (name = "") => models.find(({ id, aliases }) => id === name || aliases?.includes(name));
  const efforts = (named(model.value) ?? models[0])?.efforts ?? [];
  const agentsOwn = { value: "", name: "Default" };
  const [confirmingFull, setConfirmingFull] = useState(false);
  const summaryOf = (name?: string) => agent.modes.find((offer) => offer.mode === name)?.summary;

  async function pickModel(id: string) {
    // A saved effort that the new model lacks would make every new chat be refused.
    const keepsEffort = !effort.value || (named(id) ?? models[0])?.efforts.includes(effort.value);
    if ((await model.onPick(id)) && !keepsEffort) await effort.onPick("");
  }

  return (
    <Group title={`New chats with ${agent.name}`}>
      {problem && <Row name={problem.message} line={<Hint text={problem.fix} />} />}
      <SettingRow
        {...mode}
        name="Mode"
        line={<span className={mode.value === "full" ? "text-danger" : ""}>{summaryOf(mode.value)}</span>}
        options={agent.modes
          .filter((offer) => offer.mode !== "plan")
          .map((offer) => ({ value: offer.mode, name: MODE_LABELS[offer.mode], disabled: !!offer.unavailable }))}
        onPick={(next) => (next === "full" ? setConfirmingFull(true) : mode.onPick(next))}
      />
      {(!details || models.length > 0) && (
        <SettingRow
          {...model}
          name="Model"
          options={[agentsOwn, ...models.slice(1).map(({ id, name }) => ({ value: id, name }))]}
          onPick={pickModel}
        />
      )}
      {(!details || models.some((each) => each.efforts.length)) && (
        <SettingRow
          {...effort}
          name="Effort"
          options={[
            agentsOwn,
            ...efforts.map((value) => ({ value, name: value.replace(/^./, (c) => c.toUpperCase()) })),
          ]}
        />
      )}
      {confirmingFull && (
        <ConfirmDialog
          label="Start every new chat in Full access?"
          confirm="Use Full access"
          danger
          onConfirm={() => mode.onPick("full")}
          onClose={() => setConfirmingFull(false)}
        >
          <p className="text-muted">{summaryOf("full")}</p>
        </ConfirmDialog>
      )}
    </Group>
  );
}

export function WorkingLimit() {
  const counts = ["1", "2", "4", "8", "16", "32", "64"].map((value) => ({ value, name: value }));
  return (
    <SettingRow
      {...useSetting("maxWorking")}
      name="Agents at once"
      line="Further chats wait in line until one of these is done or needs you."
      options={[{ value: "", name: "As memory allows" }, ...counts]}
    />
  );
}

export function IdleTime() {
  return (
    <SettingRow
      {...useSetting("idleMinutes")}
      name="Idle time"
      line="An idle agent then sleeps, to free memory. Your next message wakes it."
      options={IDLE_TIMES.map(([value, name]) => ({ value, name }))}
    />
  );
}
